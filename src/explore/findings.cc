#include "src/explore/findings.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace gyre {
namespace {

// How much more than this a run printed before it was stopped is an accident.
constexpr std::size_t kOutputKeptOfStoppedRun = 4096;

Schedule RecordedSchedule(Schedule schedule, std::span<const LoggedStep> steps) {
  schedule.deviations.clear();
  std::uint32_t position = 0;
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::kStall || step.kind == Step::Kind::kPick) {
      if (step.value != 0) schedule.deviations[position] = step.value;
      ++position;
    }
    if (step.kind == Step::Kind::kCheck) schedule.checks.push_back(step.value);
    if (step.kind == Step::Kind::kFinalCheck) schedule.final_check = step.value;
  }
  if (!std::ranges::contains(steps, Step::Kind::kReadDate, &Step::kind)) schedule.epoch_seconds = 0;
  return schedule;
}

}  // namespace

void Findings::Add(ChildResult result, const Schedule& settings,
                   std::span<const LoggedStep> steps) {
  ++runs_;
  result.report = {};
  if (result.end == ChildResult::End::kTimedOut || result.end == ChildResult::End::kTooMuchOutput) {
    MarkIncomplete("a run " + result.DescribeEnd());
    result.out = result.out.substr(0, kOutputKeptOfStoppedRun);
    result.err = result.err.substr(0, kOutputKeptOfStoppedRun);
  }

  Schedule schedule = RecordedSchedule(settings, steps);
  const auto [found, is_new] = outcomes_.try_emplace({result.end, result.code, result.out});
  Entry& entry = found->second;
  if (is_new) output_bytes_ += result.out.size() + result.err.size();
  if (!is_new && !IsSimpler(schedule, entry.outcome.schedule)) return;

  entry = {.outcome = {.result = std::move(result), .schedule = std::move(schedule)}, .notes = {}};
  for (const LoggedStep& step : steps) {
    if (step.kind == Step::Kind::kNote) entry.notes[step.value] = Note::Decode(step.text);
  }
}

void Findings::MarkIncomplete(const std::string& reason) {
  if (is_complete()) incomplete_reason_ = reason;
}

std::vector<Finding> Findings::Sorted() const {
  // What decides the run with no deviations is where the others first part from it.
  std::set<std::uint32_t> partings;
  for (const Entry& entry : std::views::values(outcomes_)) {
    const auto& deviations = entry.outcome.schedule.deviations;
    if (!deviations.empty()) partings.insert(deviations.begin()->first);
  }

  std::vector<Finding> outcomes;
  for (const Entry& entry : std::views::values(outcomes_)) {
    Finding& outcome = outcomes.emplace_back(entry.outcome);
    const auto& deviations = outcome.schedule.deviations;
    for (const auto& [position, note] : entry.notes) {
      if (deviations.empty() ? partings.contains(position) : deviations.contains(position)) {
        outcome.reasons.push_back(note);
      }
    }
  }
  std::ranges::stable_sort(outcomes, IsSimpler, &Finding::schedule);
  return outcomes;
}

}  // namespace gyre
