#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace gyre {

// The result is not joinable if the system has no thread to give.
template <class Function>
std::thread TryThread(Function&& run) {
  try {
    return std::thread(std::forward<Function>(run));
  } catch (const std::system_error&) {
    return {};
  }
}

template <class Function>
[[nodiscard]] bool TryDetachedThread(Function&& run) {
  std::thread thread = TryThread(std::forward<Function>(run));
  if (!thread.joinable()) return false;
  thread.detach();
  return true;
}

}  // namespace gyre
