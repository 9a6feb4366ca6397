import type { Lookup } from '../model/evaluator.ts';
import { SCOPED } from '../scoped/lookup.ts';
import { calleeOfNominal, evaluateNominal, overrideOfNominal, targetOfNominal } from './calls.ts';
import {
  functionOfNominal,
  itemOfNominal,
  lineageNominal,
  memberAtNominal,
  memberNominal,
} from './members.ts';
import { basesNominal } from './type-names.ts';

/** Names are found through classes and namespaces, and a call chooses among overloads. */
export const NOMINAL: Lookup = {
  ...SCOPED,
  evaluate: evaluateNominal,
  member: memberNominal,
  memberAt: memberAtNominal,
  lineage: lineageNominal,
  bases: basesNominal,
  itemOf: itemOfNominal,
  functionOf: functionOfNominal,
  targetOf: targetOfNominal,
  calleeOf: calleeOfNominal,
  overrideOf: overrideOfNominal,
};
