// The outside suites that `--suite` can name.

#include <array>

#include "src/conform/node_suite.h"
#include "src/conform/suite.h"
#include "src/conform/test262_suite.h"
#include "src/conform/wpt_suite.h"

namespace gyre {

std::span<const SuiteKind> AllSuiteKinds() {
  static constexpr auto kKinds = std::to_array<SuiteKind>({
      {.name = "node", .open = OpenNodeSuite},
      {.name = "test262", .open = OpenTest262Suite},
      {.name = "wpt", .open = OpenWptSuite},
  });
  return kKinds;
}

}  // namespace gyre
