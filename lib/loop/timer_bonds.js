// In the `phase` ordering, timers of equal delay armed less than 1 ms apart in one crossing fall due
// together (test_equal_timers_fall_due_together). Deadlines are whole milliseconds, so such a pair can
// have two. A bond between the two says that a timers phase must not stop between them. It holds
// the phase's clock back and moves no deadline, so no timer fires early or out of order.

/** A loop that arms timers for a long time bonds them all. The first do not wait longer for it. */
const LONGEST_HOLD_MS = 25;

/** @type {Map<number, number>} How many bonds join each deadline to the one before it. */
const bonds = new Map();

/** @param {number} deadline The later of the two. */
export function addBond(deadline) {
  bonds.set(deadline, (bonds.get(deadline) ?? 0) + 1);
}

/** @param {number} deadline */
export function removeBond(deadline) {
  const remaining = (bonds.get(deadline) ?? 0) - 1;
  if (remaining > 0) bonds.set(deadline, remaining);
  else bonds.delete(deadline);
}

/**
 * The last deadline that a timers phase at `now` may run.
 * @param {number} now
 */
export function lastRunnableDeadline(now) {
  if (bonds.size === 0) return now;
  for (let wait = 1; bonds.has(now + wait); wait++) {
    if (wait > LONGEST_HOLD_MS) return now;
  }
  let deadline = now;
  while (bonds.has(deadline + 1)) deadline--;
  return deadline;
}
