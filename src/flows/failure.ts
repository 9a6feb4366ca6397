const FAILURE =
  /error|fail|abort|panic|denied|forbidden|unauthori[sz]ed|bad_?request|not_?(found|allowed|acceptable|satisfiable)|unprocessable|conflict|too_?many|unavailable/i;

/** Whether the name of a function or a status says that a request has failed. */
export function namesFailure(name: string): boolean {
  return FAILURE.test(name);
}
