#include "src/trace/holders.h"

#include <map>
#include <ranges>
#include <tuple>
#include <vector>

#include "src/base/text.h"
#include "src/trace/wording.h"

namespace gyre::trace {
namespace {

constexpr std::size_t kNamedInSummary = 3;
// A summary is made in every turn, so it must not walk past a million unreferenced timers.
constexpr std::size_t kSearchedForSummary = 100;

// Holders of one kind from one place.
struct Group {
  const Entry* first;
  std::size_t count = 0;
  bool has_one_delay = true;
};

std::vector<Group> GroupHolders(const Backlog::Waiting& waiting) {
  std::vector<Group> groups;
  std::map<std::tuple<const Site*, std::string_view>, std::size_t> positions;
  for (const Entry* entry : std::views::values(waiting)) {
    if (!entry->HoldsLoop()) continue;
    const auto [position, is_new] =
        positions.try_emplace({entry->site, entry->label}, groups.size());
    if (is_new) groups.push_back({.first = entry});
    Group& group = groups[position->second];
    ++group.count;
    if (entry->delay != group.first->delay) group.has_one_delay = false;
  }
  return groups;
}

std::string_view ColumnFor(Queue queue) {
  switch (queue) {
    case Queue::kTimers:
      return "timer      ";
    case Queue::kPool:
      return "request    ";
    case Queue::kHandles:
      return "handle     ";
    default:
      return "immediate  ";
  }
}

std::string Describe(const Group& group) {
  const Entry& first = *group.first;
  return (group.count == 1 ? "" : std::to_string(group.count) + " × ") +
         (group.has_one_delay ? first.Name() : std::string(first.label)) + " from " + first.Place();
}

}  // namespace

std::string SummarizeHolders(const Backlog& backlog) {
  std::string summary;
  std::size_t total = 0;
  std::size_t named = 0;
  for (const Queue queue : kLoopQueues) {
    total += backlog.CountHolders(queue);
    std::size_t searched = 0;
    for (const Entry* entry : std::views::values(backlog.In(queue))) {
      if (named == kNamedInSummary || ++searched > kSearchedForSummary) break;
      if (entry->HoldsLoop()) summary += (named++ == 0 ? "" : "; ") + entry->Describe();
    }
  }
  if (total == named) return summary;
  return named == 0 ? Count(total, "task")
                    : summary + "; and " + std::to_string(total - named) + " more";
}

std::string ReportHolders(const Backlog& backlog, const Entry* running, const Site* running_at) {
  std::string rows;
  if (running != nullptr) {
    const std::string place = running_at == nullptr ? "" : ", now at " + running_at->call.Brief();
    rows += "  running    " + Printable(running->Describe() + place) + "\n";
  }
  for (const Queue queue : kLoopQueues) {
    for (const Group& group : GroupHolders(backlog.In(queue))) {
      rows += "  " + std::string(ColumnFor(queue)) + Printable(Describe(group)) + "\n";
    }
  }
  if (rows.empty()) return "gyre: no timer, handle or request holds the process open\n";
  return "gyre: the process is held open by:\n" + rows;
}

}  // namespace gyre::trace
