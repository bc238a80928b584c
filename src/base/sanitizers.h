#pragma once

namespace gyre {

// For the way out through `_exit`, which skips LeakSanitizer's own check. With AddressSanitizer and
// GYRE_CHECK_LEAKS=1, a leak is reported and ends the process. Otherwise this does nothing.
void CheckForLeaks();

}  // namespace gyre
