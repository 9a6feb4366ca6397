/** What the rules matched in one file. It names code by ref and by line, never by row id. */

export interface Spot {
  file: string;
  line: number;
  /** The symbol around it, as `<place>:<name>`. */
  symbol: string | null;
}

/** A named function, or an inline one with its lines. */
export interface Handler extends Spot {
  name: string;
  end?: number;
  /** The framework takes it for a check of access. */
  guards?: true;
  /** It lets anybody in, whatever guards there are. */
  opens?: true;
}

/** A router or a command group: the call that made it, or the parameter that holds it. */
export type Router = string;

interface EntryFinding {
  is: 'entry';
  category: string;
  router: Router | null;
  method: string;
  path: string;
  handler: Handler | null;
  middleware: Handler[];
  responds?: true;
  /** Of a controller's route, to which an application's prefix and versioning apply: its class. */
  controller?: Router;
  /** The empty one stands for a route that has no version. */
  versions?: string[];
  /** The annotation of a base, as `file:line`: that which this route is inherited from, or its own, if only subclasses serve it. */
  inherited?: string;
  template?: string;
  /** The `file:line` in the project's own helper that registers it. */
  helper?: string;
}

export type MarkContent =
  | EntryFinding
  | {
      is: 'attach';
      child: Router;
      parent: Router | null;
      prefix: string;
      /** Flask's prefix at registration stands in for the blueprint's own. */
      replaces?: true;
      /** This call made the child, rather than mounting it. */
      own?: true;
    }
  | { is: 'use'; router: Router; path: string; middleware: Handler }
  | { is: 'autoload'; router: Router; folder: string; prefix: string }
  /** The first parameter of the function that a file exports as a whole. */
  | { is: 'plugin'; parameter: Router }
  | { is: 'outcome'; category: string; call: string; target: string; fails?: true }
  /** What comes before the paths of an application's controllers. With `versions`, it is the default version. */
  | { is: 'prefix'; text: string; versions?: true; except?: { path: string; method?: string }[] }
  /** One of the project's own rules, by its position, has found something in the file. */
  | { is: 'matched'; rule: number }
  | { is: 'emit'; channel: string; key: string; emitter: Router | null }
  | { is: 'listen'; channel: string; key: string; emitter: Router | null; handler: Handler | null }
  | { is: 'env'; name: string }
  | { is: 'question'; type: string; key: string }
  /** What a parameter holds, as [module, chain], which its own file cannot know. */
  | { is: 'bind'; parameter: string; value: [string, string] };

export type Mark = Spot & MarkContent;

export type MarkOf<Is extends Mark['is']> = Extract<Mark, { is: Is }>;

export function marksThat<Is extends Mark['is']>(marks: Mark[], is: Is): MarkOf<Is>[] {
  return marks.filter((mark): mark is MarkOf<Is> => mark.is === is);
}

export function entryFinding(
  category: string,
  path: string,
  handler: Handler | null,
  router: Router | null = null,
): EntryFinding {
  return { is: 'entry', category, router, method: '', path, handler, middleware: [] };
}

export function spotOf({ file, line, symbol }: Spot): Spot {
  return { file, line, symbol };
}
