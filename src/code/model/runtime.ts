import { Parser } from 'web-tree-sitter';
import { lazy } from '../../platform/collections.ts';
import { wasmNamed } from './wasm.ts';

const STACK_BYTES = 16 * 1024 * 1024;

type Imports = WebAssembly.Imports & { env: { __stack_pointer: WebAssembly.Global } };
type Receive = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

/**
 * Starts tree-sitter, and gives the way to empty its stack after a call that did not return.
 *
 * The stack that it comes with is 64 kB, with no guard. Deep nesting runs over that into the
 * runtime's own data, and any later file may then be misread or never end. On a stack this large,
 * V8's limit comes first, and that is an ordinary error.
 */
export const startRuntime = lazy(async (): Promise<() => void> => {
  const module = new WebAssembly.Module(wasmNamed('web-tree-sitter'));
  let pointer!: WebAssembly.Global;
  let malloc!: (bytes: number) => number;
  await Parser.init({
    instantiateWasm(imports: Imports, receive: Receive) {
      const instance = new WebAssembly.Instance(module, imports);
      pointer = imports.env.__stack_pointer;
      malloc = instance.exports.malloc as typeof malloc;
      receive(instance, module);
    },
  });
  const top = (malloc(STACK_BYTES) + STACK_BYTES) & ~15;
  const emptyStack = () => {
    pointer.value = top;
  };
  emptyStack();
  return emptyStack;
});
