import type { Glob } from '../../../platform/glob.ts';
import { asGlob, compileGlob } from '../../../platform/glob.ts';
import { cleanPath, folderOf } from '../../../platform/paths.ts';
import type { Check } from '../../../records/evidence.ts';
import type { CheckContext, Found } from '../model/check-type.ts';
import { filesInScope } from '../model/scope.ts';
import { withoutType } from '../model/spelling.ts';
import { bindingFinder, filledIn, hasVariables } from '../model/variables.ts';

export async function accompanied(context: CheckContext): Promise<Found> {
  const { view, clock } = context;
  const partnerOf = partnerFinder(context.check);
  const paths = await filesInScope(context);
  const partners = await clock.run(() =>
    paths.flatMap((path) => {
      clock.tick();
      const partner = partnerOf(path);
      return partner ? { path, ...partner } : [];
    }),
  );
  // `a.test.ts` is in the scope `$name.ts` too, and needs no test of its own.
  const companions = new Set(partners.map(({ shown }) => shown));
  const hits = await clock.run(() =>
    partners.flatMap(({ path, shown, glob }) => {
      clock.tick();
      if (companions.has(path) || view.filesBelow(glob.root).some(glob.matches)) return [];
      return { path, line: 0, what: '', violation: `has no ${shown}` };
    }),
  );
  const isItself = partners.length > 0 && partners.every(({ path, shown }) => path === shown);
  return {
    hits,
    gaps: isItself
      ? [{ path: '', fault: 'each file is its own companion, so nothing can fail it' }]
      : [],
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
