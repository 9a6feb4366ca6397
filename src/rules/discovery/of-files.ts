import { familyOf } from '../../code/unread-languages.ts';
import { groupBy, remember, unique } from '../../platform/collections.ts';
import { asGlob } from '../../platform/glob.ts';
import {
  baseName,
  commonFolder,
  enclosingFolders,
  extensionOf,
  folderOf,
  isWithin,
} from '../../platform/paths.ts';
import type { Candidate, Structure } from './structure.ts';
import { asidesIn, listed, scopeOf } from './structure.ts';

/** Packages that reach a database, a network, a cloud or a screen. A leak of one of those is what people mind. */
const WEIGHTY =
  /sql|db\b|orm\b|doctrine|mongo|redis|prisma|hibernate|persistence|entityframework|http|grpc|kafka|rabbit|amqp|socket|aws|azure|cloud|stripe|ldap|mail|react|vue|angular|tea\b|cobra|click|typer|express|flask|django|starlette|exec|process|unsafe/i;

/** A package from outside that only one small part of the code imports. */
export function rulesOfPackages(structure: Structure): Candidate[] {
  const { files, packages } = structure;
  const families = groupBy(files, familyOf);
  const asides = new Map<string, string[]>();
  const confined = [...packages].flatMap(([name, importers]) => {
    const home = commonFolder(importers);
    const peers = families.get(familyOf(importers[0] ?? '')) ?? [];
    const others = peers.filter((path) => !isWithin(path, home));
    const isWeighty = WEIGHTY.test(name);
    if (importers.length < (isWeighty ? 2 : 4) || others.length < peers.length * 0.6) return [];
    return {
      name,
      home,
      importers,
      others,
      root: commonFolder(peers),
      weight: importers.length * (isWeighty ? 3 : 1),
    };
  });
  return [...groupBy(confined, ({ home, root }) => `${home}\0${root}`).values()].map(
    (same): Candidate => {
      const best = same.sort((a, b) => b.weight - a.weight).slice(0, 3);
      const [{ home, root, others }] = best as [(typeof best)[number]];
      const names = best.map(({ name }) => name);
      const endings = unique(others.map((path) => extensionOf(path).slice(1))).sort();
      const ending = endings.length > 1 ? `{${endings.join(',')}}` : endings[0];
      const count = unique(best.flatMap(({ importers }) => importers)).length;
      return {
        kind: 'package',
        title: `Only ${home} imports ${listed(names)}`,
        evidence: `${count} files there do, and none of the other ${others.length}.`,
        check: {
          type: 'no_import',
          path: names.length > 1 ? names : names[0],
          scope: `${root === '.' ? '' : `${asGlob(root)}/**/`}*.${ending}`,
          except: [
            `package:${home}`,
            ...remember(asides, root, () => asidesIn(structure, [root]) ?? []),
          ],
        },
        support: best.reduce((all, { weight }) => all + weight, 0),
      };
    },
  );
}

const LEAST_ALIKE = 6;
const isNearlyAll = (some: number, all: number) => some >= LEAST_ALIKE && some >= all * 0.9;

function commonest<T>(items: T[]): [T | undefined, number] {
  const [first] = [...groupBy(items, (item) => item)].sort((a, b) => b[1].length - a[1].length);
  return [first?.[0], first?.[1].length ?? 0];
}

/** Folders whose classes nearly all end in one word. */
export async function rulesOfNames(structure: Structure): Promise<Candidate[]> {
  const words = new Map<string, string[]>();
  await structure.code.prepare(structure.files);
  for (const path of structure.files) {
    const classes = (await structure.code.symbolsOf(path)).filter(
      ({ kind, receiver }) => kind === 'class' && receiver === '',
    );
    const last = classes.map(({ name }) => /[A-Z][a-z]+$/.exec(name)?.[0] ?? '');
    for (const folder of enclosingFolders(path)) remember(words, folder, () => []).push(...last);
  }
  const found = [...words].flatMap(([folder, all]) => {
    const [word, count] = commonest(all);
    return word && folder !== '.' && isNearlyAll(count, all.length)
      ? { folder, word, count, of: all.length }
      : [];
  });
  return found.map(({ folder, word, count, of }) => ({
    kind: 'naming',
    title: `Classes in ${folder} end in ${word}`,
    evidence: `${count} of its ${of} classes do.`,
    check: {
      type: 'naming',
      pattern: `${word}$`,
      scope: scopeOf(folder),
      kind: 'class',
      except: asidesIn(structure, [folder]),
    },
    // A folder that is named for the word was meant for it. Of two with the same classes, the inner one is.
    support:
      count * (baseName(folder).toLowerCase().startsWith(word.toLowerCase().slice(0, -1)) ? 2 : 1) +
      folder.length / 1000,
  }));
}

/** Folders in which nearly every source file has a test, a template or a text of its name. */
export function rulesOfCompanions(structure: Structure): Candidate[] {
  const { view, files } = structure;
  const stemOf = (path: string) => baseName(path).slice(0, -extensionOf(path).length);
  const sources = files.filter((path) => !/^(__init__|mod)$|\./.test(stemOf(path)));
  const byFolder = groupBy(view.filesBelow('.'), folderOf);
  const formsOf = (path: string) =>
    (byFolder.get(folderOf(path)) ?? []).slice(0, 500).flatMap((other) => {
      const [before, after = ''] = baseName(other).split(stemOf(path), 2);
      return other !== path &&
        /^(test_)?$/.test(before ?? '-') &&
        /^(\.[\w.]+|_(test|spec)\.\w+)$/.test(after)
        ? `${before}$name${after}`
        : [];
    });
  const below = new Map<string, string[][]>();
  for (const path of sources) {
    const forms = formsOf(path);
    for (const folder of enclosingFolders(path).slice(0, -1))
      remember(below, `${folder}\0${extensionOf(path)}`, () => []).push(forms);
  }
  return [...below].flatMap(([key, all]): Candidate | [] => {
    const [folder = '', ending] = key.split('\0');
    const [path, count] = commonest(all.flat());
    if (!path || !isNearlyAll(count, all.length)) return [];
    return {
      kind: 'companion',
      title: `Each ${ending} file in ${folder} has its ${path.replace('$name', '*')}`,
      evidence: `${count} of its ${all.length} files do.`,
      check: {
        type: 'companion',
        path,
        scope: `${asGlob(folder)}/**/$name${ending}`,
        except: asidesIn(structure, [folder]),
      },
      support: count + folder.length / 1000,
    };
  });
}
