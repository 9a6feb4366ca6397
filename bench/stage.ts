import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Scratch } from './scratch.ts';
import {
  DOCUMENT,
  writeDocuments,
  writeRecords,
  writeSyntheticCode,
  writeThoughts,
  writeUpstream,
} from './synthetic.ts';

export interface Setting {
  /** Without a repository, the code is synthetic. */
  source: string | undefined;
  otherRevision: string;
  files: number;
  records: number;
  rules: number;
  thoughts: number;
  documents: number;
  /** Records of an upstream, beside the repository's own. */
  upstream: number;
}

export const [HERE, THERE] = ['bench-here', 'bench-there'];

/** A scratch clone with records on two branches, for one build to be timed on. */
export class Stage extends Scratch {
  /** A linked function, and its file. */
  readonly symbol: string;
  readonly file: string;
  #edits = 0;

  constructor(
    { source, otherRevision, files, records, rules, thoughts, documents, upstream }: Setting,
    cli: string,
  ) {
    super(source, cli);
    if (!source) {
      writeSyntheticCode(this, files);
      this.commit('Code');
      writeSyntheticCode(this, 85, 1);
      this.commit('Change 85 files');
    }
    const base = this.git('rev-parse', source ? otherRevision : 'HEAD~1');
    this.git('switch', '-qc', HERE);
    this.json('init', '--no-hooks');
    writeRecords(this, records, rules);
    writeThoughts(this, thoughts);
    writeDocuments(this, documents);
    writeUpstream(this, upstream);
    this.commit('Records');
    this.git('switch', '-qc', THERE, base);
    this.git('checkout', HERE, '--', '.recon', ...(documents > 0 ? [dirname(DOCUMENT)] : []));
    this.commit('Records');
    this.git('switch', '-q', HERE);
    this.write('.git/info/exclude', '.codegraph\n');
    [this.symbol = '', this.file = ''] = this.column(
      `SELECT name, file FROM symbols WHERE ref IN (SELECT to_ref FROM edges) AND kind IN ('func', 'method')
       AND language = (SELECT language FROM files GROUP BY 1 ORDER BY count(*) DESC)
       ORDER BY kind, line_end - line_start DESC, ref LIMIT 1`,
    );
  }

  /** Milliseconds. Every command gets on stdin what an agent's host sends to a hook. */
  time(command: string, args: string[]): number {
    const call = {
      session_id: 'bench',
      tool_name: args.includes('shell') ? 'Bash' : 'Edit',
      tool_input: { file_path: this.file },
    };
    const start = performance.now();
    this.run(command, args, args.includes('verify') ? [0, 2] : [0], JSON.stringify(call));
    return performance.now() - start;
  }

  timeRecon(args: string[]): number {
    return this.time(process.execPath, [this.cli, ...args]);
  }

  timeFloor(): number {
    return (
      this.time(process.execPath, ['-e', '0']) +
      this.time('git', ['--no-optional-locks', 'status', '--porcelain'])
    );
  }

  /** Node reports its own peak as it exits, so no other program is needed. */
  peakMegabytes(args: string[]): number {
    const report = join(this.dir, '.git', 'peak');
    this.write(
      '.git/peak.cjs',
      `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, '' + process.resourceUsage().maxRSS));`,
    );
    this.time(process.execPath, ['-r', `${report}.cjs`, this.cli, ...args]);
    return Math.round(Number(readFileSync(report, 'utf8')) / 1024);
  }

  sync(): void {
    this.json('sync');
  }

  wipe(): void {
    this.remove('.git/recon');
  }

  edit(path = this.file): void {
    const start = { py: '#', md: 'An' }[path.slice(path.lastIndexOf('.') + 1)] ?? '//';
    appendFileSync(join(this.dir, path), `${start} edit ${this.#edits++}\n`);
  }

  /** Replaces the records with one for each rule of a JSON file: a list of `{ language, match }`. */
  keepOnlySyntaxRules(file = ''): void {
    rmSync(join(this.dir, '.recon', 'decisions'), { recursive: true, force: true });
    for (const [at, rule] of (JSON.parse(readFileSync(file, 'utf8')) as object[]).entries())
      this.write(
        `.recon/patterns/syntax-${at}.yaml`,
        JSON.stringify({
          title: `Rule ${at}`,
          evidence: [{ check: { type: 'no_syntax', ...rule } }],
        }),
      );
  }

  /** Goes to the other branch, does something there, and comes back. */
  visit(meanwhile: () => void): void {
    this.git('switch', '-q', THERE);
    meanwhile();
    this.git('switch', '-q', HERE);
  }
}

/** Git rereads files as young as its index. A user's tree has usually had a second to settle. */
export function rest(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
}
