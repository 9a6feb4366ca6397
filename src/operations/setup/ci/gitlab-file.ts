import { isSeq, parseDocument } from 'yaml';
import { cleanPath } from '../../../platform/paths.ts';

export const GITLAB_CI = '.gitlab-ci.yml';

/** GitLab runs only what its main file includes. Undefined if that file's layout leaves no safe place for the line. */
export function withInclude(text: string, path: string): string | undefined {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const include = parseDocument(text).get('include', true);
  const [, indent] = /^include:.*\r?\n(?:\s*#.*\r?\n)*([ \t]*)- /m.exec(text) ?? [];
  if (text.includes(path)) return text;
  if (include === undefined)
    return `${text}${text === '' || text.endsWith('\n') ? '' : newline}include:${newline}  - local: ${path}${newline}`;
  return isSeq(include) && indent !== undefined
    ? text.replace(/^include:.*\r?\n/m, `$&${indent}- local: ${path}${newline}`)
    : undefined;
}

/** An `include` that is left empty goes too. */
export function withoutIncludes(text: string): string {
  const rest = text.replace(
    /^[ \t]*- local: \.gitlab\/recon(-upstreams)?\.yml[ \t]*(\r?\n|$)/gm,
    '',
  );
  return rest !== text && !isSeq(parseDocument(rest).get('include', true))
    ? rest.replace(/^include:[ \t]*(\r?\n|$)/m, '')
    : rest;
}

/**
 * Whether the team's jobs each ask for a merge request's pipeline. Where `workflow` decides that for all,
 * or nothing does, a job without rules runs wherever theirs do.
 */
export function followsRequests(main: string, read: (path: string) => string | undefined): boolean {
  const included = [
    ...main.matchAll(/^\s*(?:-\s*(?:local:)?|include:|local:)\s*["']?\/?([\w./-]+\.ya?ml)/gm),
  ]
    .flatMap(([, path = '']) => cleanPath(path) ?? [])
    .filter((path) => !path.startsWith('.gitlab/recon'));
  const texts = [main, ...included.map((path) => read(path) ?? '')].map((text) =>
    text.replace(/^\s*#.*/gm, ''),
  );
  const hasWorkflow = texts.some((text) => parseDocument(text).hasIn(['workflow', 'rules']));
  return (
    !hasWorkflow &&
    texts.some((text) =>
      /==\s*["']merge_request_event|\bmerge_requests\b(?!\/)|if:\s*["']?\$CI_MERGE_REQUEST_I?ID/.test(
        text,
      ),
    )
  );
}

export function lacksTestStage(main: string): boolean {
  const stages = parseDocument(main).get('stages', true);
  return isSeq(stages) && !stages.toJSON().includes('test');
}
