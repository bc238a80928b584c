#pragma once

#include <uv.h>

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

#include "src/loop/loop.h"

namespace gyre {

// Lets any thread have a function called on a loop's thread. Posting wakes the loop but does not
// hold it open. Its handles are closed by the loop's destructor, so it must outlive the loop.
class Inbox {
 public:
  using Function = std::move_only_function<void()>;

  void Open(Loop& loop);
  // Later posts are dropped.
  void Close();

  // The delay is in real time, whatever the loop's driver.
  void Post(Function function, std::uint64_t delay_ms = 0);
  void RunDue();
  void SetHoldsLoop(bool holds);

 private:
  uv_async_t wake_{};
  uv_timer_t timer_{};

  std::mutex mutex_;
  bool is_open_ = false;
  std::multimap<std::uint64_t, Function> by_due_time_;  // Equal times keep their order.
};

}  // namespace gyre
