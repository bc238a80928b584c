#pragma once

#include <csignal>
#include <optional>

#include "src/base/file.h"

namespace gyre {

// While it lives, a child's end and a request to stop (Ctrl-C and its like) make a descriptor
// readable, and do nothing else. For a process with one thread.
class SignalWatch {
 public:
  SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch() { Stop(); }

  // Empties the descriptor, and returns the signal that asked the process to stop, if one did.
  std::optional<int> TakeStopRequest();

  // Lets signals act as they did before.
  void Stop();

  [[nodiscard]] int fd() const { return fd_.get(); }

 private:
  sigset_t former_mask_{};
  UniqueFd fd_;
};

}  // namespace gyre
