// The runs of a script form a tree, which forks at each decision: a pick, or a comparison of times.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "src/explore/run_log.h"
#include "src/explore/seen_states.h"

namespace gyre {

// A run to try: it repeats some decisions of another, and then makes one differently.
struct Branch {
  std::map<std::uint32_t, std::uint32_t> deviations = {};
  std::uint32_t decisions = 0;  // How many are meant to be as `decisions_hash` says.
  std::uint64_t decisions_hash = 0;
};

// The branches that leave a run's path after the decisions that were planned for it, and before it
// reaches a state already seen. Nothing if the run did not make those, as when the script acts on
// something that no schedule controls.
std::optional<std::vector<Branch>> BranchesOf(std::span<const LoggedStep> steps, const Branch& plan,
                                              SeenStates& seen);

}  // namespace gyre
