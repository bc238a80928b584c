// What a scheduled run tells the explorer, as it goes.
//
// A moment is a reading of the clock, in whole milliseconds. The loop does with moments only one
// thing: it compares them, plus delays. A run logs each comparison, so that the explorer can work
// out which other times would have turned it the other way, and try those alone.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gyre {

// time[left] - time[right] <= most, for two moments.
struct Bound {
  std::int32_t left = 0;
  std::int32_t right = 0;
  std::int64_t most = 0;

  [[nodiscard]] Bound Opposite() const { return {.left = right, .right = left, .most = -most - 1}; }
};

struct Step {
  enum class Kind : std::int32_t {  // NOLINT(performance-enum-size): leaves no padding to send.
    // The path.
    kMoment,      // The next moment, at least `value` after the last. Moment 0 is the start.
    kStall,       // A choice: the last moment came `value` later than it had to.
    kPick,        // A choice: answer `value`, of `count`.
    kRule,        // `bound` holds in every run that gets this far.
    kComparison,  // `bound` held in this run.

    // The state before a poll: the times that still matter, each moment `count` plus `value`, and
    // then as `value` a hash of the callbacks and drains so far. See `SeenStates`.
    kDeadline,
    kAllowance,  // The time up to which the process may stall, or a job may run.
    kState,

    // The rest.
    kCheck,       // `value` is the next of `Schedule::checks`.
    kFinalCheck,  // `value` is `Schedule::final_check`.
    kNote,        // The text explains the choice at position `value`. See `Note`.
    kReadClock,
    kReadDate,
    kIncomplete,  // The text says why other runs might be missed.
    kEffect,      // The text names the call that ended the run.
  };

  Kind kind = Kind::kMoment;
  std::int32_t count = 0;
  std::int64_t value = 0;
  Bound bound = {};
};

struct LoggedStep : Step {
  std::string text = {};
};

// A choice in plain words, and the places that they mention.
struct Note {
  struct Place {
    std::string file;
    int line = 0;

    bool operator==(const Place&) const = default;
  };

  std::string words;
  std::vector<Place> places = {};

  [[nodiscard]] std::string Encode() const;
  static Note Decode(std::string_view text);
};

class RunLog {
 public:
  // Beyond this many steps of its path, a run makes no more choices.
  static constexpr std::size_t kLongestPath = 8192;

  // Without a descriptor, nothing is kept.
  explicit RunLog(int fd = -1) : fd_(fd) {}

  void Add(const Step& step, std::string_view text = {});
  // To be called before a script's code runs, since it may never return.
  void Flush();

  [[nodiscard]] bool is_kept() const { return fd_ >= 0; }
  [[nodiscard]] bool IsPathOpen() const { return is_kept() && path_length_ <= kLongestPath; }

  // A step that was cut short is left out.
  static std::vector<LoggedStep> Parse(std::string_view bytes);

 private:
  int fd_;
  std::size_t path_length_ = 0;
  std::string unsent_;
};

// Folds a value into a hash. Schedule tokens hold its results, so it changes only with their
// version.
constexpr std::uint64_t Mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ (value + 1)) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32U);
}

}  // namespace gyre
