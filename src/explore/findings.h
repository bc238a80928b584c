#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "src/explore/run_log.h"
#include "src/explore/schedule.h"
#include "src/rerun/child_pool.h"

namespace gyre {

// One result, and the simplest run known to give it.
struct Finding {
  ChildResult result;
  Schedule schedule;
  std::vector<Note> reasons = {};
};

// Groups runs by their output and how they ended.
class Findings {
 public:
  // `settings` is the schedule that the run was given, which its log completes.
  void Add(ChildResult result, const Schedule& settings, std::span<const LoggedStep> steps);
  // The first reason is the one reported.
  void MarkIncomplete(const std::string& reason);
  // For what ends the search, which matters more than any earlier reason.
  void MarkStopped(const std::string& reason) { incomplete_reason_ = reason; }

  // Simplest first.
  [[nodiscard]] std::vector<Finding> Sorted() const;

  [[nodiscard]] std::size_t outcome_count() const { return outcomes_.size(); }
  [[nodiscard]] std::size_t output_bytes() const { return output_bytes_; }
  [[nodiscard]] int runs() const { return runs_; }
  [[nodiscard]] bool is_complete() const { return incomplete_reason_.empty(); }
  [[nodiscard]] const std::string& incomplete_reason() const { return incomplete_reason_; }

 private:
  struct Entry {
    Finding outcome;
    std::map<std::uint32_t, Note> notes;  // By the choice's position.
  };

  std::map<std::tuple<ChildResult::End, int, std::string>, Entry> outcomes_;
  std::size_t output_bytes_ = 0;
  int runs_ = 0;
  std::string incomplete_reason_;
};

}  // namespace gyre
