// Says what keeps the loop alive.

#pragma once

#include <string>

#include "src/trace/backlog.h"

namespace gyre::trace {

// A few names and a count of the rest, on one line. Empty if nothing holds the loop.
std::string SummarizeHolders(const Backlog& backlog);

// The report of --why-alive. `running` is the callback that is under way and `running_at` where the
// script has got to; each may be null.
std::string ReportHolders(const Backlog& backlog, const Entry* running, const Site* running_at);

}  // namespace gyre::trace
