#include "src/conform/diff.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "src/base/text.h"

namespace gyre {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::size_t kContext = 3;
// Aligning takes quadratic time, so it looks no further than this past the first difference.
constexpr std::size_t kMaxAligned = 1000;

struct Edit {
  char sign;
  std::string_view line;
};

// Keeps a longest common subsequence of the lines.
void Align(Lines from, Lines to, std::vector<Edit>& edits) {
  std::vector common(from.size() + 1, std::vector<std::uint16_t>(to.size() + 1));
  for (std::size_t i = from.size(); i-- > 0;) {
    for (std::size_t j = to.size(); j-- > 0;) {
      common[i][j] = from[i] == to[j] ? common[i + 1][j + 1] + 1
                                      : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (std::size_t i = 0, j = 0; i < from.size() || j < to.size();) {
    if (i < from.size() && j < to.size() && from[i] == to[j]) {
      edits.push_back({.sign = ' ', .line = from[i++]});
      ++j;
    } else if (j == to.size() || (i < from.size() && common[i + 1][j] >= common[i][j + 1])) {
      edits.push_back({.sign = '-', .line = from[i++]});
    } else {
      edits.push_back({.sign = '+', .line = to[j++]});
    }
  }
}

std::vector<Edit> FindEdits(Lines from, Lines to) {
  const std::size_t same = std::ranges::mismatch(from, to).in1 - from.begin();
  std::vector<Edit> edits;
  // One more than is shown, so that the gap is marked.
  for (const auto line : from.first(same).last(std::min(same, kContext + 1))) {
    edits.push_back({.sign = ' ', .line = line});
  }
  const auto rest = [&](Lines all) {
    return all.subspan(same, std::min(all.size() - same, kMaxAligned));
  };
  Align(rest(from), rest(to), edits);
  return edits;
}

}  // namespace

std::vector<std::string> DiffLines(std::string_view expected, std::string_view actual) {
  const std::vector<Edit> edits = FindEdits(SplitLines(expected), SplitLines(actual));
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const auto near = std::span(edits)
                          .first(std::min(edits.size(), i + kContext + 1))
                          .subspan(i - std::min(i, kContext));
    if (std::ranges::any_of(near, [](const Edit& edit) { return edit.sign != ' '; })) {
      lines.push_back(edits[i].sign + (" " + std::string(edits[i].line)));
    } else if (lines.empty() || lines.back() != "...") {
      lines.emplace_back("...");
    }
  }
  return lines;
}

}  // namespace gyre
