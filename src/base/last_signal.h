// Gives a trace or a profile time to finish when SIGINT or SIGTERM is about to end the process.
// Signals belong to the process, so this state does too.

#pragma once

#include <functional>

namespace gyre {

// After the signal, calls `on_signal` on a thread of its own. If that has not ended the process two
// seconds later, say because nothing reads standard error, the signal does.
void CatchLastSignal(std::function<void()> on_signal);

// Has `save` called, on any thread and perhaps more than once, before the process ends by other
// means than exiting. It comes after any `CatchLastSignal`.
void SetRescue(void (*save)());
// For whatever is about to end the process so.
void Rescue();
// Does so if this signal, which the process is about to send to itself, will end it.
void RescueFromOwnSignal(int number);

// A script that listens for one of the signals replaces our handler, and when it stops, libuv
// leaves the default action. This puts ours back in that case.
void ReclaimSignals();

// The signal that has come, or zero.
int LastSignal();

// Ends the process as the signal would have.
[[noreturn]] void YieldToLastSignal();

}  // namespace gyre
