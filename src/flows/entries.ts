import { languageOf } from '../code/languages.ts';
import { compareText, groupBy, uniqueBy } from '../platform/collections.ts';
import { ENTRY_KINDS } from '../records/flow-kinds.ts';
import { contentId } from './ids.ts';
import {
  type Handler,
  type Mark,
  type MarkOf,
  marksThat,
  type Router,
  type Spot,
  spotOf,
} from './marks.ts';
import { makerOfKey } from './router-keys.ts';

export interface EntryPoint extends Spot {
  id: string;
  ref: string;
  category: string;
  label: string;
  /** Several, if one label is registered in several places. */
  handlers: Handler[];
  middleware: Handler[];
  responds: boolean;
}

export const ENTRY_CATEGORIES = Object.keys(ENTRY_KINDS);

/** One way from a root down to a router. */
interface Mounting {
  prefixes: string[];
  /** Each with its path from the root. */
  middleware: MarkOf<'use'>[];
}

interface Routers {
  attached: Map<Router, MarkOf<'attach'>[]>;
  used: Map<Router, MarkOf<'use'>[]>;
  /** The budget that one entry point has left. Routers that mount each other many times give countless paths. */
  visits: number;
}

const MOST_MOUNTINGS = 20;
const MOST_LEVELS = 12;
const MOST_VISITS = 500;

/** The entry points, with the prefixes and the middleware of the routers above them. */
export function composeEntries(marks: Mark[]): EntryPoint[] {
  const routers = {
    attached: groupBy(marksThat(marks, 'attach'), ({ child }) => child),
    used: groupBy(marksThat(marks, 'use'), ({ router }) => router),
  };
  const all = marksThat(marks, 'entry').flatMap((mark) =>
    mountingsOf({ ...routers, visits: MOST_VISITS }, mark.router, mark, []).map((mounting) =>
      entryOf(mark, mounting),
    ),
  );
  const sharing = groupBy(all, ({ ref }) => ref);
  const handlersOf = ({ ref }: EntryPoint) =>
    uniqueBy(
      sharing.get(ref)?.flatMap(({ handlers }) => handlers) ?? [],
      ({ file, line }) => `${file}:${line}`,
    );
  return uniqueBy(all, ({ ref }) => ref)
    .map((entry) => ({ ...entry, handlers: handlersOf(entry) }))
    .sort(
      (a, b) =>
        compareText(a.category, b.category) ||
        compareText(withoutMethod(a), withoutMethod(b)) ||
        compareText(a.label, b.label),
    );
}

export function withoutMethod({ label }: EntryPoint): string {
  return label.replace(/^[A-Z]+ /, '');
}

/** `at` is where the router is used: middleware that its file adds further down does not apply. */
function mountingsOf(
  routers: Routers,
  router: Router | null,
  at: Spot,
  trail: Router[],
): Mounting[] {
  if (router === null) return [{ prefixes: [], middleware: [] }];
  if (trail.includes(router) || trail.length > MOST_LEVELS || routers.visits-- < 0) return [];
  const attachments = routers.attached.get(router) ?? [];
  const own = attachments.find((mark) => mark.own);
  let mounts = attachments.filter((mark) => !mark.own);
  // A router that a function makes and returns is mounted wherever that function's result is.
  const maker = makerOfKey(router);
  if (mounts.length === 0 && !own?.parent && maker !== router) {
    mounts = routers.attached.get(maker) ?? [];
  }

  const middleware = (routers.used.get(router) ?? []).filter(
    ({ file, line }) => file !== at.file || line <= at.line,
  );
  const below = (parent: Router | null, spot: Spot, ...prefixes: string[]) =>
    mountingsOf(routers, parent, spot, [...trail, router]).map((above) => {
      const all = [...above.prefixes, ...prefixes];
      const used = middleware.map((use) => ({ ...use, path: [...all, use.path].join('/') }));
      return { prefixes: all, middleware: [...above.middleware, ...used] };
    });
  const prefix = own?.prefix ?? '';
  if (mounts.length === 0) return below(own?.parent ?? null, own ?? at, prefix);
  return mounts
    .flatMap((mount) => below(mount.parent, mount, mount.prefix, mount.replaces ? '' : prefix))
    .slice(0, MOST_MOUNTINGS);
}

function entryOf(mark: MarkOf<'entry'>, { prefixes, middleware }: Mounting): EntryPoint {
  const { category, file, method, handler } = mark;
  const parts = [...prefixes, mark.path].filter(Boolean);
  const label =
    category === 'http_route' ? `${method} ${urlOf(parts, file)}` : parts.join(' ') || file;
  const applying = middleware.filter(({ path }) => isBelow(parts.join('/'), path));
  const all = [...applying.map((use) => use.middleware), ...mark.middleware];
  const ref = `entry:${ENTRY_KINDS[category] ?? category}:${label}`;
  return {
    id: contentId('EP', ref),
    ref,
    category,
    label,
    ...spotOf(mark),
    handlers: handler ? [handler] : [],
    middleware: all.some(({ opens }) => opens)
      ? all.filter(({ guards, opens }) => !guards && !opens)
      : all,
    responds: mark.responds === true,
  };
}

function urlOf(parts: string[], file: string): string {
  const url = `/${parts.join('/')}`.replace(/\/+/g, '/');
  return languageOf(file)?.linking?.routing?.dropsFinalSlash ? url.replace(/(.)\/$/, '$1') : url;
}

/** `/admin` covers `/admin/users` but not `/administrators`, which `/admin*` does. */
function isBelow(path: string, start: string): boolean {
  const enclosed = (text: string) => `/${text}/`.replace(/\/+/g, '/');
  return enclosed(path).startsWith(enclosed(start).replace(/\*\/$/, ''));
}
