#include "src/conform/subtests.h"

#include <map>
#include <string>
#include <utility>

namespace gyre {
namespace {

// `whole` with another verdict. The time stays with the case.
Runs WithVerdict(const Runs& whole, Verdict::Kind kind, std::string reason) {
  Runs runs;
  runs.verdict = {.kind = kind, .reason = std::move(reason)};
  runs.count = whole.count;
  runs.failures = kind == Verdict::Kind::kFailed ? std::max(whole.failures, 1) : 0;
  runs.was_cut_short = true;
  return runs;
}

}  // namespace

std::vector<SubtestResult> SplitIntoSubtests(const Case& test, std::span<const Runs> all) {
  std::vector<Runs> absent;
  absent.reserve(all.size());
  for (const Runs& runs : all) {
    absent.push_back(runs.verdict.kind == Verdict::Kind::kFailed
                         ? WithVerdict(runs, Verdict::Kind::kFailed, runs.verdict.reason)
                         : WithVerdict(runs, Verdict::Kind::kSkipped, "no such subtest"));
  }

  std::vector<SubtestResult> results;
  std::map<std::string, std::size_t> places;
  for (std::size_t runtime = 0; runtime < all.size(); ++runtime) {
    std::map<std::string, int> uses;
    for (const Verdict::Subtest& subtest : all[runtime].verdict.subtests) {
      const int use = ++uses[subtest.name];
      const std::string name = subtest.name + (use > 1 ? " (" + std::to_string(use) + ")" : "");
      const auto [place, is_new] = places.emplace(name, results.size());
      if (is_new) results.push_back({{test.name, test.variant, name}, absent});
      results[place->second].runs[runtime] =
          WithVerdict(all[runtime], subtest.kind, subtest.reason);
    }
  }

  if (!results.empty() && all.front().verdict.kind == Verdict::Kind::kFailed) {
    results.push_back({test, {all.begin(), all.end()}});
  }
  return results;
}

}  // namespace gyre
