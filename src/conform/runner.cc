#include "src/conform/runner.h"

#include <uv.h>

#include <algorithm>
#include <utility>

#include "src/conform/files.h"
#include "src/conform/subtests.h"
#include "src/conform/verdict.h"

namespace gyre {

Runner::Runner(Suite& suite, const GyreStarter& gyre, std::span<const Peer> peers,
               const RunSettings& settings, std::string temp_folder)
    : suite_(suite),
      gyre_(gyre),
      peers_(peers),
      settings_(settings),
      temp_folder_(std::move(temp_folder)),
      has_spare_core_(std::cmp_less(settings.jobs, uv_available_parallelism())),
      pool_(settings.jobs, [this] { RemoveTree(temp_folder_); }) {}

void Runner::Run(std::span<const Case> cases, Listener listener) {
  listener_ = std::move(listener);
  for (const Case& test : cases) {
    Pending& pending = pending_.emplace_back(&test, std::vector<Runs>(1 + peers_.size()));
    for (std::size_t runtime = 0; runtime <= peers_.size(); ++runtime) {
      for (int i = 0; i < settings_.repeat; ++i) {
        if (!goes_on_) return;
        Start(pending, runtime);
      }
    }
  }
  pool_.WaitForAll();
}

void Runner::Start(Pending& pending, std::size_t runtime) {
  Runs& runs = pending.runs[runtime];
  std::vector<std::string> folders;
  const auto make_temp_folder = [&] {
    // Short, since the path of a socket in it may have 107 bytes.
    Result<std::string> folder = MakeTempFolder(temp_folder_ + "/");
    if (folder) folders.push_back(*folder);
    return folder;
  };
  const Result<Trial> trial =
      suite_.Prepare(*pending.test, {.is_gyre = runtime == 0,
                                     .make_temp_folder = make_temp_folder,
                                     .run_now = [this](const Trial& now) { return RunNow(now); }});
  if (!trial || trial->verdict) {
    std::ranges::for_each(folders, RemoveTree);
    runs.was_cut_short = true;
    Record(runs,
           trial ? trial->verdict.value_or(Verdict{}) : Verdict::Failed(trial.error().message));
    return;
  }

  const auto become = [&](int /*report_fd*/) {
    if (runtime == 0) gyre_.Become(*trial);
    peers_[runtime - 1].Become(*trial);
  };
  const auto prepare = [&] {
    if (runtime == 0) gyre_.Prepare(has_spare_core_);
  };
  pool_.StartAhead(prepare, become, settings_.limits,
                   [this, &runs, folders, judge = trial->judge](const ChildResult& run) {
                     runs.time += run.time;
                     if (settings_.keeps_outcomes) {
                       const std::optional<Outcome> outcome = OutcomeOf(run);
                       runs.was_cut_short |= !outcome;
                       if (outcome && !std::ranges::contains(runs.outcomes, *outcome)) {
                         runs.outcomes.push_back(*outcome);
                       }
                     }
                     Verdict verdict = judge(run);
                     std::ranges::for_each(folders, RemoveTree);
                     Record(runs, std::move(verdict));
                   });
}

ChildResult Runner::RunNow(const Trial& trial) {
  std::optional<ChildResult> run;
  pool_.StartAhead([&] { gyre_.Prepare(false); }, [&](int /*report_fd*/) { gyre_.Become(trial); },
                   {}, [&](ChildResult result) { run = std::move(result); });
  while (!run) pool_.WaitForOne();
  return *std::move(run);
}

void Runner::Record(Runs& runs, Verdict verdict) {
  const bool has_failed = verdict.HasFailure();
  if (runs.failures == 0) runs.verdict = std::move(verdict);
  runs.failures += has_failed ? 1 : 0;
  ++runs.count;

  const auto is_over = [&](const Runs& some) { return some.count == settings_.repeat; };
  while (!pending_.empty() && std::ranges::all_of(pending_.front().runs, is_over)) {
    const auto& [test, all] = pending_.front();
    const std::vector<SubtestResult> subtests = SplitIntoSubtests(*test, all);
    if (subtests.empty()) goes_on_ = goes_on_ && listener_(*test, all);
    for (const auto& [subtest, its] : subtests) goes_on_ = goes_on_ && listener_(subtest, its);
    pending_.pop_front();
  }
}

}  // namespace gyre
