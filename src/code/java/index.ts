import type { Node } from 'web-tree-sitter';
import { byName, onSharedReader } from '../shared-reader/language.ts';
import {
  childOfType,
  type Declared,
  field,
  hasModifier,
  leaf,
  owner,
  partsOf,
  type Syntax,
} from '../shared-reader/syntax.ts';
import { scanJava } from './scanner.ts';

const fields = (node: Node) =>
  node.childrenForFieldName('declarator').map(
    (one): Declared => ({
      name: field(one, 'name')?.text,
      kind:
        node.type === 'constant_declaration' ||
        hasModifier(node, /\bstatic\s+final\b|\bfinal\s+static\b/)
          ? 'const'
          : 'var',
    }),
  );

const JAVA: Syntax = {
  declarations: {
    package_declaration: (node) => ({
      name: undefined,
      namespace: partsOf(childOfType(node, 'scoped_identifier', 'identifier')?.text),
    }),
    class_declaration: owner('class'),
    record_declaration: owner('class', 'formal_parameters'),
    interface_declaration: owner('interface'),
    annotation_type_declaration: owner('interface'),
    enum_declaration: owner('enum'),
    enum_constant: leaf('const'),
    method_declaration: leaf('func'),
    constructor_declaration: leaf('func'),
    compact_constructor_declaration: leaf('func'),
    annotation_type_element_declaration: leaf('func'),
    formal_parameter: leaf('var'),
    field_declaration: fields,
    constant_declaration: fields,
  },
  through: 'enum_body_declarations',
  comments: 'line_comment block_comment',
  strings: 'string_literal character_literal',
  annotations: 'annotation marker_annotation',
  imports: ({ text }) => scanJava(text).imports,
};

export const java = onSharedReader({
  name: 'java',
  family: 'jvm',
  dialects: { '.java': 'java' },
  tests: /(^|\/)src\/\w*[tT]est\w*\/|(Tests?|IT)\.java$/,
  syntax: JAVA,
  imports: byName({ separator: '.', sees: 'own', prelude: ['java.lang'] }, { signs: undefined }),
  loadScanner: async () => ({ head: scanJava }),
  loadReader: async (grammar) =>
    (await import('../nominal/reader.ts')).nominalReader(
      grammar,
      JAVA,
      (await import('./bodies.ts')).JavaBodies,
    ),
  linking: {
    lookup: 'nominal',
    implicitSelf: true,
    inheritingTypes: true,
    genericMethods: true,
    exports: 'declared',
    inheritance: 'leftmost',
    initialiser: 'new',
    staticTypes: true,
    routing: { defaultMethod: 'ANY' },
    library: {
      types: {
        list: `Iterable Iterator ListIterator Enumeration Collection List ArrayList LinkedList CopyOnWriteArrayList Set HashSet
          LinkedHashSet TreeSet SortedSet Queue BlockingQueue Deque ArrayDeque Stack Stream Optional Class ThreadLocal
          AtomicReference WeakReference Future CompletableFuture`,
        map: 'Map HashMap LinkedHashMap TreeMap SortedMap EnumMap IdentityHashMap ConcurrentMap ConcurrentHashMap Entry',
        function: 'Function BiFunction UnaryOperator Supplier Callable',
        action: 'Consumer BiConsumer Predicate Comparator',
      },
      sealed:
        'Optional Stream Class ThreadLocal AtomicReference String System Math Objects Collections Arrays',
      members: {
        key: 'getKey',
        value: `get getValue getOrDefault getFirst getLast computeIfAbsent put remove removeFirst removeLast next nextElement
          peek poll pop take orElse orElseGet orElseThrow cast join`,
        same: 'stream iterator listIterator filter sorted distinct limit skip subList toList findFirst findAny min max',
        keys: 'keySet',
        values: 'values',
        entries: 'entrySet',
        mapped: 'map thenApply',
        other:
          'forEach ifPresent removeIf anyMatch allMatch noneMatch flatMap mapToInt sort thenAccept',
      },
    },
  },
});
