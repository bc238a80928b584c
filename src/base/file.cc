#include "src/base/file.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

namespace gyre {
namespace {

constexpr std::size_t kMaxFileSize = INT32_MAX;
constexpr std::size_t kFirstGuess = std::size_t{16} * 1024;

// Repeats a read or write until it moves something, ends or really fails.
template <class Transfer>
Result<std::size_t> TransferSome(int fd, std::int16_t ready, const char* syscall,
                                 Transfer transfer) {
  for (;;) {
    const ssize_t moved = transfer();
    if (moved >= 0) return static_cast<std::size_t>(moved);
    if (errno == EAGAIN) {
      pollfd wanted{.fd = fd, .events = ready, .revents = 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return FailSystem(-errno, {.syscall = syscall});
    }
  }
}

Failure FailTooLarge(std::size_t size) {
  return Fail(ErrorClass::kRangeError, "ERR_FS_FILE_TOO_LARGE",
              "File size (" + std::to_string(size) + ") is greater than 2 GiB");
}

}  // namespace

UniqueFd::~UniqueFd() {
  if (fd_ >= 0) close(fd_);
}

Result<UniqueFd> OpenFile(const Path& path, int flags, int mode) {
  const int fd = TEMP_FAILURE_RETRY(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (fd < 0) return FailSystem(-errno, {.syscall = "open", .path = path.bytes});
  return UniqueFd(fd);
}

Result<OwnedBytes> ReadToEnd(int fd) {
  struct stat status{};
  if (fstat(fd, &status) != 0) return FailSystem(-errno, {.syscall = "fstat"});
  // Pipes, devices and most of /proc report no size, yet have content.
  const std::size_t known_size = S_ISREG(status.st_mode) ? status.st_size : 0;
  if (known_size > kMaxFileSize) return FailTooLarge(known_size);

  OwnedBytes content;
  std::size_t filled = 0;
  while (known_size == 0 || filled < known_size) {
    if (filled > kMaxFileSize) return FailTooLarge(filled);
    if (filled == content.size() &&
        !content.Resize(known_size != 0 ? known_size : std::max(kFirstGuess, filled * 2))) {
      return FailSystem(-ENOMEM, {.syscall = "read"});
    }
    const auto count = TransferSome(fd, POLLIN, "read", [&] {
      return read(fd, content.data() + filled, content.size() - filled);
    });
    if (!count) return Failure(count.error());
    if (*count == 0) break;
    filled += *count;
  }
  if (filled < content.size() && !content.Resize(filled)) {
    return FailSystem(-ENOMEM, {.syscall = "read"});
  }
  return content;
}

Result<OwnedBytes> ReadFile(const Path& path, int flags) {
  return OpenFile(path, flags).and_then([](const UniqueFd& file) { return ReadToEnd(file.get()); });
}

Result<void> WriteAll(int fd, Bytes data) {
  while (!data.empty()) {
    const auto count =
        TransferSome(fd, POLLOUT, "write", [&] { return write(fd, data.data(), data.size()); });
    if (!count) return Failure(count.error());
    data = data.subspan(*count);
  }
  return {};
}

Result<void> WriteFile(const Path& path, Bytes data) {
  Result<UniqueFd> file = OpenFile(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (!file) return Failure(file.error());
  if (const Result<void> written = WriteAll(file->get(), data); !written) {
    return FailSystem(written.error().uv_code, {.syscall = "write", .path = path.bytes});
  }
  // A network file system can put off a write's error until now.
  if (close(file->Release()) == 0 || errno == EINTR) return {};
  return FailSystem(-errno, {.syscall = "close", .path = path.bytes});
}

}  // namespace gyre
