#pragma once

#include <v8-isolate.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "src/engine/call_site.h"
#include "src/explore/run_log.h"
#include "src/loop/task.h"

namespace gyre {

// Names tasks for people: "setTimeout at app.js:3", or "setTimeout #2 at app.js:3" once that line
// has made more than one.
class TaskNames {
 public:
  explicit TaskNames(v8::Isolate* isolate) : isolate_(isolate) {}

  void Add(const Task& task);
  void Enter(TaskId id);
  void Forget(TaskId id) { names_.erase(id); }

  [[nodiscard]] bool Knows(TaskId id) const { return names_.contains(id); }
  [[nodiscard]] Note Of(TaskId id) const { return ToNote(names_.at(id)); }
  [[nodiscard]] Note OfLatest() const { return ToNote(latest_); }
  // For the call that the script is making.
  [[nodiscard]] Note OfCall(std::string_view label) const { return ToNote(NameCall(label)); }
  // The same by the function's own name, such as "createWriteStream at app.js:3".
  [[nodiscard]] Note OfApiCall() const;

 private:
  using Origin = std::tuple<std::string_view, std::string, int>;

  struct Name {
    std::string_view label;
    std::optional<CallSite> site;
    int ordinal = 0;       // Among the tasks that its line has made.
    std::string api = {};  // The script's call that led to it.
  };

  static Origin OriginOf(const Name& name);
  [[nodiscard]] Note ToNote(const Name& name) const;
  [[nodiscard]] Name NameCall(std::string_view label) const;

  v8::Isolate* isolate_;
  std::unordered_map<TaskId, Name> names_;
  std::map<Origin, int> made_by_;
  Name latest_{.label = "the start", .site = {}};
  Name running_;
  int ticks_ = 0;
};

Note operator+(Note left, const Note& right);
Note operator+(Note left, std::string_view right);
Note operator+(std::string_view left, const Note& right);

}  // namespace gyre
