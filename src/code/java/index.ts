import type { Language } from '../model/language.ts';
import { byName, TEST_FOLDER } from '../shared-reader/language.ts';

export const java: Language = {
  name: 'java',
  family: 'jvm',
  dialects: { '.java': 'java' },
  bytesPerMs: 9000,
  isTest: (path) =>
    TEST_FOLDER.test(path) || /(^|\/)src\/\w*[tT]est\w*\/|(Tests?|IT)\.java$/.test(path),
  imports: byName(
    { separator: '.', sees: 'own', statesPackage: true, prelude: ['java.lang'] },
    { signs: undefined, computes: [/\\u/] },
  ),
  loadScanner: async () => ({ head: (await import('./scanner.ts')).scanJava }),
  loadOutliner: async () => (await import('./declarations.ts')).outlineJava,
  loadReader: async () => (await import('./reader.ts')).javaReader(),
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
};
