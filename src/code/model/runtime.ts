import { Parser } from 'web-tree-sitter';
import { lazy } from '../../platform/collections.ts';
import { wasmNamed } from './wasm.ts';

const STACK_BYTES = 16 * 1024 * 1024;

type Imports = WebAssembly.Imports & { env: { __stack_pointer: WebAssembly.Global } };
type Receive = (instance: WebAssembly.Instance, module: WebAssembly.Module) => void;

type CursorStep =
  | 'new'
  | 'delete'
  | `goto_${'first_child' | 'next_sibling' | 'parent'}`
  | `current_${'node_type' | 'field'}_id`
  | `${'start' | 'end'}_index`;

/**
 * Each takes the address of a tree, and works on the node or the cursor that the call before left in the runtime's
 * buffer. The library's own cursor copies itself in and out around each call, which takes longer than the call.
 */
export type Steps = Record<
  'ts_tree_root_node_wasm' | `ts_tree_cursor_${CursorStep}_wasm`,
  (tree: number) => number
>;

export interface Runtime {
  steps: Steps;
  /** For after a call that did not return. */
  emptyStack(): void;
}

/**
 * Starts tree-sitter.
 *
 * The stack that it comes with is 64 kB, with no guard. Deep nesting runs over that into the
 * runtime's own data, and any later file may then be misread or never end. On a stack this large,
 * V8's limit comes first, and that is an ordinary error.
 */
export const startRuntime = lazy(async (): Promise<Runtime> => {
  const module = new WebAssembly.Module(wasmNamed('web-tree-sitter'));
  let pointer!: WebAssembly.Global;
  let steps!: Steps & { malloc(bytes: number): number };
  await Parser.init({
    instantiateWasm(imports: Imports, receive: Receive) {
      const instance = new WebAssembly.Instance(module, imports);
      pointer = imports.env.__stack_pointer;
      steps = instance.exports as typeof steps;
      receive(instance, module);
    },
  });
  const top = (steps.malloc(STACK_BYTES) + STACK_BYTES) & ~15;
  const emptyStack = () => {
    pointer.value = top;
  };
  emptyStack();
  return { steps, emptyStack };
});
