// Judges one run of a case.

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "src/conform/expectation.h"
#include "src/conform/suite.h"
#include "src/rerun/child_pool.h"

namespace gyre {

// A signal counts as it does in a shell. A run that was cut short has no outcome.
std::optional<Outcome> OutcomeOf(const ChildResult& run);

// Spells out control characters, which would hide a difference or command the terminal.
std::string Visible(std::string_view line);

// What follows `start` on the first line that begins with it.
std::optional<std::string_view> FindLine(std::string_view text, std::string_view start);

// A failure that shows how the run ended and what it printed.
Verdict FailedRun(const ChildResult& run);

bool Passes(const ChildResult& run, std::span<const Outcome> allowed);

// Indented lines for the report: how the run ended, a diff from the nearest allowed result, and
// the run's stderr.
std::string ExplainFailure(const ChildResult& run, std::span<const Outcome> allowed);

}  // namespace gyre
