// Loaded with LD_PRELOAD, this makes the C library fail as the environment asks:
//
//   FAULT_CALL, FAULT_ERRNO  `write`, `read`, `close` or `fsync` fails with this number,
//   FAULT_PATH               on a file that has this text in its path,
//   FAULT_AFTER              past this many bytes of it.
//   FAULT_SEED               Transfers are cut short, interrupted and put off at random.
//   FAULT_THREADS            Only this many threads can be started.

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

namespace {

// libuv's own messages through pipes are no longer than this, and the kernel keeps them whole.
constexpr std::size_t kAtomicSize = 16;

std::string_view Setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? "" : text;
}

std::int64_t Number(const char* name, std::int64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::strtoll(text, nullptr, 10);
}

template <class Function>
Function* Next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int Refuse(std::int64_t number) {
  errno = static_cast<int>(number);
  return -1;
}

int Fault() { return Refuse(Number("FAULT_ERRNO", EIO)); }

bool IsFaulty(std::string_view call, int fd) {
  if (Setting("FAULT_CALL") != call) return false;
  std::array<char, PATH_MAX> path{};
  // Not a string: in a sanitized program its memory would come from one allocator and go to
  // another.
  constexpr std::string_view kFolder = "/proc/self/fd/";
  std::array<char, 32> link{};
  std::to_chars(std::ranges::copy(kFolder, link.data()).out, &link.back(), fd);
  return readlink(link.data(), path.data(), path.size() - 1) > 0 &&
         std::string_view(path.data()).contains(Setting("FAULT_PATH"));
}

bool IsNoisy() { return !Setting("FAULT_SEED").empty(); }

std::uint64_t Roll(std::uint64_t sides) {
  static std::atomic<std::uint64_t> count = Number("FAULT_SEED", 0) << 32;
  std::uint64_t mixed = ++count * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 31)) * 0xbf58476d1ce4e5b9;
  return (mixed >> 32) % sides;
}

bool IsInterrupted() { return IsNoisy() && Roll(4) == 0; }

// How much of a transfer may happen, or -1.
ssize_t Allow(std::string_view call, int fd, std::size_t size) {
  const auto whole = static_cast<ssize_t>(size);
  if (IsFaulty(call, fd)) {
    struct stat file{};
    fstat(fd, &file);
    const off_t done = call == "write" ? file.st_size : lseek(fd, 0, SEEK_CUR);
    const std::int64_t left = Number("FAULT_AFTER", 0) - done;
    return left > 0 ? std::min(left, whole) : Fault();
  }
  struct stat about{};
  if (!IsNoisy() || size <= kAtomicSize || fstat(fd, &about) != 0) return whole;
  const bool is_stream = S_ISFIFO(about.st_mode) || S_ISSOCK(about.st_mode);
  // The files of /proc have no size, and are read in one go.
  if (!is_stream && (!S_ISREG(about.st_mode) || (call == "read" && about.st_size == 0))) {
    return whole;
  }
  const bool waits = !is_stream || (fcntl(fd, F_GETFL) & O_NONBLOCK) == 0;
  if (waits && IsInterrupted()) return Refuse(EINTR);
  if (!waits && S_ISSOCK(about.st_mode) && Roll(4) == 0) return Refuse(EAGAIN);
  // libuv takes a short read for proof that nothing is left, which the kernel does promise.
  if (!waits && call == "read") return whole;
  return 1 + static_cast<ssize_t>(Roll(size));
}

template <class Move>
ssize_t Transfer(std::string_view call, int fd, std::size_t size, Move move) {
  const ssize_t allowed = Allow(call, fd, size);
  return allowed < 0 ? allowed : move(static_cast<std::size_t>(allowed));
}

}  // namespace

#pragma GCC visibility push(default)

// Names of our own, since the headers declare the real ones.
ssize_t Read(int fd, void* data, std::size_t size) asm("read");
ssize_t Write(int fd, const void* data, std::size_t size) asm("write");
ssize_t WriteAt(int fd, const void* data, std::size_t size, off_t offset) asm("pwrite");
ssize_t WritePieces(int fd, const iovec* pieces, int count) asm("writev");
int Close(int fd) asm("close");
int Flush(int fd) asm("fsync");
int FlushData(int fd) asm("fdatasync");
int Poll(pollfd* wanted, nfds_t count, int timeout) asm("poll");
int Await(int fd, epoll_event* events, int count, int timeout,
          const sigset_t* mask) asm("epoll_pwait");
int StartThread(pthread_t* thread, const pthread_attr_t* options, void* (*run)(void*),
                void* argument) asm("pthread_create");
long SystemCall(long number, long a, long b, long c, long d, long e, long f) asm("syscall");

#pragma GCC visibility pop

ssize_t Read(int fd, void* data, std::size_t size) {
  static auto* const next = Next<decltype(Read)>("read");
  return Transfer("read", fd, size, [&](std::size_t part) { return next(fd, data, part); });
}

ssize_t Write(int fd, const void* data, std::size_t size) {
  static auto* const next = Next<decltype(Write)>("write");
  return Transfer("write", fd, size, [&](std::size_t part) { return next(fd, data, part); });
}

ssize_t WriteAt(int fd, const void* data, std::size_t size, off_t offset) {
  static auto* const next = Next<decltype(WriteAt)>("pwrite");
  return Transfer("write", fd, size,
                  [&](std::size_t part) { return next(fd, data, part, offset); });
}

ssize_t WritePieces(int fd, const iovec* pieces, int count) {
  ssize_t written = 0;
  for (const iovec& piece : std::span(pieces, count)) {
    const ssize_t moved = Write(fd, piece.iov_base, piece.iov_len);
    if (moved < 0) return written > 0 ? written : moved;
    written += moved;
    if (std::cmp_less(moved, piece.iov_len)) break;
  }
  return written;
}

// As in the kernel, the descriptor is gone even if this fails.
int Close(int fd) {
  static auto* const next = Next<decltype(Close)>("close");
  const bool is_faulty = IsFaulty("close", fd);
  const int status = next(fd);
  return is_faulty ? Fault() : status;
}

int Flush(int fd) {
  if (IsInterrupted()) return Refuse(EINTR);
  return IsFaulty("fsync", fd) ? Fault() : Next<decltype(Flush)>("fsync")(fd);
}

int FlushData(int fd) { return Flush(fd); }

int Poll(pollfd* wanted, nfds_t count, int timeout) {
  static auto* const next = Next<decltype(Poll)>("poll");
  return IsInterrupted() ? Refuse(EINTR) : next(wanted, count, timeout);
}

int Await(int fd, epoll_event* events, int count, int timeout, const sigset_t* mask) {
  static auto* const next = Next<decltype(Await)>("epoll_pwait");
  return timeout != 0 && IsInterrupted() ? Refuse(EINTR) : next(fd, events, count, timeout, mask);
}

int StartThread(pthread_t* thread, const pthread_attr_t* options, void* (*run)(void*),
                void* argument) {
  static std::atomic<std::int64_t> left = Number("FAULT_THREADS", INT_MAX);
  if (left-- <= 0) return EAGAIN;
  return Next<decltype(StartThread)>("pthread_create")(thread, options, run, argument);
}

// libuv closes and copies by number.
long SystemCall(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_close) return Close(static_cast<int>(a));
  if (number == SYS_copy_file_range && IsFaulty("write", static_cast<int>(c))) return Fault();
  return Next<decltype(SystemCall)>("syscall")(number, a, b, c, d, e, f);
}
