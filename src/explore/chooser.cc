#include "src/explore/chooser.h"

#include <bit>
#include <utility>

namespace gyre {
namespace {

// The first choices are all checked, so a divergence there is placed exactly. Later ones are
// checked more and more rarely, which keeps tokens short.
constexpr std::uint32_t kAlwaysChecked = 8;
constexpr std::uint64_t kCheckValues = 256;
// The run with no deviations explains this many of its choices, to contrast with the others.
constexpr std::uint32_t kExplainedDefaults = 256;

}  // namespace

Chooser::Chooser(Schedule schedule, RunLog& log, OnDivergence on_divergence)
    : schedule_(std::move(schedule)), log_(log), on_divergence_(std::move(on_divergence)) {}

void Chooser::Sample(std::uint64_t seed) {
  is_slowest_ = seed == kSlowestSample;
  random_state_ = seed;
  // Short runs need frequent deviations, and long ones rare ones.
  choices_per_deviation_ = std::uint64_t{1} << (NextRandom() % 8);
}

std::uint64_t Chooser::NextRandom() {
  random_state_ = Mix(Mix(random_state_.value_or(0), position_), 0);
  return *random_state_;
}

std::uint32_t Chooser::Stall(std::int64_t most, std::string_view subject) {
  const std::uint32_t answer = Answer(most, most, subject);
  log_.Add({.kind = Step::Kind::kStall, .value = answer});
  return answer;
}

std::uint32_t Chooser::Pick(std::uint32_t count, std::string_view subject) {
  wants_note_ = false;
  if (count == 1) return 0;
  Witness(count);
  const std::uint32_t answer = Answer(count - 1, 0, subject);
  if (answer >= count) on_divergence_(position_, subject);
  log_.Add({.kind = Step::Kind::kPick, .count = static_cast<std::int32_t>(count), .value = answer});
  return answer;
}

std::uint32_t Chooser::Answer(std::int64_t most_at_random, std::int64_t slowest,
                              std::string_view subject) {
  std::uint32_t answer = 0;
  if (!random_state_) {
    const auto found = schedule_.deviations.find(position_);
    if (found != schedule_.deviations.end()) answer = found->second;
  } else if (is_slowest_) {
    if (slowest > 0 && log_.IsPathOpen()) answer = slowest;
  } else if (most_at_random > 0 && log_.IsPathOpen() &&
             NextRandom() % choices_per_deviation_ == 0) {
    answer = NextRandom() % (most_at_random + 1);
  }

  Witness(answer);
  const bool is_checked =
      answer != 0 || position_ < kAlwaysChecked || std::has_single_bit(position_);
  const bool explains_defaults = schedule_.deviations.empty() && position_ < kExplainedDefaults;
  wants_note_ = log_.is_kept() && (answer != 0 || explains_defaults);
  ++position_;
  if (is_checked) Check(subject);
  return answer;
}

void Chooser::Check(std::string_view subject) {
  const auto check = static_cast<std::uint8_t>(history_ % kCheckValues);
  log_.Add({.kind = Step::Kind::kCheck, .value = check});
  // A run that never ended left no final check, and its replay may go further than it did.
  const bool fits = checks_passed_ < schedule_.checks.size()
                        ? schedule_.checks[checks_passed_++] == check
                        : !schedule_.final_check;
  if (!fits) on_divergence_(position_, subject);
}

void Chooser::Finish() {
  const auto check = static_cast<std::uint16_t>(Mix(history_, position_));
  log_.Add({.kind = Step::Kind::kFinalCheck, .value = check});
  if (schedule_.final_check.value_or(check) != check || checks_passed_ < schedule_.checks.size()) {
    on_divergence_(position_ + 1, "the end of the run");
  }
}

}  // namespace gyre
