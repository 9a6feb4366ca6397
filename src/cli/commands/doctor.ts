import { type Diagnosis, doctor as examine } from '../../operations/setup/doctor.ts';
import { indent } from '../../render/parts/layout.ts';
import { green, red } from '../../render/parts/terminal.ts';
import type { Command } from '../command.ts';

function verdictOf({ ok, fixed }: Diagnosis): string {
  if (!ok) return red('FAIL ');
  return green(fixed ? 'fixed' : 'ok   ');
}

export const doctor: Command = {
  options: {
    '--fix':
      'Install the hooks and the merge driver, and rebuild the index, where that is the remedy',
  },
  examples: ['recon doctor', 'recon doctor --fix'],
  reportsProblems: true,
  async run(input, { workspace }) {
    const checks = await examine(workspace, input.has('fix'));
    const text = checks.map((diagnosis) => [
      `${verdictOf(diagnosis)} ${diagnosis.check}`,
      indent([diagnosis.problem, diagnosis.remedy], 3),
    ]);
    const ok = checks.every((check) => check.ok);
    return { json: { ok, checks }, text, exitCode: ok ? 0 : 2 };
  },
};
