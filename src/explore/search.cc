#include "src/explore/search.h"

#include <unistd.h>

#include <map>
#include <string>
#include <utility>

#include "src/base/file.h"
#include "src/explore/branching.h"

namespace gyre {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kSystematicShare = 0.75;
constexpr std::uint64_t kSlowRuns = 8;
constexpr std::size_t kMostOutputKept = std::size_t{256} << 20U;
constexpr auto kProgressInterval = std::chrono::milliseconds(100);

class Searcher {
 public:
  Searcher(const Schedule& settings, const SearchBudget& budget, const RunInChild& run)
      : settings_(settings), budget_(budget), run_(run), pool_(budget.jobs) {}

  Findings Run() && {
    RunFirstBranch();
    RunBranches();
    if (has_read_clock_ && frontier_.empty()) RunSlowly();
    if (!is_stopped_ && (!frontier_.empty() || has_dropped_branches_)) {
      while (MayStart(1)) Start({}, Mix(settings_.seed, started_));
      pool_.WaitForAll();
      findings_.MarkIncomplete(started_ >= budget_.runs
                                   ? "the budget of " + std::to_string(budget_.runs) +
                                         " runs was spent (--max-runs)"
                                   : "the budget of " + std::to_string(budget_.time.count()) +
                                         " s was spent (--max-time)");
    }
    if (has_shown_progress_) (void)WriteAll(STDERR_FILENO, std::string_view("\r\x1b[K"));
    return std::move(findings_);
  }

 private:
  // Twice, to find out whether a schedule is all that decides the result.
  void RunFirstBranch() {
    Start({}, std::nullopt);
    pool_.WaitForAll();
    if (!MayStart(1) || !findings_.is_complete()) return;
    Start({}, std::nullopt, /*follows_branches=*/false);
    pool_.WaitForAll();
    if (findings_.outcome_count() > 1) {
      findings_.MarkIncomplete("one schedule gave two results, so something else decides them too");
    }
  }

  void RunBranches() {
    for (;;) {
      if (pool_.HasRoom() && !frontier_.empty() && MayStart(kSystematicShare)) {
        Start(std::move(frontier_.extract(frontier_.begin()).mapped()), std::nullopt);
      } else if (pool_.IsIdle()) {
        return;
      } else {
        pool_.WaitForOne();
      }
    }
  }

  // The branches lose the least time that decides each order, and the script may mind losing more.
  void RunSlowly() {
    const std::size_t known = findings_.outcome_count();
    for (std::uint64_t i = 0; i < kSlowRuns && MayStart(1); ++i) {
      Start({}, i == 0 ? kSlowestSample : Mix(settings_.seed, i));
    }
    pool_.WaitForAll();
    if (findings_.outcome_count() > known) {
      findings_.MarkIncomplete("the script's result depends on the time it reads");
    }
  }

  [[nodiscard]] bool MayStart(double share_of_budget) const {
    return !is_stopped_ && started_ < budget_.runs * share_of_budget &&
           Clock::now() - began_ < budget_.time * share_of_budget;
  }

  void Start(Branch branch, std::optional<std::uint64_t> seed, bool follows_branches = true) {
    ++started_;
    Schedule schedule = settings_;
    schedule.deviations = branch.deviations;
    std::optional<Branch> plan;
    if (follows_branches && !seed) plan = std::move(branch);
    pool_.Start(
        [&](int log_fd) { run_(schedule, seed, log_fd); }, budget_.limits,
        [this, plan = std::move(plan)](ChildResult result) { Finish(plan, std::move(result)); });
  }

  void Finish(const std::optional<Branch>& plan, ChildResult result) {
    if (result.end == ChildResult::End::kNotStarted) {
      Stop("a run " + result.DescribeEnd());
      return;
    }
    const std::vector<LoggedStep> steps = RunLog::Parse(result.report);
    if (!steps.empty() && steps.back().kind == Step::Kind::kEffect) {
      Stop(steps.back().text +
           " acts outside the process, and would do so in every run (--allow-effects permits it)");
      return;
    }
    for (const LoggedStep& step : steps) {
      if (step.kind == Step::Kind::kIncomplete) findings_.MarkIncomplete(step.text);
      has_read_clock_ |= step.kind == Step::Kind::kReadClock;
    }
    findings_.Add(std::move(result), settings_, steps);
    if (findings_.output_bytes() > kMostOutputKept) Stop("the results hold over 256 MB of output");
    if (plan) AddBranches(steps, *plan);
    ShowProgress();
  }

  void AddBranches(std::span<const LoggedStep> steps, const Branch& plan) {
    std::optional<std::vector<Branch>> branches = BranchesOf(steps, plan, seen_);
    if (!branches) {
      findings_.MarkIncomplete(
          "the script's course depends on the time it reads, or on the outside");
      has_dropped_branches_ = true;
      return;
    }
    for (Branch& branch : *branches) {
      const std::size_t deviations = branch.deviations.size();
      frontier_.emplace(deviations, std::move(branch));
    }
    // The budget would never reach these.
    while (std::cmp_greater(frontier_.size(), budget_.runs)) {
      frontier_.erase(std::prev(frontier_.end()));
      has_dropped_branches_ = true;
    }
  }

  void Stop(const std::string& reason) {
    if (!std::exchange(is_stopped_, true)) findings_.MarkStopped(reason);
  }

  void ShowProgress() {
    if (!is_on_terminal_ || Clock::now() - last_progress_ < kProgressInterval) return;
    last_progress_ = Clock::now();
    has_shown_progress_ = true;
    (void)WriteAll(STDERR_FILENO,
                   "\r\x1b[Kexploring: " + std::to_string(findings_.runs()) + " runs, " +
                       std::to_string(findings_.outcome_count()) +
                       (findings_.outcome_count() == 1 ? " result, " : " results, ") +
                       std::to_string(frontier_.size()) + " waiting");
  }

  const Schedule& settings_;
  const SearchBudget& budget_;
  const RunInChild& run_;
  ChildPool pool_;

  Findings findings_;
  SeenStates seen_;
  std::multimap<std::size_t, Branch> frontier_;  // By the number of deviations.
  int started_ = 0;
  bool is_stopped_ = false;
  bool has_dropped_branches_ = false;
  bool has_read_clock_ = false;

  Clock::time_point began_ = Clock::now();
  Clock::time_point last_progress_ = began_;
  bool is_on_terminal_ = isatty(STDERR_FILENO) == 1;
  bool has_shown_progress_ = false;
};

}  // namespace

Findings Search(const Schedule& settings, const SearchBudget& budget, const RunInChild& run) {
  return Searcher(settings, budget, run).Run();
}

}  // namespace gyre
