import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { badInput } from '../../platform/errors.ts';
import { readIfPresent, refuseLinks, unlessAbsent } from '../../platform/files.ts';
import { joinPath } from '../../platform/paths.ts';
import { annotatorOf } from '../../store/flows/annotations.ts';
import { readShared } from '../../workspace/read-variant.ts';
import { applyEdits, planFiles, type Written } from '../../workspace/write.ts';
import { DRY_RUN, flag, optionalArgument, text } from '../contract/inputs.ts';
import { operation } from '../contract/operation.ts';
import { FEATURE_CODE } from './feature-codes.ts';
import { type Feature, idleFeatures, storedFeatures } from './feature-model.ts';
import { pagesOf, STAMP } from './feature-pages.ts';

export interface Export extends Partial<Written> {
  folder: string;
  written: string[];
  removed: string[];
  warnings: string[];
}

function folderInside(prefix: string, typed: string): string {
  const folder = /^([/\\]|\w:)/.test(typed) ? undefined : joinPath(prefix, typed);
  if (folder !== undefined) return folder;
  throw badInput('The folder must be a relative path inside the repository.');
}

/** Codes become file names. */
function checkCodes(features: Feature[]): void {
  const bad = features.find(
    ({ code }, at) => !FEATURE_CODE.test(code) || code === features[at - 1]?.code,
  );
  if (!bad) return;
  throw badInput(
    `The feature ${bad.id} has the code "${bad.code}", which is malformed or taken. See \`recon verify\`.`,
  );
}

function planExport(top: string, folder: string, pages: Map<string, string>) {
  const names = [...pages.keys()];
  for (const name of [...names, 'details']) refuseLinks(top, `${folder}/${name}`);

  const read = (name: string) => readIfPresent(join(top, folder, name));
  const isOurs = (name: string) => read(name)?.slice(0, 200).includes(STAMP);
  const foreign = names.find((name) => isOurs(name) === false);
  if (foreign) {
    throw badInput(
      `${folder}/${foreign} was not written by Recon, so nothing was exported. Move it, or name another folder.`,
    );
  }
  const details = unlessAbsent(() =>
    readdirSync(join(top, folder, 'details'), { withFileTypes: true }),
  );
  return {
    folder,
    written: names.filter((name) => read(name)?.replaceAll('\r\n', '\n') !== pages.get(name)),
    removed: (details ?? [])
      .filter((entry) => entry.isFile())
      .map(({ name }) => `details/${name}`)
      .filter((name) => !pages.has(name) && isOurs(name)),
  };
}

export const exportFeatures = operation({
  summary: 'Write the features as Markdown and JSON',
  about: 'A file that Recon did not write is never overwritten.',
  inputs: {
    folder: optionalArgument(text('folder', 'Where they go (default docs/features)')),
    check: flag('Write nothing, and exit 2 if the files are out of date'),
    dryRun: DRY_RUN,
  },
  examples: ['recon features export', 'recon features export --check'],
  /** Writes the files that changed, and removes Recon's own that are no longer needed. `check` only reports. */
  async run(workspace, { folder: typedFolder, check }): Promise<Export> {
    const { top, prefix } = workspace.repository;
    const folder = typedFolder === undefined ? 'docs/features' : folderInside(prefix, typedFolder);
    const { pages, warnings } = await readShared(workspace, async (snapshot) => {
      const flows = await snapshot.flows();
      const features = storedFeatures(snapshot, flows);
      checkCodes(features);
      const annotate = await annotatorOf(snapshot.db, await snapshot.view(), flows);
      return {
        pages: await pagesOf(snapshot, features, flows.questions, annotate),
        warnings: idleFeatures(features),
      };
    });
    if (check) return { ...planExport(top, folder, pages), warnings };
    const plan = await planFiles(workspace, (edits) => {
      const due = planExport(top, folder, pages);
      const pathOf = (name: string) => joinPath(folder, name) ?? name;
      for (const name of [...due.written, ...due.removed])
        edits.putText(pathOf(name), pages.get(name));
      return due;
    });
    const written = await applyEdits(workspace, plan, 'exporting features');
    return { ...plan.value, ...written, warnings: [...warnings, ...written.warnings] };
  },
  fails: ({ written, removed }, { check }) => check && written.length + removed.length > 0,
});
