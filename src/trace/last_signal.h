// Gives a trace time to finish when SIGINT or SIGTERM is about to end the process. Signals belong
// to the process, so this state does too.

#pragma once

#include <functional>

namespace gyre::trace {

// After the signal, calls `on_signal` on a thread of its own. If that has not ended the process two
// seconds later, say because nothing reads standard error, the signal does.
void CatchLastSignal(std::function<void()> on_signal);

// A script that listens for one of the signals replaces our handler, and when it stops, libuv
// leaves the default action. This puts ours back in that case.
void ReclaimSignals();

// The signal that has come, or zero.
int LastSignal();

// Ends the process as the signal would have.
[[noreturn]] void YieldToLastSignal();

}  // namespace gyre::trace
