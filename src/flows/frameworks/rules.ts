import { remember, unique } from '../../platform/collections.ts';
import type { RULE_ROLES, RULE_WAYS } from '../../records/config.ts';

/** Code that means something, matched on what was imported and never on a variable's name. */
export interface Rule {
  role:
    | (typeof RULE_ROLES)[number]
    | 'subcommand'
    | 'reflect'
    | 'files'
    | 'prefix'
    | 'versions'
    | 'modules'
    | 'area'
    | 'resource'
    | 'action';
  /** How it is found. The default is by a call. `base` is an interface that a class implements. */
  by?: (typeof RULE_WAYS)[number] | 'base';
  /**
   * Alternatives are separated by `|`, and `*` is any. A global, such as `fetch`, is its own module.
   * In Java and C#, so is the simple name of a type. For files, it is a dependency in package.json.
   */
  module: string;
  /** The function, method or annotation, or what a file exports. `delete*` is any name that starts so. */
  call: string;
  /** The way from the import to the call must contain one of these. For a file, it is a directive. */
  on?: string;
  /** It must contain none of these. For an annotation, its class must have none of these. */
  unless?: string;
  /** That way must end with one of these, right before the call's name. */
  after?: string;
  category?: string;
  /** The files that are routes, and the folder among them that paths start from. */
  files?: string;
  root?: string;
  /** What a handler's or plugin's parameters are, where the source does not say. */
  gives?: string[];
  /** Of a route by annotation: from what a subclass has it. `methods` means only with the method itself, so not in an override. */
  inherits?: 'all' | 'classes' | 'methods';
  /** Of a guard: it lifts all the others. */
  opens?: true;
  /** The handler's return value is the response. */
  responds?: true;
  /** It only counts with SQL that writes, a file mode that does, or a response to write to. */
  needs?: 'sql' | 'mode' | 'writer';
}

/** All that Recon knows of one framework or library. */
export interface Framework {
  name: string;
  /** What `orient` calls each of its packages → that package in a manifest. A final `*` stands for any ending. */
  packages?: Record<string, string>;
  /** Its packages count even if they are needed only for the build. */
  isBuildTool?: true;
  /** It routes or writes, and Recon has no rules for it. */
  untraced?: true;
  rules?: Rule[];
  /** Types and wrappers that say what a function's parameters are: its name, their module, and them. */
  typedFunctions?: [name: RegExp, module: string, gives: string[]][];
}

export const VERBS = 'get|post|put|patch|delete|head|options';

export function outcome(
  category: string,
  module: string,
  call: string,
  more: Partial<Rule> = {},
): Rule {
  return { role: 'outcome', category, module, call, ...more };
}

export function annotation(role: Rule['role'], call: string, more: Partial<Rule> = {}): Rule {
  return { role, by: 'annotation', module: '*', call, ...more };
}

/** The rules of one language. Callees are given as `<module><way there>`, such as `express.Router().get`. */
export class Rules {
  readonly typedFunctions: NonNullable<Framework['typedFunctions']>;
  readonly forFiles: Rule[];
  readonly hasBases: boolean;
  readonly #starts: string[];
  readonly #byName = new Map<string, Rule[]>();
  readonly #followed: string[];
  readonly #isFollowed = new Map<string, boolean>();

  constructor(frameworks: Framework[]) {
    const rules = frameworks.flatMap((framework) => framework.rules ?? []);
    this.typedFunctions = frameworks.flatMap(({ typedFunctions = [] }) => typedFunctions);
    this.forFiles = rules.filter(({ by }) => by === 'file');
    this.hasBases = rules.some(({ by }) => by === 'base');
    for (const rule of rules.filter(({ by }) => by !== 'file')) {
      for (const name of rule.call.split('|')) remember(this.#byName, name, () => []).push(rule);
    }
    this.#starts = [...this.#byName.keys()]
      .filter((name) => name.endsWith('*'))
      .map((name) => name.slice(0, -1));
    this.#followed = rules
      .filter(
        ({ role, category }) => /^(route|subcommand|emit)$/.test(role) || category === 'db_write',
      )
      .flatMap(({ module }) => module.split('|'));
  }

  for(callee: string): Rule[] {
    const name = lastName(callee);
    let all = this.#byName.get(name) ?? [];
    for (const start of this.#starts)
      if (name.startsWith(start)) all = unique([...all, ...(this.#byName.get(`${start}*`) ?? [])]);
    return all.filter((rule) => matches(rule, callee));
  }

  /** Whether a module's values are worth following into the functions that they are passed to. */
  follows(module: string): boolean {
    return remember(this.#isFollowed, module, () =>
      this.#followed.some((name) => name !== '*' && isFrom(module, name)),
    );
  }
}

function matches({ module, by, on = '', after = '', unless }: Rule, callee: string): boolean {
  const dot = callee.lastIndexOf('.');
  const receiver = dot < 0 ? callee : callee.slice(0, dot);
  return (
    module.split('|').some((name) => name === '*' || isFrom(callee, name)) &&
    on.split('|').some((part) => callee.includes(part)) &&
    !(by !== 'annotation' && unless?.split('|').some((part) => callee.includes(part))) &&
    after.split('|').some((end) => receiver.endsWith(end))
  );
}

/** A type that a wildcard imports has no package before it, so its name alone must do. */
function isFrom(callee: string, module: string): boolean {
  const from = /^[A-Z]/.test(module) ? callee.replace(/^([a-z]\w*\.)+/, '') : callee;
  return from.startsWith(module) && /^$|^[./(]/.test(from.slice(module.length));
}

export function lastName(callee: string): string {
  const name = callee.slice(callee.lastIndexOf('.') + 1);
  return name.endsWith('()') ? name.slice(0, -2) : name;
}
