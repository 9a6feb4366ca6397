import { posix } from 'node:path';
import { type Mark, marksThat } from '../marks.ts';

/** Fastify's autoload registers each file below a folder as a plugin, prefixed by its subfolders. */
export function autoloaded(marks: Mark[]): Mark[] {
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
