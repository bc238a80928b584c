#pragma once

#include "src/cli/command_line.h"
#include "src/conform/conform.h"

namespace gyre {

// Reads `gyre --conform [options] PATH...`.
UsageResult<ConformPlan> ToConformPlan(const CommandLine& line);

}  // namespace gyre
