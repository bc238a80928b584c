#include "src/loop/handle.h"

namespace gyre {

void Handle::SetHoldsLoop(bool holds) {
  (holds ? uv_ref : uv_unref)(uv_handle());
  loop().Notify(&Observer::OnRefChanged, id_, holds);
}

void Handle::Close(std::move_only_function<void()> on_closed) {
  on_closed_ = std::move(on_closed);
  uv_close(uv_handle(), [](uv_handle_t* handle) { From<Handle>(handle).OnClosed(); });
}

// libuv does not say which phase it is in. Outside poll, it calls a handle back only to cancel its
// requests as it closes, from the pending queue, or because the handle is a timer.
void Handle::NotePhaseOfEvent() {
  if (loop().phase() == Phase::kPoll) return;
  const bool is_closing = uv_is_closing(uv_handle()) != 0 && loop().phase() >= Phase::kCheck;
  const Phase open_phase = uv_handle()->type == UV_TIMER ? Phase::kTimers : Phase::kPending;
  const Phase phase = is_closing ? Phase::kClose : open_phase;
  if (loop().phase() != phase) loop().EnterPhase(phase);
}

void Handle::OnClosed() {
  Loop& owner = loop();
  const TaskId id = id_;
  NotePhaseOfEvent();
  if (on_closed_) Emit(on_closed_);
  owner.Notify(&Observer::OnRetired, id);
  owner.local_handles_.erase(this);
  owner.handles_.erase(id);
}

}  // namespace gyre
