#include "src/loop/job_watch.h"

#include <poll.h>
#include <uv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "src/loop/loop.h"

namespace gyre {
namespace {

constexpr std::uint64_t kLongestWatchNs = 60'000;
constexpr unsigned kMostSkipped = 256;

bool SeesEventSoon(const uv_loop_t* uv) {
  pollfd events{.fd = uv_backend_fd(uv), .events = POLLIN, .revents = 0};
  const std::uint64_t until = uv_hrtime() + kLongestWatchNs;
  while (poll(&events, 1, 0) == 0) {
    if (uv_hrtime() > until) return false;
  }
  return true;
}

}  // namespace

void JobWatch::BeforePoll(Loop& loop) {
  const uv_loop_t* uv = loop.uv();
  if (!std::exchange(has_new_job_, false) || uv->active_reqs.count != 1) return;
  if (uv_backend_timeout(uv) == 0) return;
  if (watches_to_skip_ > 0) {
    --watches_to_skip_;
    return;
  }
  last_skip_ = SeesEventSoon(uv) ? 0 : std::min((last_skip_ * 2) + 1, kMostSkipped);
  watches_to_skip_ = last_skip_;
}

}  // namespace gyre
