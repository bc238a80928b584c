#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "src/explore/run_log.h"
#include "src/explore/schedule.h"

namespace gyre {

// Answers a run's choices from its schedule, and notices when the run is not the recorded one.
class Chooser {
 public:
  // Is given the choice's position and what it is about, and does not return.
  using OnDivergence = std::move_only_function<void(std::uint32_t, std::string_view)>;

  Chooser(Schedule schedule, RunLog& log, OnDivergence on_divergence);

  // Answers at random from here on.
  void Sample(std::uint64_t seed);

  // Milliseconds lost. `most` limits only a random answer.
  std::uint32_t Stall(std::int64_t most, std::string_view subject);
  // One of `count`. With only one there is no choice.
  std::uint32_t Pick(std::uint32_t count, std::string_view subject);

  // Says what the last choice meant, if the explorer will want to know.
  template <class MakeNote>
  void Explain(MakeNote make_note) {
    if (!wants_note_) return;
    wants_note_ = false;
    log_.Add({.kind = Step::Kind::kNote, .value = position_ - 1}, make_note().Encode());
  }

  // Something that the script did, and must do again in a replay.
  void Witness(std::uint64_t event) { history_ = Mix(history_, event); }
  void Finish();

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }

 private:
  std::uint32_t Answer(std::int64_t most_at_random, std::int64_t slowest, std::string_view subject);
  std::uint64_t NextRandom();
  void Check(std::string_view subject);

  Schedule schedule_;
  RunLog& log_;
  OnDivergence on_divergence_;

  std::uint32_t position_ = 0;
  std::uint64_t history_ = 0;
  std::size_t checks_passed_ = 0;
  bool wants_note_ = false;

  std::optional<std::uint64_t> random_state_;
  std::uint64_t choices_per_deviation_ = 1;
  bool is_slowest_ = false;
};

}  // namespace gyre
