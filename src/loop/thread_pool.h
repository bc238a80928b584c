#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "src/loop/job.h"
#include "src/loop/watch.h"

namespace gyre {

class JobPort;

// The threads that run the jobs of every loop in the process. Jobs start in order.
//
// Waking a thread costs more than a small job does, and threads beyond the cores only take turns.
// So threads are woken at once only while a core is free. Past that one stands by, and joins in
// when it finds that the jobs under way are slow or blocked.
class ThreadPool {
 public:
  static ThreadPool& Get();
  // The most jobs that run at once: UV_THREADPOOL_SIZE, or four.
  static unsigned Size();

  void Submit(std::unique_ptr<Job> job, JobPort& port);
  // Whether a loop's thread can keep a core without taking it from a job.
  [[nodiscard]] bool HasSpareCore() const { return running_ < cores_; }
  // How many jobs have yet to start.
  [[nodiscard]] std::size_t Backlog();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Entry {
    std::unique_ptr<Job> job;
    JobPort* port;
  };

  ThreadPool();

  [[nodiscard]] bool HasRoom() const { return running_ == 0 || running_ + 1 < cores_; }
  bool CallThread();
  void Serve();
  void StandBy(Lock& lock);
  void RunJobs(Lock& lock);
  void RunNext(Lock& lock);

  const unsigned size_;
  const unsigned cores_;

  std::mutex mutex_;
  std::condition_variable called_;
  std::deque<Entry> queue_;
  std::atomic<std::uint64_t> submitted_ = 0;
  std::uint64_t started_ = 0;
  std::atomic<unsigned> running_ = 0;
  unsigned threads_ = 0;
  unsigned sleeping_ = 0;
  bool is_calling_ = false;  // A thread has been called, and has not yet woken.
  bool has_standby_ = false;
  bool has_watcher_ = false;
  Watch watch_;  // The watcher's.
};

}  // namespace gyre
