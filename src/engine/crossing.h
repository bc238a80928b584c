#pragma once

#include <v8-function.h>
#include <v8-message.h>

#include <cstdint>
#include <span>

namespace gyre {

class Runtime;
struct MicrotaskCounts;

// The one way from the loop into JavaScript, and the one place that starts a drain.
// docs/loop.md has the rules.
class Crossing {
 public:
  // A throw that no handler takes ends the process, so these are all handled ones. In a runtime
  // that is stopping, every call counts as one that threw.
  enum class End : std::uint8_t { kClean, kCallThrew, kDrainThrew };

  explicit Crossing(Runtime& runtime) : runtime_(runtime) {}

  // Takes the hooks that draining needs.
  void Start();

  // Calls `function`, and then drains unless this is a nested call. After a throw, what is left to
  // drain waits for the next crossing (throw-in-callback-defers-its-ticks).
  End Enter(v8::Local<v8::Function> function, std::span<v8::Local<v8::Value>> arguments = {},
            v8::Local<v8::Data> async_context = {});

  // Ends a crossing that V8 made by itself, or whose drain a throw has put off.
  End Leave();

  // Has lib/loop/drain.js empty the queues. False if a handled throw cut that short.
  bool Drain();
  // False if the runtime is stopping.
  bool RunMicrotasks();

  void ReportUncaught(v8::Local<v8::Value> thrown, v8::Local<v8::Message> message);

 private:
  bool Call(v8::Local<v8::Function> function, std::span<v8::Local<v8::Value>> arguments = {},
            v8::Local<v8::Data> async_context = {});
  bool DrainQueues();

  Runtime& runtime_;
  v8::Global<v8::Function> drain_queues_;
  const MicrotaskCounts* microtasks_ = nullptr;
  int depth_ = 0;
};

}  // namespace gyre
