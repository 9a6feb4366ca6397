import { posix } from 'node:path';
import { groupBy } from '../platform/collections.ts';
import { folderOf, isWithin } from '../platform/paths.ts';
import { type Mark, marksThat } from './marks.ts';

/** Adds what only the marks of several files say together, and drops the questions that they answer. */
export function completed(marks: Mark[]): Mark[] {
  const answered = new Set(marksThat(marks, 'entry').map(({ helper }) => helper));
  const open = marks.filter(
    (mark) => mark.is !== 'question' || !answered.has(`${mark.file}:${mark.line}`),
  );
  const inherited = new Set(marksThat(marks, 'entry').flatMap((mark) => mark.inherited ?? []));
  const served = open.filter((mark) => mark.is !== 'entry' || !inherited.has(mark.template ?? ''));
  return [...prefixed(served), ...autoloaded(marks)];
}

/** Whether a route is one that a prefix leaves out. Its parameters match any name, and a wildcard the rest. */
function isExcepted(
  except: { path: string; method?: string },
  method: string,
  path: string,
): boolean {
  const [wanted = [], own = []] = [except.path, path].map((one) => one.split('/').filter(Boolean));
  const rest = wanted.findIndex((part) => part.includes('*'));
  const fits = wanted
    .slice(0, rest < 0 ? undefined : rest)
    .every((part, at) => part === own[at] || (part.startsWith(':') && at < own.length));
  return (
    fits && (rest >= 0 || wanted.length === own.length) && (except.method ?? method) === method
  );
}

/** An application's prefix and versioning hold for the controllers below the file that sets them. A module's path comes after those. */
function prefixed(marks: Mark[]): Mark[] {
  const settings = marksThat(marks, 'prefix');
  const attached = groupBy(marksThat(marks, 'attach'), ({ child }) => child);
  return marks.flatMap((mark): Mark[] => {
    if (mark.is !== 'entry' || !mark.controller) return [mark];
    const own = settings.filter(({ file }) => isWithin(mark.file, folderOf(file)));
    const [versioning, global] = [
      own.find(({ versions }) => versions),
      own.find(({ versions }) => !versions),
    ];
    const modules =
      attached.get(mark.controller)?.flatMap(({ parent }) => attached.get(parent ?? '') ?? []) ??
      [];
    return (
      modules.length > 0 ? modules.map(({ prefix }) => `${prefix}/${mark.path}`) : [mark.path]
    ).flatMap((path) => {
      const prefix = global?.except?.some((one) => isExcepted(one, mark.method, path))
        ? ''
        : global?.text;
      return (versioning ? (mark.versions ?? [versioning.text]) : ['']).map((version) => ({
        ...mark,
        path: [prefix, version && `v${version}`, path].filter(Boolean).join('/'),
      }));
    });
  });
}

/** Fastify's autoload registers each file below a folder as a plugin, prefixed by its subfolders. */
function autoloaded(marks: Mark[]): Mark[] {
  const plugins = marksThat(marks, 'plugin');
  return marksThat(marks, 'autoload').flatMap(({ router: parent, folder, prefix: base }) =>
    plugins
      .filter(({ file }) => file.startsWith(`${folder}/`))
      .flatMap(({ parameter, file, line, symbol }): Mark[] => {
        const below = posix.dirname(file).slice(folder.length);
        const spot = { file, line, symbol };
        return [
          { ...spot, is: 'bind', parameter, value: ['fastify', '.FastifyInstance()'] },
          { ...spot, is: 'attach', child: parameter, parent, prefix: base + below },
        ];
      }),
  );
}
