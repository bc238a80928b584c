// `--update` for scripts: writes expected files.

#pragma once

#include <string>
#include <unordered_map>

#include "src/conform/runner.h"

namespace gyre {

class ExpectationUpdater {
 public:
  // Makes what the runs gave the expected result of the case. A script that had no file for one
  // ordering, and gives the same in both, ends up with one file.
  Result<void> Update(const Case& test, const Runs& runs);

 private:
  struct Written {
    Case test;
    std::string text;
    bool had_own_file = false;
  };

  std::unordered_map<std::string, Written> written_;  // The latest, by the name of the shared file.
};

}  // namespace gyre
