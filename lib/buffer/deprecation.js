// The warning for `new Buffer()`.

import { getOption } from 'gyre:boot/launch';
import { isCalledFromPackage } from 'gyre:internal/caller';
import { emitWarning } from 'gyre:process/warnings';

let hasWarned = false;

export function warnOfConstructor() {
  if (hasWarned || (!getOption('pending-deprecation') && isCalledFromPackage())) return;
  hasWarned = true;
  emitWarning(
    'Buffer() is deprecated due to security and usability issues. Please use the ' +
      'Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
    'DeprecationWarning',
    'DEP0005',
  );
}
