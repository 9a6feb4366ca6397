import { type Declaration, fullName, type SymbolKind, tidySignature } from '../model/outline.ts';
import {
  child,
  childOfType,
  childrenOfType,
  type Node,
  namedChildren,
  type SyntaxTree,
} from '../model/syntax-tree.ts';
import { FILLER } from './cuts.ts';

export interface ScriptDeclaration {
  symbol: Declaration;
  /** The declaration itself: a declarator, a class member, a function and so on. */
  node: Node;
  /** The function, class or other expression that it stands for, if it has one. */
  value: Node | undefined;
}

export const FUNCTIONS = new Set([
  'function_declaration',
  'generator_function_declaration',
  'function_signature',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
  'method_signature',
  'abstract_method_signature',
]);

export const CLASSES = new Set(['class', 'class_declaration', 'abstract_class_declaration']);

const WRAPPERS = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);

function unwrap(node: Node | undefined): Node | undefined {
  let inner = node;
  while (inner && WRAPPERS.has(inner.type)) inner = namedChildren(inner)[0];
  return inner;
}

export function stringOf(tree: SyntaxTree, node: Node | undefined): string | undefined {
  const literal =
    node?.type === 'string' ||
    (node?.type === 'template_string' && !tree.text(node).includes('${'));
  return literal ? tree.text(node).slice(1, -1) : undefined;
}

/** The name of a key. A computed one keeps its brackets, as in `[Symbol.iterator]`. */
export function keyOf(tree: SyntaxTree, node: Node | undefined): string {
  return stringOf(tree, node) ?? tree.text(node);
}

/** The module of `require('x')` or `import('x')`. */
export function requiredBy(tree: SyntaxTree, node: Node | undefined): string | undefined {
  if (node?.type !== 'call_expression') return undefined;
  const callee = child(node, 'function');
  if (callee?.type !== 'import' && tree.text(callee) !== 'require') return undefined;
  return stringOf(tree, namedChildren(child(node, 'arguments'))[0]);
}

/** The identifiers that a name or a destructuring pattern declares. */
export function boundNames(pattern: Node | undefined): Node[] {
  if (!pattern) return [];
  if (/^(identifier|shorthand_property_identifier_pattern)$/.test(pattern.type)) return [pattern];
  const inner = child(pattern, 'value') ?? child(pattern, 'left');
  return (inner ? [inner] : namedChildren(pattern)).flatMap(boundNames);
}

const OPAQUE = new Set(
  `formal_parameters array type_arguments type_parameters decorator class_heritage import_statement string
  template_string union_type generic_type array_type function_type predefined_type accessibility_modifier enum_body`.split(
    /\s+/,
  ),
);

/** Whether `DeclarationReader` never looks inside a node. It must list the same symbols in an outline as in a whole tree. */
export function isOpaque({ type }: Node, parent: Node, source: string): boolean {
  if (type === 'statement_block') return !/^(internal_)?module$/.test(parent.type);
  if (type !== 'arguments') return OPAQUE.has(type);
  const callee = child(parent, 'function');
  return !callee || source.slice(callee.start, callee.end) !== 'require';
}

/** What `require('x')` gives is no symbol of the file, where the promise of `import('x')` is. */
function isRequired(tree: SyntaxTree, node: Node | undefined): boolean {
  return child(node, 'function')?.type !== 'import' && requiredBy(tree, node) !== undefined;
}

interface Place {
  receiver: string;
  exported: boolean;
  /** The statement or member whose lines the symbol gets. */
  span: Node;
  decorators?: Node[];
}

/** Lists a file's symbols: its top level, and the members of what is declared there. */
export class DeclarationReader {
  readonly declared: ScriptDeclaration[] = [];
  /** Local names that `export { a }`, `export default a` or CommonJS exports. */
  readonly #exportedLater = new Set<string>();

  constructor(private readonly tree: SyntaxTree) {
    this.#statements(tree.root, '');
    for (const { symbol } of this.declared) {
      const owner = symbol.receiver.split('.')[0] || symbol.name;
      if (this.#exportedLater.has(owner) && !isHidden(symbol)) symbol.exported = true;
    }
  }

  #statements(block: Node | undefined, receiver: string): void {
    for (const statement of namedChildren(block)) {
      this.#statement(statement, { receiver, exported: false, span: statement });
    }
  }

