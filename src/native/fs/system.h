// Calls into the kernel and libuv, with failures as values.

#pragma once

#include <unistd.h>
#include <uv.h>

#include <cerrno>
#include <cstddef>

#include "src/base/file.h"
#include "src/base/result.h"

namespace gyre::fs {

// What an error names. It borrows the paths, so a call that succeeds copies nothing.
struct Subject {
  const char* syscall;
  const Path* path = nullptr;
  const Path* dest = nullptr;

  [[nodiscard]] Failure Fail(int uv_code) const {
    SystemCall call{.syscall = syscall};
    if (path != nullptr) call.path = path->bytes;
    if (dest != nullptr) call.dest = dest->bytes;
    return FailSystem(uv_code, std::move(call));
  }

  // Makes a system call that returns a count, again if a signal interrupts it.
  template <class Call>
  Result<std::size_t> Count(Call call) const {
    const auto count = TEMP_FAILURE_RETRY(call());
    if (count < 0) return Fail(-errno);
    return static_cast<std::size_t>(count);
  }

  template <class Call>
  Result<void> Try(Call call) const {
    return Count(call).transform([](std::size_t /*count*/) {});
  }
};

// A call of one of libuv's `uv_fs_` functions, which block when they are given no callback.
class UvCall {
 public:
  template <class Function, class... Arguments>
  explicit UvCall(Function function, Arguments... arguments)
      : status_(function(nullptr, &request_, arguments..., nullptr)) {}
  UvCall(const UvCall&) = delete;
  UvCall& operator=(const UvCall&) = delete;
  ~UvCall() { uv_fs_req_cleanup(&request_); }

  [[nodiscard]] Result<void> Check(const Subject& subject) const {
    if (status_ < 0) return subject.Fail(status_);
    return {};
  }

  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] const uv_fs_t& request() const { return request_; }

 private:
  uv_fs_t request_{};
  int status_;
};

}  // namespace gyre::fs
