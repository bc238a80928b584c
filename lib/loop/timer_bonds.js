// In the `phase` ordering, timers of equal delay armed less than 1 ms apart in one crossing fall due
// together (test_equal_timers_fall_due_together). Deadlines are whole milliseconds, so such a pair can
// have two. A bond between the two says that a timers phase must not stop between them. It holds
// the phase's clock back and moves no deadline, so no timer fires early or out of order.

/** A loop that arms timers for a long time bonds them all. The first do not wait longer for it. */
const LONGEST_HOLD_MS = 25;

/** @typedef {{ timers: number }} Bond It holds while any timer that made it is pending. */

const FEWEST_TO_SWEEP = 8192;

/** @type {Map<number, Bond>} What joins each deadline to the one before it. */
const bonds = new Map();
let sweepAt = FEWEST_TO_SWEEP;

/** @param {number} deadline The later of the two. */
export function joinBond(deadline) {
  let bond = bonds.get(deadline);
  if (bond === undefined) {
    if (bonds.size >= sweepAt) sweep();
    bond = { timers: 0 };
    bonds.set(deadline, bond);
  }
  bond.timers++;
  return bond;
}

function sweep() {
  for (const [deadline, { timers }] of bonds) if (timers === 0) bonds.delete(deadline);
  sweepAt = Math.max(2 * bonds.size, FEWEST_TO_SWEEP);
}

/** @param {number} deadline */
const isBonded = (deadline) => (bonds.get(deadline)?.timers ?? 0) > 0;

/**
 * The last deadline that a timers phase at `now` may run.
 * @param {number} now
 */
export function lastRunnableDeadline(now) {
  if (!isBonded(now + 1)) return now;
  let first = now;
  let last = now + 1;
  while (last - first <= LONGEST_HOLD_MS && isBonded(last + 1)) last++;
  while (last - first <= LONGEST_HOLD_MS && isBonded(first)) first--;
  return last - first > LONGEST_HOLD_MS ? now : first - 1;
}
