import type { SiteFolder } from '../../operations/ask/graph/site.ts';
import { groupBy } from '../../platform/collections.ts';
import { baseName, folderOf } from '../../platform/paths.ts';
import { counted } from '../../platform/wording.ts';
import { folderAt, governingAt, refAt, site } from './data.ts';
import {
  addressOf,
  andMore,
  type Content,
  code,
  element,
  link,
  list,
  recordLink,
  recordList,
  section,
  type View,
} from './parts.ts';

const BUSY_COMMITS = 3;

const children = groupBy(
  site.folders
    .filter(({ path }) => path !== '.')
    .sort((a, b) => Number(a.path[0] === '.') - Number(b.path[0] === '.')),
  ({ path }) => folderOf(path),
);
const isBare = ({ commits, governs, inside }: SiteFolder) =>
  commits >= BUSY_COMMITS && governs.length + inside.length === 0;

function row(folder: SiteFolder, text = baseName(folder.path)): Content {
  const { path, governs, inside, commits } = folder;
  const facts = [
    governs.length > 0 && `${governs.length} governing`,
    inside.length > 0 && `${inside.length} inside`,
    commits > 0 && counted(commits, 'recent commit'),
  ];
  return [
    link(addressOf(`package:${path}`), `${text}/`),
    ' ',
    element('span.quiet', facts.filter(Boolean).join(' · ')),
    isBare(folder) && [' ', element('span.badge', 'no decision')],
  ];
}

/** Two levels of the tree. Each folder's own view has the next two. */
function tree(path: string, levels = 2): Content {
  return (
    levels > 0 &&
    list(
      children.get(path) ?? [],
      (folder) => [row(folder), tree(folder.path, levels - 1)],
      'ul.tree',
    )
  );
}

export function foldersView(): View {
  const bare = site.folders.filter(isBare).sort((a, b) => b.commits - a.commits);
  return {
    title: 'Folders',
    content: [
      section(
        'Busy, with no decision',
        list(bare, (folder) => row(folder, folder.path)),
        'By the commits of the last 30 days.',
      ),
      section('All folders', tree('.')),
      andMore(site.omitted.folders, 'folders, which lie deeper. recon why answers for those.'),
    ],
  };
}

export function folderView({ path, governs, inside, rejected, mentioned, via }: SiteFolder): View {
  const records = (positions: number[]) =>
    list(positions, (at) => [
      recordLink(refAt(at)),
      via[at] && element('span.quiet', ` via ${via[at]}`),
    ]);
  return {
    title: path === '.' ? site.name : path,
    content: [
      path !== '.' &&
        element(
          'p.quiet',
          'In ',
          link(
            addressOf(`package:${folderOf(path)}`),
            folderOf(path) === '.' ? site.name : folderOf(path),
          ),
          site.source && [' · ', code(path, undefined, 'the code')],
        ),
      element('p.quiet', link(addressOf(`graph:package:${path}`), 'Its graph')),
      section('Governed by', records(governs), 'The nearest come first.') ??
        element('p', 'No record governs this whole folder.'),
      section('About parts of it', records(inside)),
      section('Rejected here', records(rejected)),
      section('Mentioned in', records(mentioned)),
      section('Folders', tree(path)),
    ],
  };
}

export function fileView(path: string): View | undefined {
  const governs = governingAt.get(path);
  const folder = folderOf(path);
  return (
    governs && {
      title: path,
      content: [
        element(
          'p.quiet',
          'In ',
          folderAt.has(folder) ? link(addressOf(`package:${folder}`), folder) : folder,
          site.source && [' · ', code(path, undefined, 'the code')],
        ),
        section('Governed by', recordList(governs.map(refAt)), 'The nearest come first.'),
      ],
    }
  );
}
