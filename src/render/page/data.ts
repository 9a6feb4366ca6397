/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

import type { Site } from '../../operations/ask/graph/site.ts';

export const site = JSON.parse(document.getElementById('data')?.textContent ?? '') as Site;

export const recordAt = new Map(site.records.map((record) => [record.ref, record]));
export const folderAt = new Map(site.folders.map((folder) => [folder.path, folder]));
export const governingAt = new Map(
  site.files.flatMap(({ governs, paths }) => paths.map((path) => [path, governs])),
);

export const refAt = (position: number) => site.records[position]?.ref ?? '';
