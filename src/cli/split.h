// Finds gyre's own options among the words of the command line and of NODE_OPTIONS.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "src/cli/command_line.h"

namespace gyre {

// cxxopts would look for options among the script's arguments too, so this finds where ours end.
// It gives each value a word of its own, which cxxopts takes whole, whatever is in it.
struct Split {
  std::vector<std::string> options;
  std::vector<std::string> exec_argv;
  std::vector<std::string> paths;  // Operands of `--conform` that come before `end`.
  bool is_conform = false;
  std::size_t end = 1;
  bool has_bare_print = false;
};

UsageResult<Split> SplitOptions(std::span<const std::string> argv);

// The options in NODE_OPTIONS, in the form of `Split::options`.
UsageResult<std::vector<std::string>> InheritedOptions();

}  // namespace gyre
