// Judges one run of a case.

#pragma once

#include <span>
#include <string>

#include "src/conform/expectation.h"
#include "src/rerun/child_pool.h"

namespace gyre {

bool Passes(const ChildResult& run, std::span<const Outcome> allowed);

// Indented lines for the report: how the run ended, a diff from the nearest allowed result, and
// the run's stderr.
std::string ExplainFailure(const ChildResult& run, std::span<const Outcome> allowed);

}  // namespace gyre
