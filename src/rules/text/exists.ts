import { splitRef } from '../../records/refs.ts';
import type { CheckContext, CheckResult } from '../model/check-type.ts';
import { result } from '../model/results.ts';

export function exists({ view, subject }: CheckContext): CheckResult {
  const { state, note, candidates, target: ref = '' } = subject ?? {};
  const { type, target } = splitRef(ref);
  const isFolder = type === 'file' && target !== '' && view.hasFolder(target);
  if (state === 'resolved' || state === 'moved' || isFolder) return result('passed');
  if (state === 'unchecked') return result('unchecked', note);
  if (state === 'ambiguous')
    return result('failed', `${target} may be ${candidates?.slice(0, 5).join(' or ')}`);
  return result('failed', `${target} does not exist`);
}
