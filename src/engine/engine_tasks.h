#pragma once

#include <v8-platform.h>

#include <memory>

#include "src/loop/inbox.h"

namespace gyre {

class Runtime;

// Runs V8's foreground tasks on the loop, each as a crossing of its own.
class EngineTasks final : public v8::TaskRunner {
 public:
  explicit EngineTasks(Runtime& runtime) : runtime_(runtime) {}

  // For when the loop has nothing left: runs the tasks that were posted too late for its last turn,
  // and holds it open if WebAssembly is still being compiled.
  void CatchUp();

  Inbox& inbox() { return inbox_; }

  bool IdleTasksEnabled() override { return false; }
  [[nodiscard]] bool NonNestableTasksEnabled() const override { return true; }
  [[nodiscard]] bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  using Task = std::unique_ptr<v8::Task>;
  using Location = v8::SourceLocation;

  void PostTaskImpl(Task task, const Location& location) override;
  void PostNonNestableTaskImpl(Task task, const Location& location) override;
  void PostDelayedTaskImpl(Task task, double seconds, const Location& location) override;
  void PostNonNestableDelayedTaskImpl(Task task, double seconds, const Location& location) override;

  void Run(v8::Task& task, const Location& location);
  void HoldLoopWhileCompiling();

  Runtime& runtime_;
  Inbox inbox_;
};

}  // namespace gyre
