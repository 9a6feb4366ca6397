import type { FileEdits } from '../../../workspace/file-edits.ts';
import { GITLAB_CI, NotUnderstood, withoutInclude } from './gitlab-file.ts';
import { JOB_PATHS } from './jobs.ts';
import { isUntouched, withoutOwnJob } from './stamp.ts';

/** Plans the removal of the jobs that are as Recon wrote them, with the lines that include them. Returns what it has to leave. */
export function planRemovingCi(edits: FileEdits): string[] {
  const warnings: string[] = [];
  for (const path of Object.values(JOB_PATHS).flatMap((jobs) => Object.values(jobs))) {
    const text = edits.textOf(path);
    if (text === undefined) continue;
    const rest = withoutOwnJob(text);
    try {
      if (isUntouched(text)) {
        const main = path.startsWith('.gitlab/') ? edits.textOf(GITLAB_CI) : undefined;
        if (main) edits.putText(GITLAB_CI, withoutInclude(main, path) || undefined);
        edits.putText(path, undefined);
      } else if (rest !== undefined) edits.putText(path, rest);
      else
        warnings.push(
          `${path} is not as this Recon writes it, so it stays. Take Recon out of it yourself.`,
        );
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      warnings.push(`${path} stays, since ${error.message}. Remove both yourself.`);
    }
  }
  return warnings;
}
