import { isTestFile } from '../code/languages.ts';
import { decode, lineAt } from '../platform/encoding.ts';
import { MAX_SOURCE_BYTES } from '../platform/limits.ts';
import type { TreeView } from '../snapshot/tree/tree-view.ts';
import { lastName } from './frameworks/rules.ts';
import type { Mark } from './marks.ts';
import { tableIn } from './sql-text.ts';

const STATEMENT = /<(insert|update|delete)\s[^<>]{0,500}?\bid="(\w+)"[^<>]{0,500}>/g;

/** MyBatis keeps the statements of an interface's methods in XML. */
export function mapperWrites(view: TreeView): Mark[] {
  const all = view.filesBelow('.');
  const java = all.filter((path) => path.endsWith('.java'));
  const paths =
    java.length > 0
      ? all.filter((path) => /(mapper|mybatis|dao).*\.xml$/i.test(path) && !isTestFile(path))
      : [];
  return [...view.tree.read(paths, MAX_SOURCE_BYTES)].flatMap(([file, content]) => {
    const text = 'unread' in content ? '' : decode(content);
    const type = /<mapper\s+namespace="([\w.]+)"/.exec(text)?.[1];
    const home =
      type && java.find((path) => `/${path}`.endsWith(`/${type.replaceAll('.', '/')}.java`));
    return [...(home ? text.matchAll(STATEMENT) : [])].map(
      ({ 0: tag, 1: call = '', 2: id, index }): Mark => ({
        file,
        line: lineAt(text, index),
        symbol: `${home}:${lastName(type ?? '')}.${id}`,
        is: 'outcome',
        category: 'db_write',
        call,
        target:
          tableIn(
            text
              .slice(index + tag.length, index + tag.length + 600)
              .replace(/<(selectKey)[\s\S]*?<\/\1>|<[^<>]*>/g, ''),
          ) ?? '',
      }),
    );
  });
}
