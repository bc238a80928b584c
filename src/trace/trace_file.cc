#include "src/trace/trace_file.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace gyre::trace {
namespace {

constexpr std::size_t kBufferSize = std::size_t{64} * 1024;

bool IsSameInode(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool IsOpenAs(const std::string& path, int fd) {
  struct stat named{};
  struct stat open{};
  return stat(path.c_str(), &named) == 0 && fstat(fd, &open) == 0 && IsSameInode(named, open);
}

// Our own descriptor, which the script cannot close.
Result<UniqueFd> Duplicate(int fd) {
  const int copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (copy < 0) return FailSystem(-errno, {.syscall = "dup"});
  return UniqueFd(copy);
}

void ReportLoss(const std::string& path, const Error& error) {
  if (path.empty()) return;
  (void)WriteAll(STDERR_FILENO,
                 "gyre: the trace in " + path + " stops early: " + error.message + "\n");
}

}  // namespace

Result<TraceFile> TraceFile::OnStandardError() {
  return Duplicate(STDERR_FILENO).transform([](UniqueFd fd) {
    return TraceFile(std::move(fd), "", false);
  });
}

Result<TraceFile> TraceFile::Create(const std::string& path) {
  // Opening it again would give the trace an offset of its own, and it would overwrite the output.
  for (const int standard : {STDERR_FILENO, STDOUT_FILENO}) {
    if (!IsOpenAs(path, standard)) continue;
    return Duplicate(standard).transform(
        [&](UniqueFd fd) { return TraceFile(std::move(fd), path, false); });
  }

  Result<UniqueFd> fd = OpenFile({path}, O_WRONLY | O_CREAT);
  if (!fd) return Failure(fd.error());
  struct stat status{};
  const bool is_regular = fstat(fd->get(), &status) == 0 && S_ISREG(status.st_mode);
  if (is_regular && flock(fd->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    const std::size_t stem = path.size() - ExtensionOf(path).size();
    return Create(path.substr(0, stem) + "." + std::to_string(getpid()) + path.substr(stem));
  }
  if (is_regular && ftruncate(fd->get(), 0) != 0) {
    return FailSystem(-errno, {.syscall = "ftruncate", .path = path});
  }
  return TraceFile(*std::move(fd), path, is_regular);
}

void TraceFile::Append(std::string_view text) {
  if (has_failed_) return;
  buffer_ += text;
  if (buffer_.size() >= kBufferSize) Flush();
}

void TraceFile::Flush() {
  if (buffer_.empty()) return;
  const std::size_t added = buffer_.size();
  if (is_regular_) buffer_ += trailer_;
  const Result<void> result = WriteAtEnd(buffer_);
  buffer_.clear();
  if (result) {
    written_ += added;
    return;
  }

  has_failed_ = true;
  // The trailer needs no new space, so this leaves a whole file even on a full disk.
  if (is_regular_ && written_ > 0 && WriteAtEnd(trailer_)) {
    (void)ftruncate(fd_.get(), static_cast<off_t>(written_ + trailer_.size()));
  }
  ReportLoss(path_, result.error());
}

void TraceFile::Finish() {
  if (!is_regular_) Append(trailer_);
  Flush();
  // A network file system can put off a write's error until now.
  if (is_regular_ && !has_failed_ && close(fd_.Release()) != 0) {
    ReportLoss(path_, FailSystem(-errno, {.syscall = "close"}).error());
  }
}

Result<void> TraceFile::WriteAtEnd(std::string_view text) {
  if (is_regular_ && lseek(fd_.get(), static_cast<off_t>(written_), SEEK_SET) < 0) {
    return FailSystem(-errno, {.syscall = "lseek"});
  }
  return WriteAll(fd_.get(), text);
}

bool TraceFile::IsSharedWith(int fd) const {
  struct stat ours{};
  struct stat theirs{};
  return fstat(fd_.get(), &ours) == 0 && fstat(fd, &theirs) == 0 && IsSameInode(ours, theirs);
}

bool TraceFile::IsTerminal() const { return isatty(fd_.get()) == 1; }

bool IsSameFile(const std::string& path, const std::string& other) {
  struct stat one{};
  struct stat two{};
  return stat(path.c_str(), &one) == 0 && stat(other.c_str(), &two) == 0 && IsSameInode(one, two);
}

std::string_view ExtensionOf(std::string_view path) {
  const std::size_t mark = path.find_last_of("./");
  return mark != std::string_view::npos && path[mark] == '.' ? path.substr(mark) : "";
}

}  // namespace gyre::trace
