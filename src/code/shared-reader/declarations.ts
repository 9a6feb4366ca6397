import type { Node } from 'web-tree-sitter';
import { type Masked, typesIn } from '../model/masks.ts';
import {
  type Declaration,
  type Outline,
  type SymbolKind,
  tidySignature,
} from '../model/outline.ts';
import type { Declared, Syntax } from './syntax.ts';

interface Scope {
  namespace: string[];
  owners: string[];
  /** The innermost owner is a module, so a type in it is not its member. */
  wrapped?: string[];
  /** The innermost owner has functions rather than methods. */
  plain?: boolean;
}

interface Entry extends Pick<Scope, 'namespace' | 'owners'> {
  symbol: Declaration;
  /** It belongs to a module rather than lying in it, so it says nothing of the file's namespace. */
  atWrapper: boolean;
  declared: Declared;
  /** Where its node starts. */
  offset: number;
}

const MAX_DEPTH = 60;
const TYPE_KINDS = new Set<SymbolKind | undefined>([
  'class',
  'interface',
  'enum',
  'type',
  'namespace',
]);
const AS_MEMBER: Partial<Record<SymbolKind, SymbolKind>> = { func: 'method', var: 'property' };

export interface Declarations extends Pick<Outline, 'package' | 'symbols' | 'provides'> {
  /** Where each symbol's node starts. */
  offsets: number[];
}

