// The format of expected files; docs/conformance.md describes it.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/base/result.h"

namespace gyre {

inline constexpr std::string_view kTextExtension = ".out";
inline constexpr std::string_view kJsonExtension = ".outcomes.json";

// Follows `exit N` in a file that lists several results.
inline constexpr std::string_view kAllowedMark = " (allowed)";

struct Outcome {
  std::string out;
  int exit_code = 0;

  // Whether a run that gave `actual` meets this expectation. `exit N` on a line of its own also
  // suits output with no final newline.
  [[nodiscard]] bool Allows(const Outcome& actual) const;
  // As in an expected file.
  [[nodiscard]] std::string ToText() const;

  bool operator==(const Outcome&) const = default;
};

Failure FailExpectation(std::string message);

// The results that the text of an expected file allows: at least one.
Result<std::vector<Outcome>> ParseExpectation(std::string_view text);

}  // namespace gyre
