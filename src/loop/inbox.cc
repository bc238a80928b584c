#include "src/loop/inbox.h"

#include <utility>
#include <vector>

namespace gyre {
namespace {

std::uint64_t NowMs() { return uv_hrtime() / 1'000'000; }

template <class Uv>
void RunInbox(Uv* handle) {
  static_cast<Inbox*>(handle->data)->RunDue();
}

}  // namespace

void Inbox::Open(Loop& loop) {
  uv_async_init(loop.uv(), &wake_, RunInbox);
  uv_timer_init(loop.uv(), &timer_);
  wake_.data = timer_.data = this;
  uv_unref(AsHandle(&wake_));
  uv_unref(AsHandle(&timer_));
  const std::scoped_lock lock(mutex_);
  is_open_ = true;
}

void Inbox::Close() {
  const std::scoped_lock lock(mutex_);
  is_open_ = false;
  by_due_time_.clear();
}

void Inbox::Post(Function function, std::uint64_t delay_ms) {
  const std::scoped_lock lock(mutex_);
  if (!is_open_) return;
  // The clock is rounded down, and a timeout of `Atomics.waitAsync` must never come early.
  by_due_time_.emplace(NowMs() + delay_ms + (delay_ms > 0 ? 1 : 0), std::move(function));
  Loop::From(wake_.loop).SetHasMail(true);
  uv_async_send(&wake_);
}

void Inbox::RunDue() {
  std::vector<Function> due;
  {
    const std::scoped_lock lock(mutex_);
    Loop::From(wake_.loop).SetHasMail(false);
    const std::uint64_t now = NowMs();
    auto next = by_due_time_.begin();
    for (; next != by_due_time_.end() && next->first <= now; next = by_due_time_.erase(next)) {
      due.push_back(std::move(next->second));
    }
    if (next != by_due_time_.end()) uv_timer_start(&timer_, RunInbox, next->first - now, 0);
  }
  for (Function& function : due) function();
}

void Inbox::SetHoldsLoop(bool holds) { (holds ? uv_ref : uv_unref)(AsHandle(&wake_)); }

}  // namespace gyre
