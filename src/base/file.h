// Blocking file operations. Each retries after a signal and carries on after a short transfer.

#pragma once

#include <fcntl.h>

#include <string>
#include <utility>

#include "src/base/bytes.h"
#include "src/base/result.h"

namespace gyre {

// A file name as the kernel takes it: any bytes but NUL.
struct Path {
  std::string bytes;

  [[nodiscard]] const char* c_str() const { return bytes.c_str(); }
};

class UniqueFd {
 public:
  UniqueFd() = default;
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(other.Release()) {}
  UniqueFd& operator=(UniqueFd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd();

  [[nodiscard]] int get() const { return fd_; }
  [[nodiscard]] int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

Result<UniqueFd> OpenFile(const Path& path, int flags, int mode = 0666);

// Reads from the current position to the end. Refuses 2 GiB or more.
Result<OwnedBytes> ReadToEnd(int fd);
Result<OwnedBytes> ReadFile(const Path& path, int flags = O_RDONLY);

// Returns once the kernel has all of the data, even if `fd` is non-blocking.
Result<void> WriteAll(int fd, Bytes data);
Result<void> WriteFile(const Path& path, Bytes data);

}  // namespace gyre
