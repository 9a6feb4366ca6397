import { type External, instanceOf, type Value } from '../model/value.ts';

/** What Django gives for a project's own models, which no source in the repository states. */

const FROM_MANAGER = /\.objects(\.[\w().]+)?\.(a?get|a?create|a?first|a?last|latest|earliest)$/;
const QUERY =
  /\.objects(\b.*\.(all|filter|exclude|order_by|select_\w+|prefetch_related|annotate|distinct|only|defer|iterator|using)\(\))?$/;
const OF_ARGUMENT =
  /^django\.(shortcuts\.get_object_or_404|db\.models\.(ForeignKey|OneToOneField))$/;

function rowOf({ module, owner }: External): Value {
  return owner && module.startsWith('django') ? instanceOf(owner) : undefined;
}

/** The model that a call returns, or a field holds. `first` gives the call's first argument. */
export function modelGivenBy(callee: External, first: () => Value): Value {
  if (!callee.module.startsWith('django')) return undefined;
  if (FROM_MANAGER.test(callee.chain)) return rowOf(callee);
  const model = OF_ARGUMENT.test(callee.module + callee.chain) ? first() : undefined;
  if (model?.is === 'external') return rowOf(model);
  return model?.is === 'symbol' && model.symbol.shape.kind === 'class'
    ? instanceOf(model.symbol)
    : undefined;
}

/** The model that a loop over a query gets. */
export function modelYieldedBy(query: External): Value {
  return QUERY.test(query.chain) ? rowOf(query) : undefined;
}

/** A variable that is given a query, and then narrower ones, is a query of that model throughout. */
export function narrowedQuery([first, ...others]: Value[]): Value {
  const isNarrowed =
    first?.is === 'external' &&
    modelYieldedBy(first) &&
    others.every((other) => !other || (other.is === 'external' && other.owner === first.owner));
  return isNarrowed ? first : undefined;
}
