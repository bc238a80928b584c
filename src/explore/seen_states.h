#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "src/explore/earliest_times.h"
#include "src/explore/run_log.h"

namespace gyre {

// Different timings often bring a script to the same state: a timer fires after a stall, or after a
// sleep. What follows needs exploring only if the times that still matter can now lie in a way that
// they could not before.
class SeenStates {
 public:
  // `live` is the state's kDeadline and kAllowance steps. Notes a state that is new.
  bool IsNew(std::int64_t history, std::span<const Step> live, const EarliestTimes& times);

 private:
  // For each two live times, the least by which the second can follow the first.
  using Zone = std::vector<std::int64_t>;

  std::unordered_map<std::int64_t, std::vector<Zone>> zones_;
};

}  // namespace gyre
