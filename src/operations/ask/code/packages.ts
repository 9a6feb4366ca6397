import { ReconError } from '../../../platform/errors.ts';
import type { Unread } from '../../../snapshot/tree/gaps.ts';
import {
  APPLICATION_CODE,
  ableToUse,
  below,
  codeFilesIn,
  unreadCode,
} from '../../../store/queries/unread.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';

export interface Package {
  path: string;
  name: string;
  files: number;
  lines: number;
}

export function listPackages(
  workspace: Workspace,
): Promise<{ packages: Package[]; unread: Unread[] }> {
  return workspace.read((db) => ({
    packages: db.all<Package>('SELECT path, name, files, lines FROM packages ORDER BY path'),
    unread: unreadCode(db, APPLICATION_CODE),
  }));
}

export interface ImportView {
  /** A path in the repository, or an import's own text if it leads outside. */
  name: string;
  internal: boolean;
  /** The first of the imports. */
  file: string;
  line: number;
  count: number;
}

/** What a package or file imports, or which files import it. */
export function importsAround(
  workspace: Workspace,
  typed: string,
  direction: 'of' | 'by',
): Promise<{ imports: ImportView[]; unread: Unread[] }> {
  return workspace.read(async (db) => {
    const refs = new TypedRefs(db, workspace.repository);
    const path = refs.findPath(typed);
    const isExternal =
      direction === 'by' && !path && db.value('SELECT 1 FROM imports WHERE specifier = ?', typed);
    const file = path?.startsWith('file:') ? path.slice('file:'.length) : undefined;
    const subject = isExternal ? typed : (file ?? refs.package(typed));
    if (subject === '') throw new ReconError('not_found', 'Name a package or a file.');
    const sql =
      direction === 'of'
        ? `SELECT coalesce(resolved, specifier) AS name, resolved IS NOT NULL AS internal,
            min(file) AS file, line, count(*) AS count
           FROM imports, (SELECT ? AS subject) WHERE subject IN (file, package) GROUP BY 1, 2 ORDER BY 2 DESC, 1`
        : `SELECT file AS name, 1 AS internal, file, min(line) AS line, count(DISTINCT id) AS count
           FROM (SELECT id, coalesce(resolved, specifier) AS place FROM imports
                 UNION ALL SELECT id, place FROM import_places)
           JOIN imports USING (id), (SELECT ? AS subject)
           WHERE subject = place
             OR (package <> subject AND place IN (SELECT path FROM file_manifest WHERE folder = subject))
           GROUP BY file ORDER BY is_test, file`;
    const imports = db
      .all<ImportView>(sql, subject)
      .map((row) => ({ ...row, internal: Boolean(row.internal) }));
    const users = isExternal
      ? ableToUse(imports.map(({ file }) => file))
      : ableToUse(codeFilesIn(db, [subject]));
    return { imports, unread: unreadCode(db, direction === 'of' ? below(subject) : users) };
  });
}
