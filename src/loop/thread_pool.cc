#include "src/loop/thread_pool.h"

#include <pthread.h>
#include <uv.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "src/loop/job_port.h"

namespace gyre {
namespace {

constexpr long kDefaultSize = 4;
constexpr long kLargestSize = 1024;
constexpr std::size_t kStackBytes = 8 << 20;

// The standby joins in if fewer jobs than this have started during its nap.
constexpr auto kNap = std::chrono::microseconds(250);
constexpr std::uint64_t kBriskJobsInNap = 10;

}  // namespace

ThreadPool& ThreadPool::Get() {
  static auto* const pool = new ThreadPool;  // Its threads outlive `main`.
  return *pool;
}

unsigned ThreadPool::Size() {
  const char* text = std::getenv("UV_THREADPOOL_SIZE");
  return std::clamp(text == nullptr ? kDefaultSize : std::strtol(text, nullptr, 10), 1L,
                    kLargestSize);
}

ThreadPool::ThreadPool() : size_(Size()), cores_(uv_available_parallelism()) {}

void ThreadPool::Submit(std::unique_ptr<Job> job, JobPort& port) {
  Lock lock = LockSoon(mutex_);
  queue_.emplace_back(std::move(job), &port);
  ++submitted_;
  if (has_watcher_) return;
  const bool must_wake = CallThread();
  // The system has no thread to give. Blocking the loop is better than never running the job.
  if (threads_ == 0) RunNext(lock);
  lock.unlock();
  if (must_wake) called_.notify_one();
}

std::size_t ThreadPool::Backlog() {
  const Lock lock = LockSoon(mutex_);
  return queue_.size();
}

// Sees that some thread will attend to the queue. True if the caller must wake one that sleeps.
bool ThreadPool::CallThread() {
  if (is_calling_ || (has_standby_ && !HasRoom())) return false;
  if (sleeping_ > 0) return is_calling_ = true;
  if (threads_ == size_) return false;

  const uv_thread_options_t options{.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = kStackBytes};
  const auto serve = [](void* pool) { static_cast<ThreadPool*>(pool)->Serve(); };
  if (uv_thread_t thread{}; uv_thread_create_ex(&thread, &options, serve, this) == 0) {
    pthread_detach(thread);
    ++threads_;
    is_calling_ = true;
  }
  return false;
}

void ThreadPool::Serve() {
  Lock lock = LockSoon(mutex_);
  for (;;) {
    is_calling_ = false;
    if (!has_standby_) StandBy(lock);
    if (!queue_.empty()) RunJobs(lock);
    ++sleeping_;
    called_.wait(lock, [this] { return is_calling_; });
    --sleeping_;
  }
}

// Returns when this thread is needed, or the queue is empty.
void ThreadPool::StandBy(Lock& lock) {
  has_standby_ = true;
  while (!HasRoom()) {
    const std::uint64_t started = started_;
    lock.unlock();
    std::this_thread::sleep_for(kNap);
    lock = LockSoon(mutex_);
    if (queue_.empty() || started_ - started < kBriskJobsInNap) break;
  }
  has_standby_ = false;
}

void ThreadPool::RunJobs(Lock& lock) {
  for (;;) {
    while (!queue_.empty()) RunNext(lock);
    if (has_watcher_ || !HasRoom() || cores_ == 1) return;

    has_watcher_ = true;
    const std::uint64_t seen = submitted_;
    lock.unlock();
    watch_.Await([&] { return submitted_.load(std::memory_order_relaxed) != seen; });
    lock = LockSoon(mutex_);
    has_watcher_ = false;
    if (queue_.empty()) return;
  }
}

void ThreadPool::RunNext(Lock& lock) {
  auto [job, port] = std::move(queue_.front());
  queue_.pop_front();
  ++started_;
  ++running_;
  const bool must_wake = !queue_.empty() && CallThread();
  lock.unlock();
  if (must_wake) called_.notify_one();

  job->Run();
  port->Finish(std::move(job));
  lock = LockSoon(mutex_);
  --running_;
}

}  // namespace gyre
