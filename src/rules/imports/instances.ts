import { uniqueBy } from '../../platform/collections.ts';
import { asGlob, compileGlob } from '../../platform/glob.ts';
import type { Check } from '../../records/evidence.ts';
import { textsAt } from '../../records/fields.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope, isCode, unfocused } from '../model/scope.ts';
import { bindingFinder, filledIn, hasVariables } from '../model/variables.ts';

/** Runs a rule on imports once for each value of its variables, as if each were written out. */
export async function forEachInstance(
  context: CheckContext,
  run: (context: CheckContext) => Promise<Found>,
): Promise<Found> {
  const { check, view } = context;
  const scope = textsAt(check, 'scope');
  // The first two formats had no variables, so a name that really has a `$` stays that name.
  const isLiteral = (glob: string) =>
    view
      .filesBelow(compileGlob(glob).root)
      .some((path) => path.includes('$') && compileGlob(glob).matches(path));
  if (!hasVariables(check)) return run(context);
  if (check.type === 'no_import' && scope.some(isLiteral))
    return run({
      ...context,
      check: withValues(check, (text) => text.replaceAll('$', '[$]'), ['scope']),
    });
  const bindingOf = bindingFinder(check);
  const bindings = filesInScope(unfocused(context), isCode).flatMap(
    (path) => bindingOf(path) ?? [],
  );
  for (const binding of bindings) binding.delete('**');
  const all: Found[] = [];
  for (const binding of uniqueBy(bindings, (one) => JSON.stringify([...one]))) {
    const own = withValues(
      withValues(
        check,
        (text) => filledIn(text, binding, (name) => asGlob(name).replaceAll('$', '[$]')),
        ['scope'],
      ),
      (text) => filledIn(text, binding),
      ['path', 'allow'],
    );
    // One value may well lack what another glob of the scope is about.
    all.push(await run({ ...context, check: own, emptyParts: [] }));
  }
  return {
    hits: all.flatMap(({ hits }) => hits),
    gaps: all.flatMap(({ gaps }) => gaps),
  };
}

function withValues(check: Check, change: (text: string) => string, keys: string[]): Check {
  const given = keys.filter((key) => check[key] !== undefined);
  return {
    ...check,
    ...Object.fromEntries(given.map((key) => [key, textsAt(check, key).map(change)])),
  };
}
