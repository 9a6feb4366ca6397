import { remember } from '../../../platform/collections.ts';
import type { RULE_ROLES } from '../../../records/config.ts';

/** A call that means something, matched on what was imported and never on a variable's name. */
export interface Rule {
  role: (typeof RULE_ROLES)[number] | 'subcommand' | 'reflect' | 'files';
  /** Alternatives are separated by `|`. A global, such as `fetch`, is its own module. */
  module: string;
  call: string;
  /** The way from the import to the call must contain one of these. */
  on?: string;
  /** It must not contain this. */
  unless?: string;
  /** That way must end with one of these, right before the call's name. */
  after?: string;
  category?: string;
  /** What a handler's or plugin's parameters are, where the source does not say. */
  gives?: string[];
  /** The handler's return value is the response. */
  responds?: true;
  /** It only counts with SQL that writes, a file mode that does, or a response to write to. */
  needs?: 'sql' | 'mode' | 'writer';
}

/** Callees are given as `<module><way there>`, such as `express.Router().get`. */
export class Rules {
  readonly #byCall = new Map<string, Rule[]>();
  readonly #followed: string[];
  readonly #isFollowed = new Map<string, boolean>();

  constructor(rules: Rule[]) {
    for (const rule of rules) {
      for (const name of rule.call.split('|')) remember(this.#byCall, name, () => []).push(rule);
    }
    this.#followed = rules
      .filter(
        ({ role, category }) => /^(route|subcommand|emit)$/.test(role) || category === 'db_write',
      )
      .flatMap(({ module }) => module.split('|'));
  }

  for(callee: string): Rule[] {
    return this.#byCall.get(lastName(callee))?.filter((rule) => matches(rule, callee)) ?? [];
  }

  /** Whether a module's values are worth following into the functions that they are passed to. */
  follows(module: string): boolean {
    return remember(this.#isFollowed, module, () =>
      this.#followed.some((name) => isFrom(module, name)),
    );
  }
}

function matches({ module, on = '', after = '', unless }: Rule, callee: string): boolean {
  const dot = callee.lastIndexOf('.');
  const receiver = dot < 0 ? callee : callee.slice(0, dot);
  return (
    module.split('|').some((name) => isFrom(callee, name)) &&
    on.split('|').some((part) => callee.includes(part)) &&
    !(unless && callee.includes(unless)) &&
    after.split('|').some((end) => receiver.endsWith(end))
  );
}

function isFrom(callee: string, module: string): boolean {
  return callee.startsWith(module) && /^$|^[./(]/.test(callee.slice(module.length));
}

export function lastName(callee: string): string {
  const name = callee.slice(callee.lastIndexOf('.') + 1);
  return name.endsWith('()') ? name.slice(0, -2) : name;
}
