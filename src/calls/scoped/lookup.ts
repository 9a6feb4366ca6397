import type { Lookup } from '../model/evaluator.ts';
import {
  calleeOf,
  evaluateScoped,
  functionOf,
  overrideOf,
  resultOf,
  targetOf,
} from './expressions.ts';
import { basesOf, itemOf, lineageOf, memberOf } from './members.ts';
import { memberAt } from './scopes.ts';

/** Names are found in scopes and in the modules that a file imports. */
export const SCOPED: Lookup = {
  evaluate: evaluateScoped,
  member: memberOf,
  memberAt,
  lineage: lineageOf,
  bases: basesOf,
  itemOf,
  functionOf,
  targetOf,
  calleeOf,
  overrideOf,
  resultOf,
};
