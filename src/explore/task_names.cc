#include "src/explore/task_names.h"

#include <utility>

namespace gyre {
namespace {

// Naming a task takes a look at the stack, which is too slow for a long chain of ticks.
constexpr int kMostNamedTicks = 1000;

}  // namespace

void TaskNames::Add(const Task& task) {
  if (Knows(task.id)) return;  // A timer armed again.
  if (task.kind == TaskKind::kTick && ticks_ == kMostNamedTicks) return;
  Name& name = names_[task.id] = NameCall(task.label);
  if (task.kind == TaskKind::kTick) {
    ++ticks_;
    return;
  }
  name.ordinal = ++made_by_[OriginOf(name)];
  if (task.kind != TaskKind::kProcess) latest_ = name;
}

TaskNames::Origin TaskNames::OriginOf(const Name& name) {
  const CallSite site = name.site.value_or(CallSite{});
  return {name.label, site.file, site.line};
}

void TaskNames::Enter(TaskId id) {
  if (const auto found = names_.find(id); found != names_.end()) running_ = found->second;
}

// What the library starts by itself, such as a stream's next read, belongs to what it is running.
TaskNames::Name TaskNames::NameCall(std::string_view label) const {
  std::optional<CallSite> site = CallSite::OfScript(isolate_);
  if (!site) return {.label = label, .site = running_.site, .api = running_.api};
  return {.label = label, .site = std::move(site), .api = ApiName(isolate_)};
}

Note TaskNames::OfApiCall() const {
  Name name = NameCall("a call");
  if (!name.api.empty()) name.label = name.api;
  return ToNote(name);
}

Note TaskNames::ToNote(const Name& name) const {
  std::string words(name.label);
  if (name.ordinal > 0 && made_by_.at(OriginOf(name)) > 1)
    words += " #" + std::to_string(name.ordinal);
  if (!name.site) return {.words = words};
  return {.words = words + " at " + name.site->Brief(),
          .places = {{.file = name.site->file, .line = name.site->line}}};
}

Note operator+(Note left, const Note& right) {
  left.words += right.words;
  left.places.append_range(right.places);
  return left;
}

Note operator+(Note left, std::string_view right) {
  return std::move(left) + Note{.words = std::string(right)};
}

Note operator+(std::string_view left, const Note& right) {
  return Note{.words = std::string(left)} + right;
}

}  // namespace gyre
