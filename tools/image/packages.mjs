// The npm packages that the build uses, from where tools/build installed them.

import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

export const VENDOR_FOLDER = fileURLToPath(
  new URL('../../third_party/installed/npm/vendor/', import.meta.url),
);
export const requireVendor = createRequire(VENDOR_FOLDER);
