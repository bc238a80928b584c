#pragma once

#include <uv.h>

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "src/loop/loop.h"

namespace gyre {

// A long-lived source of events. The loop owns it from `Loop::Adopt` until its close callback;
// JavaScript knows only its id, so garbage collection has no say in its life.
//
// A subclass that bindings take as a parameter says which handles are its own:
//   static bool Accepts(uv_handle_type type);
class Handle {
 public:
  // Where the next event can come from, for a driver that simulates time.
  enum class Activity : std::uint8_t {
    kExternal,  // The kernel or another thread, at any time.
    kIdle,      // Only this thread, which has caused none.
    kDue,       // It is waiting for the next poll.
  };

  explicit Handle(std::string_view label) : label_(label) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  virtual ~Handle() = default;

  static bool Accepts(uv_handle_type /*type*/) { return true; }

  // The object behind the handle that libuv passes to a callback.
  template <class Subclass, class Uv>
  static Subclass& From(Uv* handle) {
    return static_cast<Subclass&>(*static_cast<Handle*>(handle->data));
  }

  virtual uv_handle_t* uv_handle() = 0;
  // A handle that is external when it is adopted stays so.
  [[nodiscard]] virtual Activity activity() const { return Activity::kExternal; }

  void SetHoldsLoop(bool holds);
  // `on_closed` runs in a close phase, and may be empty. Call this at most once.
  void Close(std::move_only_function<void()> on_closed);

  // Calls a listener as a callback of this handle.
  template <class Listener, class... Arguments>
  void Emit(Listener& listener, Arguments&&... arguments) {
    NotePhaseOfEvent();
    const Loop::TaskScope scope(loop(), id_);
    listener(std::forward<Arguments>(arguments)...);
  }

  Loop& loop() { return Loop::From(uv_handle()->loop); }
  [[nodiscard]] TaskId id() const { return id_; }
  [[nodiscard]] std::string_view label() const { return label_; }

 private:
  friend class Loop;

  void NotePhaseOfEvent();
  void OnClosed();

  TaskId id_ = kNoTask;
  std::string_view label_;
  std::move_only_function<void()> on_closed_;
};

}  // namespace gyre