  #statement(node: Node | undefined, place: Place): void {
    if (!node) return;
    const name = this.tree.text(child(node, 'name'));
    const body = child(node, 'body') ?? child(node, 'value');
    if (FUNCTIONS.has(node.type) || CLASSES.has(node.type)) {
      if (name) this.#value(name, node, node, 'func', place);
      return;
    }
    switch (node.type) {
      case 'export_statement':
        this.#export(node, place);
        break;
      case 'ambient_declaration':
      case 'expression_statement':
        this.#statement(namedChildren(node)[0], place);
        break;
      case 'ERROR':
        this.#statements(node, place.receiver);
        break;
      case 'lexical_declaration':
      case 'variable_declaration':
        this.#variables(node, place);
        break;
      case 'assignment_expression':
        this.#assignment(node, place);
        break;
      case 'interface_declaration':
      case 'type_alias_declaration': {
        const kind = node.type === 'interface_declaration' ? 'interface' : 'type';
        const listed = body?.type === 'interface_body' || body?.type === 'object_type';
        const owner = this.#add(name, kind, node, undefined, place, listed ? body : undefined);
        if (listed) this.#members(body, owner, place.exported);
        break;
      }
      case 'enum_declaration':
        this.#add(name, 'enum', node, undefined, place, body);
        break;
      case 'internal_module':
      case 'module':
        if (child(node, 'name')?.type === 'string') break;
        this.#statements(body, this.#add(name, 'namespace', node, undefined, place, body));
    }
  }

  #export(node: Node, place: Place): void {
    const decorators = childrenOfType(node, 'decorator');
    const exported = { ...place, exported: true, decorators };
    this.#statement(child(node, 'declaration'), exported);
    const assigned = childOfType(node, '=') && namedChildren(node)[0];
    const value = child(node, 'value') ?? assigned;
    if (value) this.#defaultExport(value, exported);
    if (child(node, 'source')) return;
    for (const specifier of namedChildren(childOfType(node, 'export_clause'))) {
      this.#exportedLater.add(this.tree.text(child(specifier, 'name')));
    }
  }

  #defaultExport(written: Node, place: Place): void {
    const value = unwrap(written) ?? written;
    if (value.type === 'identifier') {
      this.#exportedLater.add(this.tree.text(value));
    } else if (!isRequired(this.tree, value)) {
      this.#value(this.tree.text(child(value, 'name')) || 'default', value, value, 'const', place);
    }
  }

  #variables(node: Node, place: Place): void {
    const kind = childOfType(node, 'const') ? 'const' : 'var';
    const declarators = childrenOfType(node, 'variable_declarator');
    for (const declarator of declarators) {
      const [pattern, value] = [child(declarator, 'name'), unwrap(child(declarator, 'value'))];
      let origin = value;
      while (origin?.type === 'member_expression') origin = child(origin, 'object');
      if (isRequired(this.tree, origin) && !place.exported) continue;
      const own = declarators.length > 1 ? { ...place, span: declarator } : place;
      if (/^(module\.)?exports\s*=/.test(this.tree.text(value).slice(0, 20))) {
        this.#exportedLater.add(this.tree.text(pattern));
      }
      for (const name of boundNames(pattern)) {
        const whole = name === pattern ? value : undefined;
        this.#value(this.tree.text(name), declarator, whole, kind, own);
      }
    }
  }

  /** CommonJS exports, and functions put on an object or a prototype. */
  #assignment(node: Node, place: Place): void {
    let value = unwrap(child(node, 'right'));
    const targets = [this.tree.text(child(node, 'left'))];
    for (; value?.type === 'assignment_expression'; value = unwrap(child(value, 'right'))) {
      targets.push(this.tree.text(child(value, 'left')));
    }
    if (!value) return;
    const exported = { ...place, exported: true };
    const member = /^(?:module\.)?exports\.([\w$]+)$/.exec(targets[0] ?? '')?.[1];
    const method = /^([\w$]+)(?:\.prototype)?\.([\w$]+)$/.exec(targets[0] ?? '');
    if (targets.includes('module.exports')) {
      if (value.type === 'object') this.#members(value, '', true);
      else this.#defaultExport(value, exported);
    } else if (member) {
      if (value.type === 'identifier') {
        this.#exportedLater.add(this.tree.text(value));
      } else if (!/^(void|require\()/.test(this.tree.text(value).slice(0, 8))) {
        this.#value(member, node, value, 'const', exported);
      }
    } else if (method && FUNCTIONS.has(value.type)) {
      this.#add(method[2] ?? '', 'method', node, value, { ...place, receiver: method[1] ?? '' });
    }
  }

  #value(name: string, node: Node, value: Node | undefined, kind: SymbolKind, place: Place): void {
    const isClass = value !== undefined && CLASSES.has(value.type);
    const plain = value && FUNCTIONS.has(value.type) ? 'func' : kind;
    const owner = this.#add(name, isClass ? 'class' : plain, node, value, place);
    if (isClass) this.#members(child(value, 'body'), owner, place.exported);
    else if (value?.type === 'object') this.#members(value, owner, place.exported);
  }

  #members(body: Node | undefined, receiver: string, exported: boolean): void {
    let decorators: Node[] = [];
    for (const member of namedChildren(body)) {
      if (member.type === 'decorator') {
        decorators.push(member);
        continue;
      }
      const place = { receiver, exported, span: member, decorators };
      decorators = [];
      const key = child(member, 'name') ?? child(member, 'key') ?? child(member, 'property');
      const name = keyOf(this.tree, key);
      const value = FUNCTIONS.has(member.type) ? member : unwrap(child(member, 'value'));
      const declaredType = namedChildren(child(member, 'type'))[0]?.type;
      if (receiver === '' && (value?.type === 'identifier' || !key)) {
        this.#exportedLater.add(this.tree.text(value ?? member));
      }
      // A ref's name follows its last colon.
      if (!name || name.includes(':')) continue;
      if ((value && FUNCTIONS.has(value.type)) || declaredType === 'function_type') {
        this.#add(name, receiver ? 'method' : 'func', member, value, place);
      } else if (member.type.endsWith('field_definition')) {
        this.#add(name, 'property', member, value, place);
      }
    }
  }

  /** Returns the symbol's full name. */
  #add(
    name: string,
    kind: SymbolKind,
    node: Node,
    value: Node | undefined,
    place: Place,
    body?: Node,
  ): string {
    const { tree } = this;
    const { span, receiver } = place;
    const own = childrenOfType(node, 'decorator');
    const decorators = [...(place.decorators ?? []), ...own];
    const from = Math.max(span.start, decorators.at(-1)?.end ?? 0);
    const short = tree.line(from) === tree.line(span.end) && kind !== 'func' && kind !== 'method';
    const cut = body ?? child(value, 'body') ?? (short || value === node ? undefined : value);
    const head = signatureOf(
      tree.source.slice(from, Math.min(cut?.start ?? span.end, from + 1500)),
    );
    const symbol: Declaration = {
      name,
      receiver,
      kind,
      signature: head.replace(/^(export )?(default )?/, '').replace(/ ?(=>|[=;,:])$/, ''),
      start: tree.line(Math.min(span.start, decorators[0]?.start ?? span.start)),
      end: tree.line(span.end - 1),
      exported: place.exported,
    };
    if (isHidden(symbol)) symbol.exported = false;
    if (decorators.length > 0) {
      symbol.decorators = decorators.map((d) => signatureOf(tree.text(d)));
    }
    this.declared.push({ symbol, node, value });
    return fullName(symbol);
  }
}

function isHidden({ name, receiver, signature }: Declaration): boolean {
  return receiver !== '' && (name.startsWith('#') || /^(private|protected) /.test(signature));
}

const signatureOf = (text: string) => tidySignature(text.replaceAll(`\n${FILLER}}`, ' … }'));
