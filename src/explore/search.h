#pragma once

#include <chrono>
#include <functional>

#include "src/explore/findings.h"
#include "src/explore/schedule.h"
#include "src/rerun/child_pool.h"

namespace gyre {

struct SearchBudget {
  int runs = 20'000;
  std::chrono::seconds time{60};
  int jobs = 1;
  ChildLimits limits = {.timeout = std::chrono::seconds(5), .max_output = std::size_t{8} << 20U};
};

// Runs the script in a forked child: by the schedule, or at random if there is a seed.
using RunInChild =
    std::function<void(const Schedule&, std::optional<std::uint64_t> sample_seed, int log_fd)>;

// Tries every branch, those with the fewest deviations first. If there are too many, it gives the
// last quarter of the budget to random runs. Shows its progress on a terminal.
Findings Search(const Schedule& settings, const SearchBudget& budget, const RunInChild& run);

}  // namespace gyre
