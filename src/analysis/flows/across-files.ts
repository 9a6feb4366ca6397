import { posix } from 'node:path';
import { folderOf, isWithin } from '../../platform/paths.ts';
import { type Mark, marksThat } from './marks.ts';

/** Adds what only the marks of several files say together, and drops the questions that they answer. */
export function completed(marks: Mark[]): Mark[] {
  const answered = new Set(marksThat(marks, 'entry').map(({ helper }) => helper));
  const open = marks.filter(
    (mark) => mark.is !== 'question' || !answered.has(`${mark.file}:${mark.line}`),
  );
  return [...prefixed(open), ...autoloaded(marks)];
}

/** An application's prefix and versioning hold for the controllers below the file that sets them. */
function prefixed(marks: Mark[]): Mark[] {
  const settings = marksThat(marks, 'prefix');
  return marks.map((mark) => {
    if (mark.is !== 'entry' || !mark.byAnnotation) return mark;
    const own = settings.filter(({ file }) => isWithin(mark.file, folderOf(file)));
    const versions = own.find((setting) => setting.versions);
    const version = versions && (mark.version ?? versions.text);
    const parts = [
      own.find((setting) => !setting.versions)?.text,
      version && `v${version}`,
      mark.path,
    ];
    return { ...mark, path: parts.filter(Boolean).join('/') };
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
