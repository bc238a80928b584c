#pragma once

#include <string>

#include "src/explore/schedule.h"
#include "src/explore/search.h"
#include "src/launch/launch.h"

namespace gyre {

struct ExplorePlan {
  Launch launch;
  Schedule settings;  // Without deviations.
  SearchBudget budget;
  bool allows_effects = false;
  bool prints_json = false;
};

// Prints the report, and returns the exit code.
int Explore(const ExplorePlan& plan);

}  // namespace gyre
