import { ReconError } from '../../../platform/errors.ts';
import { allPackages, importsBetween, isImported } from '../../../store/code/imports.ts';
import {
  APPLICATION_CODE,
  ableToUse,
  below,
  codeFilesIn,
  unreadCode,
} from '../../../store/code/unread.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { TypedRefs } from '../../typed/typed-refs.ts';

export function listPackages(workspace: Workspace) {
  return workspace.read(async (snapshot) => ({
    packages: await allPackages(snapshot),
    unread: await unreadCode(snapshot, APPLICATION_CODE),
  }));
}

/** What a package or file imports, or which files import it. */
export function importsAround(workspace: Workspace, typed: string, direction: 'of' | 'by') {
  return workspace.read(async (snapshot) => {
    const refs = new TypedRefs(snapshot, workspace.repository);
    const path = refs.findPath(typed);
    const isExternal = direction === 'by' && !path && (await isImported(snapshot, typed));
    const file = path?.startsWith('file:') ? path.slice('file:'.length) : undefined;
    const subject = isExternal ? typed : (file ?? (await refs.package(typed)));
    if (subject === '') throw new ReconError('not_found', 'Name a package or a file.');
    const imports = await importsBetween(snapshot, subject, direction);
    const users = isExternal
      ? ableToUse(imports.map(({ file }) => file))
      : ableToUse(await codeFilesIn(snapshot, [subject]));
    return {
      imports,
      unread: await unreadCode(snapshot, direction === 'of' ? below(subject) : users),
    };
  });
}
