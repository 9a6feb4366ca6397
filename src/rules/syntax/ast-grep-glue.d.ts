/** The package's entry imports its `.wasm` as a module, which Node 20 cannot. The build makes a function of the part beside it. */
declare module '@ast-grep/wasm/wasm_bg.js' {
  export default function makeGlue(
    Parser: unknown,
    Language: unknown,
  ): typeof import('@ast-grep/wasm') & { __wbg_set_wasm(exports: WebAssembly.Exports): void };
}