/** Walks only the nodes that can hold declarations, so the cost does not grow with the bodies. */
export function findDeclarations(
  root: Node | undefined,
  source: Masked,
  syntax: Syntax,
): Declarations {
  const through = new Set(['ERROR', ...typesIn(syntax.through)]);
  const entries: Entry[] = [];
  let firstNamespace: string[] = [];

  const enter = (node: Node, declared: Declared, outer: Scope, depth: number): void => {
    const { kind, members = [] } = declared;
    const name = declared.name?.replace(/[`\s]/g, '');
    const base =
      outer.wrapped && TYPE_KINDS.has(kind) ? { namespace: outer.wrapped, owners: [] } : outer;
    const namespace = [...base.namespace, ...(declared.namespace ?? [])];
    const owners = [...base.owners, ...(declared.owners ?? [])];
    if (kind && name) {
      const isMember = owners.length > 0 && !(outer.plain && !declared.owners?.length);
      const symbol = symbolOf(
        node,
        { ...declared, name, kind: (isMember && AS_MEMBER[kind]) || kind },
        source,
        syntax,
      );
      const atWrapper = declared.wraps === true || (base === outer && outer.wrapped !== undefined);
      entries.push({ symbol, namespace, owners, atWrapper, declared, offset: node.startIndex });
    }
    const wrapper =
      name && declared.wraps && owners.length === 0 ? [...namespace, name] : undefined;
    const inner: Scope = {
      namespace,
      owners: name ? [...owners, name] : owners,
      wrapped: name ? wrapper : outer.wrapped,
      plain: name ? kind === 'namespace' : outer.plain,
    };
    for (const holder of members) if (holder) visit(holder.namedChildren, inner, depth + 1);
  };

  const visit = (nodes: Node[], outer: Scope, depth: number): void => {
    let scope = outer;
    for (const node of depth < MAX_DEPTH ? nodes : []) {
      const { type } = node;
      if (through.has(type)) visit(node.namedChildren, scope, depth + 1);
      if (!Object.hasOwn(syntax.declarations, type)) continue;
      for (const declared of [syntax.declarations[type]?.(node) ?? []].flat()) {
        if (declared.namespace && !declared.members && !declared.name) {
          // Scala's clauses add up, where a second one of PHP's starts afresh.
          const stem = type === 'package_clause' ? scope : outer;
          scope = {
            ...scope,
            namespace: [...stem.namespace, ...declared.namespace].slice(0, MAX_DEPTH),
          };
          if (firstNamespace.length === 0) firstNamespace = scope.namespace;
        } else enter(node, declared, scope, depth);
      }
    }
  };
  visit(root?.namedChildren ?? [], { namespace: [], owners: [] }, 0);

  const shared = sharedNamespace(entries) ?? firstNamespace;
  for (const { symbol, namespace, owners } of entries) {
    symbol.receiver = [...namespace.slice(shared.length), ...owners].join('.');
  }
  return {
    package: shared.join('.'),
    symbols: entries.map(({ symbol }) => symbol),
    offsets: entries.map(({ offset }) => offset),
    provides: syntax.mentions && [
      ...new Set(entries.flatMap((entry, at) => provided(entry, entries[at + 1]))),
    ],
  };
}

/** The namespace that wraps the whole file. */
function sharedNamespace(entries: Entry[]): string[] | undefined {
  const inner = entries.filter(({ atWrapper }) => !atWrapper);
  let shared = (inner[0] ?? entries.at(-1))?.namespace;
  for (const { namespace } of inner) {
    const end = shared?.findIndex((part, at) => part !== namespace[at]) ?? -1;
    if (end >= 0) shared = shared?.slice(0, end);
  }
  return shared;
}

/** An extension goes by `#name` in its namespace. A module that only wraps others provides nothing. */
function provided(
  { symbol, namespace, owners, declared, atWrapper }: Entry,
  next: Entry | undefined,
): string[] {
  const qualified = (name: string) => [...namespace, name].join('.');
  const onlyWraps = declared.wraps && next?.namespace.join('.').startsWith(qualified(symbol.name));
  return [
    ...(declared.extension ? [qualified(`#${symbol.name}`)] : []),
    ...(owners.length === 0 && !onlyWraps ? [qualified(symbol.name)] : []),
    ...(atWrapper && symbol.kind === 'const'
      ? [qualified([...owners, symbol.name].join('.'))]
      : []),
  ];
}

function symbolOf(
  node: Node,
  { name, kind, from = node, to = node, minor }: Declared & Pick<Declaration, 'name' | 'kind'>,
  { text, code, line }: Masked,
  syntax: Syntax,
): Declaration {
  const [start, end] = [from.startIndex, to.endIndex];
  const annotations = /[@[#]/.test(code[start] ?? '')
    ? annotationsOf(from, node, code, syntax)
    : [];
  const head = annotations.at(-1)?.endIndex ?? start;
  const length = headLength(code.slice(head, Math.min(end, head + 1200)));
  const signature = tidySignature(text.slice(head, head + length));
  return {
    name,
    receiver: '',
    kind,
    signature,
    start: line(start),
    end: line(end - 1),
    exported: syntax.isPublic?.(signature, name) ?? !/^[^(=]*\b(file)?private\b/.test(signature),
    ...(annotations.length > 0 && {
      decorators: annotations.map((one) =>
        tidySignature(text.slice(one.startIndex, one.endIndex).replace(/^@|^#?\[(.*)\]$/s, '$1')),
      ),
    }),
    minor,
  };
}

/** Those that the declaration starts with. */
function annotationsOf(from: Node, node: Node, code: string, syntax: Syntax): Node[] {
  const types = typesIn(syntax.annotations);
  const found: Node[] = [];
  let next: Node | null = from;
  while (next && !types.includes(next.type)) next = next.firstChild;
  for (; next && next.startIndex < node.endIndex; next = next.nextSibling) {
    if (types.includes(next.type)) found.push(next);
    else if (/\S/.test(code[next.startIndex] ?? '')) break;
  }
  return found;
}

/** A signature runs up to the body, the value or the end of the line, outside any brackets. */
function headLength(code: string): number {
  let depth = 0;
  const first = code.search(/\S/);
  for (const { 0: sign, index } of code.matchAll(
    /[()[\]{;]|\s=[\s>]|\n(?!\s*(?:[:(]|extends|implements|throws))/g,
  )) {
    if (sign === '(' || sign === '[') depth++;
    else if (sign === ')' || sign === ']') depth--;
    else if (depth <= 0 && index > first) return index;
  }
  return code.length;
}
