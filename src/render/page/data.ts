/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import type { Graph } from '../../operations/ask/graph/graph.ts';
import type { Site } from '../../operations/ask/graph/site.ts';

export const site = JSON.parse(document.getElementById('data')?.textContent ?? '') as Site & {
  graph: Graph;
};
export const recordAt = new Map(site.records.map((record) => [record.ref, record]));
export const folderAt = new Map(site.folders.map((folder) => [folder.path, folder]));
