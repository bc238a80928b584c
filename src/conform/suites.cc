// The outside suites that `--suite` can name.

#include <array>

#include "src/conform/node_suite.h"
#include "src/conform/suite.h"

namespace gyre {

std::span<const SuiteKind> AllSuiteKinds() {
  static constexpr auto kKinds = std::to_array<SuiteKind>({
      {.name = "node", .open = OpenNodeSuite},
  });
  return kKinds;
}

}  // namespace gyre
