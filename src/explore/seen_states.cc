#include "src/explore/seen_states.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gyre {

bool SeenStates::IsNew(std::int64_t history, std::span<const Step> live,
                       const EarliestTimes& times) {
  Zone zone;
  for (const Step& first : live) {
    const std::vector<std::int64_t> gaps = times.LeastGapsFrom(first.count);
    for (const Step& second : live) {
      // A later allowance permits all that an earlier one does, so how early it can be is no news.
      if (second.kind == Step::Kind::kAllowance) continue;
      zone.push_back(gaps[second.count] + second.value - first.value);
    }
  }

  std::vector<Zone>& seen = zones_[history];
  const auto covers = [&](const Zone& other) {
    return std::ranges::equal(other, zone, std::less_equal());
  };
  if (std::ranges::any_of(seen, covers)) return false;
  seen.push_back(std::move(zone));
  return true;
}

}  // namespace gyre
