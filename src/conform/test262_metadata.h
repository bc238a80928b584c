// The front matter of a file of test262.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gyre {

struct Test262Metadata {
  std::vector<std::string> flags;
  std::vector<std::string> features;
  std::vector<std::string> includes;
  // Both are empty unless the test must throw.
  std::string negative_phase;
  std::string negative_type;

  [[nodiscard]] bool HasFlag(std::string_view flag) const;
};

// Reads the part of YAML that the suite uses for these keys. A file with no front matter has none.
Test262Metadata ParseTest262Metadata(std::string_view source);

}  // namespace gyre
