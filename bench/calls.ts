/** Precision and recall of calls against the real compilers: `npm run bench:calls -- <repository> [--show]`. */
import { compile } from './oracles/compilers.ts';
import { type FunctionSymbol, typescriptCalls } from './oracles/typescript.ts';
import { percent, Scratch } from './scratch.ts';

const scratch = new Scratch(process.argv[2] ?? '.');
const IS_FUNCTION = `kind IN ('func', 'method')`;
const [language = ''] = scratch.column(
  `SELECT language FROM files WHERE language IN ('go', 'typescript', 'java', 'csharp') GROUP BY 1 ORDER BY count(*) DESC`,
);
const paths = scratch.column(`SELECT path FROM files WHERE language = '${language}'`);
const functions = scratch.json<FunctionSymbol[]>(
  'sql',
  `SELECT file, name, ref, line_start, line_end FROM symbols WHERE ${IS_FUNCTION} AND language = '${language}'`,
);

/** The calls as `<caller>\t<callee>`, and the callers whose calls the compiler knows in full. */
function askCompiler(): { calls: string[]; callers: string[] } {
  const compiled = compile(language, scratch.dir, paths, true);
  if (compiled) {
    const doubtful = new Set([...compiled.error, ...compiled.skipped]);
    const isDoubtful = ({ file, line_start, line_end }: FunctionSymbol) =>
      Array.from(
        { length: line_end - line_start + 1 },
        (_, at) => `${file}\t${line_start + at}`,
      ).some((line) => doubtful.has(line));
    const left = new Set(functions.filter(isDoubtful).map(({ ref }) => ref));
    return { calls: compiled.calls, callers: compiled.declares.filter((ref) => !left.has(ref)) };
  }
  // Each line is a file that was checked, or a file with a caller and a callee.
  const lines =
    language === 'go'
      ? scratch
          .run('go', [
            'run',
            '-C',
            import.meta.dirname,
            '-exec',
            `env -C ${scratch.dir}`,
            'oracles/calls.go',
          ])
          .split('\n')
      : typescriptCalls(
          scratch.dir,
          paths.filter((path) => /\.tsx?$/.test(path)),
          functions,
        );
  const checked = new Set(lines);
  return {
    calls: lines
      .filter((line) => line.includes('\t'))
      .map((line) => line.slice(line.indexOf('\t') + 1)),
    callers: functions.filter(({ file }) => checked.has(file)).map(({ ref }) => ref),
  };
}

const oracle = askCompiler();
const callers = new Set(oracle.callers);
const judged = (edges: string[]) =>
  new Set(edges.filter((edge) => callers.has(edge.slice(0, edge.indexOf('\t')))));
const expected = judged(oracle.calls);
const found = judged(
  scratch.column(
    `SELECT caller.ref || char(9) || callee.ref
     FROM calls JOIN symbols caller ON caller.id = caller_id JOIN symbols callee ON callee.id = callee_id
     WHERE connection_type = 'direct' AND caller.${IS_FUNCTION} AND callee.${IS_FUNCTION}
       AND callee.language = '${language}'`,
  ),
);
const wrong = [...found].filter((edge) => !expected.has(edge));
const missed = [...expected].filter((edge) => !found.has(edge));

if (process.argv.includes('--show')) {
  for (const edge of wrong) console.log(`wrong\t${edge}`);
  for (const edge of missed) console.log(`missed\t${edge}`);
}
console.log(
  `Precision ${percent(found.size - wrong.length, found.size)}, recall ${percent(expected.size - missed.length, expected.size)}`,
);
