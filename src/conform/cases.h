// Finds scripts, and the expected files beside them.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "src/base/result.h"
#include "src/loop/task.h"

namespace gyre {

// One script in one ordering.
struct Case {
  std::string script;
  Ordering ordering = Ordering::kPhase;
  std::string expected_file;

  bool operator==(const Case&) const = default;
};

// The cases of these scripts and folders, sorted by name within a folder. In a folder, a script
// with no expected file is a fixture; named in `paths`, it is an error.
Result<std::vector<Case>> FindCases(std::span<const std::string> paths,
                                    std::span<const Ordering> orderings);

}  // namespace gyre
