// A case whose verdict has subtests is reported as one case for each.

#pragma once

#include <span>
#include <vector>

#include "src/conform/runner.h"

namespace gyre {

struct SubtestResult {
  Case test;
  std::vector<Runs> runs;  // One for each runtime.
};

// The subtests of all runtimes, matched by name, and then the case as a whole if it went wrong
// outside them. Empty if there is no subtest.
std::vector<SubtestResult> SplitIntoSubtests(const Case& test, std::span<const Runs> all);

}  // namespace gyre
