import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch, seededPicker } from './scratch.ts';

/** Go files of about 3 KB, ten to a package, each calling into the package before. */
export function writeSyntheticCode(scratch: Scratch, count: number, version = 0): void {
  scratch.write('go.mod', 'module example.com/synthetic\n');
  for (let file = 0; file < count; file++) {
    const number = Math.floor(file / 10);
    const callee = number > 0 ? `p${number - 1}.Run${file - 10}x0` : 'int';
    const functions = Array.from({ length: 15 }, (_, index) => {
      const body = `\tfor i := 0; i < n; i++ {\n\t\tn += ${callee}(i + ${version})\n\t}\n\tfmt.Println("step", n)\n\treturn n`;
      return `// Run${file}x${index} does one step of the work.\nfunc Run${file}x${index}(n int) int {\n${body}\n}\n`;
    });
    const previous = number > 0 ? `import "example.com/synthetic/pkg/p${number - 1}"\n` : '';
    scratch.write(
      `pkg/p${number}/file${file}.go`,
      `package p${number}\n\nimport "fmt"\n${previous}\n${functions.join('\n')}`,
    );
  }
}

/** Records with five edges each. The first `rules` of them have a check, of each type in turn. */
export function writeRecords(scratch: Scratch, count: number, rules = 50): void {
  const pick = seededPicker(7);
  const packages = scratch.column(`SELECT path FROM packages WHERE path <> '.' ORDER BY 1`);
  const files = scratch.column('SELECT path FROM files ORDER BY 1');
  const symbols = scratch.column(
    'SELECT ref FROM symbols WHERE exported AND NOT is_test ORDER BY 1 LIMIT 200000',
  );
  const checks = [
    () => ({ type: 'file_exists', path: pick(files) }),
    () => ({ type: 'symbol_exists', symbol: pick(symbols) }),
    () => ({
      type: 'grep_pattern',
      pattern: '\\w+ [({=]|import|package',
      scope: `${pick(packages)}/**`,
    }),
    () => ({
      type: 'grep_absent',
      pattern: 'legacy\\.Exit\\(\\d+\\)',
      scope: `${pick(packages)}/**`,
    }),
    () => ({ type: 'no_import', path: 'example.org/legacy', scope: `${pick(packages)}/**` }),
    () => ({ type: 'grep_each', pattern: '\\S', scope: `${pick(packages)}/**` }),
    () => ({
      type: 'layers',
      layers: [...new Set([pick(packages), pick(packages), pick(packages)])],
    }),
    () => ({ type: 'no_cycles', scope: `${pick(packages)}/**` }),
    () => ({ type: 'naming', pattern: '^\\w', scope: `${pick(packages)}/**` }),
    () => ({ type: 'no_call', symbol: 'os.Chroot', scope: `${pick(packages)}/**` }),
  ];
  for (let index = 0; index < count; index++) {
    const targets = [
      `package:${pick(packages)}`,
      `file:${pick(files)}`,
      `symbol:${pick(symbols)}`,
      `symbol:${pick(symbols)}`,
    ];
    const edges = [
      ...targets.map((to) => ({ relation: 'affects', to })),
      { relation: 'reinforces', to: `decision:rule-${(index + 1) % count}` },
    ];
    const check = index < rules && checks[index % checks.length]?.();
    const lines = [
      `title: Rule ${index} keeps ${pick(['errors', 'caches', 'templates', 'routes', 'logs'])} in one place`,
      `confidence: ${pick(['high', 'medium', 'low'])}`,
      'created: 2026-01-01T00:00:00Z',
      'reasoning: |\n  Spreading this over several places made each change touch all of them,\n  and two of them drifted apart.',
      ...(check ? ['evidence:', `  - check: ${JSON.stringify(check)}`] : []),
      'edges:',
      ...edges.map(
        ({ relation, to }) => `  - { relation: ${relation}, to: ${JSON.stringify(to)} }`,
      ),
    ];
    scratch.write(`.recon/decisions/rule-${index}.yaml`, `${lines.join('\n')}\n`);
  }
}

export function writeThoughts(scratch: Scratch, count: number): void {
  for (let index = 0; index < count; index++) {
    const previous = index % 20 === 0 ? '' : `previous_thought_id: step-${index - 1}\n`;
    scratch.write(
      `.recon/thoughts/step-${index}.yaml`,
      `content: Step ${index} of the reasoning\nchain_id: c${Math.floor(index / 20)}\n${previous}`,
    );
  }
}

export const DOCUMENT = 'decisions/0001-choice-1.md';

/** A log of ADRs, each of which declares a folder, names a file, and is cited by a comment where the code is Go. */
export function writeDocuments(scratch: Scratch, count: number): void {
  const pick = seededPicker(11);
  const packages = scratch.column(`SELECT path FROM packages WHERE path <> '.' ORDER BY 1`);
  const files = scratch.column('SELECT path FROM files ORDER BY 1');
  const prose = 'Spreading this over several places made each change touch all of them. '.repeat(
    20,
  );
  for (let number = 1; number <= count; number++) {
    scratch.write(
      `decisions/${String(number).padStart(4, '0')}-choice-${number}.md`,
      `---\nstatus: accepted\nfiles: ["${pick(packages)}/**"]\n---\n# ${number}. Choice ${number}\n\n` +
        `## Context\n\n${prose}\n\n## Decision\n\nIt stays in \`${pick(files)}\`. ${prose}\n`,
    );
    const citing = pick(files);
    if (citing.endsWith('.go'))
      appendFileSync(join(scratch.dir, citing), `\n// See ADR-${number}.\n`);
  }
  if (count > 0) scratch.json('adopt', 'decisions', '--no-hooks');
}

/** An upstream whose records each govern a folder, and of which one in ten has a rule. */
export function writeUpstream(scratch: Scratch, count: number): void {
  if (count === 0) return;
  const pick = seededPicker(13);
  const packages = scratch.column(`SELECT path FROM packages WHERE path <> '.' ORDER BY 1`);
  const upstream = new Scratch();
  for (let index = 0; index < count; index++) {
    const scope = `${pick(packages)}/**`;
    const check = { type: 'grep_absent', pattern: `legacy${index}\\(`, scope };
    const record = {
      title: `Standard ${index}`,
      reasoning: 'Each service did this in its own way, and two of them drifted apart.',
      evidence: index % 10 === 0 ? [{ check }] : [],
      edges: [{ relation: 'affects', to: `glob:${scope}` }],
    };
    upstream.write(`.recon/decisions/standard-${index}.yaml`, JSON.stringify(record));
  }
  upstream.commit('Standards');
  scratch.json('upstream', 'add', 'org', upstream.dir);
}
