#include "src/conform/selection.h"

#include <regex.h>

#include <algorithm>
#include <list>
#include <utility>

namespace gyre {
namespace {

class Filter {
 public:
  explicit Filter(std::string text)
      : text_(std::move(text)),
        is_pattern_(regcomp(&pattern_, text_.c_str(), REG_EXTENDED | REG_NOSUB) == 0) {}
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter() {
    if (is_pattern_) regfree(&pattern_);
  }

  [[nodiscard]] bool Matches(const Case& test) const {
    return test.name.contains(text_) || test.Label() == text_ ||
           (is_pattern_ && regexec(&pattern_, test.name.c_str(), 0, nullptr, 0) == 0);
  }

 private:
  std::string text_;
  regex_t pattern_{};
  bool is_pattern_;
};

}  // namespace

void KeepMatches(std::vector<Case>& cases, std::span<const std::string> filters) {
  if (filters.empty()) return;
  const std::list<Filter> compiled(filters.begin(), filters.end());
  std::erase_if(cases, [&](const Case& test) {
    return std::ranges::none_of(compiled, [&](const Filter& one) { return one.Matches(test); });
  });
}

void KeepShard(std::vector<Case>& cases, Shard shard) {
  std::vector<Case> kept;
  int turn = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || cases[i].name != cases[i - 1].name) turn = (turn % shard.count) + 1;
    if (turn == shard.index) kept.push_back(cases[i]);
  }
  cases = std::move(kept);
}

}  // namespace gyre
