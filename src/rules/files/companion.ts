import { groupBy, lazy } from '../../platform/collections.ts';
import type { Glob } from '../../platform/glob.ts';
import { asGlob, compileGlob, hasWildcard } from '../../platform/glob.ts';
import { baseName, cleanPath, folderOf } from '../../platform/paths.ts';
import type { Check } from '../../records/evidence.ts';
import type { TreeView } from '../../snapshot/tree/tree-view.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope, unfocused } from '../model/scope.ts';
import { withoutType } from '../model/spelling.ts';
import { bindingFinder, filledIn, hasVariables } from '../model/variables.ts';

export function accompanied(context: CheckContext): Found {
  const { view } = context;
  const partnerOf = partnerFinder(context.check);
  const partners = filesInScope(unfocused(context)).flatMap((path) => {
    view.facts.budget.spend();
    const partner = partnerOf(path);
    return partner ? { path, ...partner } : [];
  });
  // `a.test.ts` is in the scope `$name.ts` too, and needs no test of its own.
  const companions = new Set(partners.map(({ shown }) => shown));
  const exists = existenceIn(view);
  const hits = partners.flatMap(({ path, ...partner }) =>
    companions.has(path) || exists(partner)
      ? []
      : { path, line: 0, what: '', violation: `has no ${partner.shown}` },
  );
  const isItself = partners.length > 0 && partners.every(({ path, shown }) => path === shown);
  return {
    hits,
    gaps: isItself
      ? [{ path: '', fault: 'each file is its own companion, so nothing can fail it' }]
      : [],
  };
}

/** Tells whether a tree has a partner. It looks the name up where that has no wildcard, so the cost stays linear. */
export function existenceIn(view: TreeView): (partner: { shown: string; glob: Glob }) => boolean {
  const byName = lazy(() => {
    const all = view
      .filesBelow('.')
      .flatMap((path) => path.split('/').map((name) => [name, path] as const));
    return groupBy(all, ([name]) => name);
  });
  return ({ shown, glob }) => {
    view.facts.budget.spend();
    const name = baseName(shown);
    const isLookedUp = hasWildcard(shown) && !hasWildcard(name) && !name.includes('}');
    return (
      isLookedUp ? (byName().get(name) ?? []).map(([, path]) => path) : view.filesBelow(glob.root)
    ).some(glob.matches);
  };
}

/** What a rule's `path` means for one file of its scope. A bare name lies beside that file. */
export function partnerFinder(
  check: Check,
): (path: string) => { shown: string; glob: Glob } | undefined {
  const bindingOf = bindingFinder(check);
  const written = withoutType(String(check.path));
  const isBeside = !written.includes('/') && (check.type === 'companion' || written.includes('$'));
  return (path) => {
    const binding = bindingOf(path);
    if (!binding) return undefined;
    const passed = binding.get('**');
    const spelled = (spell: (name: string) => string) => {
      const whole =
        passed === undefined || !hasVariables(check)
          ? written
          : written.replace('**/', () => `${spell(passed)}/`);
      return (
        cleanPath(`${isBeside ? spell(folderOf(path)) : '.'}/${filledIn(whole, binding, spell)}`) ??
        '..'
      );
    };
    return { shown: spelled(String), glob: compileGlob(`./${spelled(asGlob)}`) };
  };
}
