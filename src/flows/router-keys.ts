import type { File } from '../calls/model/program.ts';
import type { Written } from '../calls/model/value.ts';
import { hasForm } from '../code/model/detail.ts';
import type { Router } from './marks.ts';

/** Routers are told apart by where they come from: `<path>\0<position in that file>`. */

export function parameterKey(file: File, index: number, position: number): Router {
  return `${file.path}\0p${index}.${position}`;
}

/** Stands for whatever router a function makes and returns. */
export function makerKey(file: File, index: number): Router {
  return `${file.path}\0f${index}`;
}

export function siteKey(file: File, index: number): Router {
  return `${makerKey(file, file.detail.sites[index]?.within ?? -1)}\0s${index}`;
}

export function literalKey({ file, entries }: Written): Router {
  const index = file.detail.sites.findIndex(
    ({ callee }) => hasForm(callee, 'literal') && callee[2] === entries,
  );
  return index < 0 ? `${file.path}\0${JSON.stringify(entries)}` : siteKey(file, index);
}

export function makerOfKey(router: Router): Router {
  return router.replace(/\0s\d+$/, '');
}

export function fileOfKey(router: Router): string {
  return router.slice(0, router.indexOf('\0'));
}

export function isMadeAtTopLevel(router: Router | null): boolean {
  return router?.includes('\0f-1\0') ?? false;
}

/** A list of routes, by the variable that holds it. */
export function tableKey(file: File, name: string): Router {
  return `${file.path}\0t${name}`;
}
