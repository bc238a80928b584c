#include "src/loop/driver.h"

#include <uv.h>

#include <chrono>

#include "src/loop/loop.h"

namespace gyre {
namespace {

constexpr std::uint64_t kNanosecondsPerMs = 1'000'000;

}  // namespace

// A whole millisecond, so that our milliseconds end when libuv's do.
Driver::Driver(Loop& loop) : loop_(loop), origin_(uv_hrtime() / kNanosecondsPerMs) {}

double Driver::Now(const ClockReading& /*reading*/) { return Driver::Peek(); }

double Driver::Peek() const {
  return static_cast<double>(uv_hrtime() - (origin_ * kNanosecondsPerMs)) / kNanosecondsPerMs;
}

double Driver::WallClock() {
  const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(since_1970).count();
}

std::uint64_t Driver::TimeUntil(double deadline) {
  // libuv counts from its cached time, so measuring from the same gives it the exact deadline.
  const std::uint64_t due = origin_ + static_cast<std::uint64_t>(deadline);
  const std::uint64_t cached_now = uv_now(loop_.uv());
  return due > cached_now ? due - cached_now : 0;
}

void Driver::Submit(std::unique_ptr<Job> job) {
  job_watch_.NoteJob();
  uv_work_t& request = job->request();
  request.data = job.release();
  uv_queue_work(
      loop_.uv(), &request, [](uv_work_t* work) { static_cast<Job*>(work->data)->Run(); },
      [](uv_work_t* work, int /*status*/) {
        Loop::From(work->loop).Deliver(std::unique_ptr<Job>(static_cast<Job*>(work->data)));
      });
}

}  // namespace gyre
