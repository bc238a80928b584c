// `gyre --conform`: runs scripts against the expected files beside them.

#pragma once

#include <string>
#include <vector>

#include "src/launch/launch.h"
#include "src/rerun/child_pool.h"

namespace gyre {

struct ConformPlan {
  std::vector<std::string> paths;
  std::vector<Ordering> orderings{Ordering::kPhase, Ordering::kNode};
  Launch launch;  // What each case starts from.
  ChildLimits limits;
  int jobs = 1;
  int repeat = 1;
};

// Prints the report and returns the exit code. V8 must not have been started.
int RunConformance(const ConformPlan& plan);

}  // namespace gyre
