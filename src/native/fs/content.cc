// Opening files, and moving what is in them.

#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "src/native/fs/descriptors.h"
#include "src/native/fs/module.h"
#include "src/native/fs/operation.h"
#include "src/native/fs/system.h"
#include "src/native/fs/values.h"

namespace gyre::fs {
namespace {

bool IsOutput(int fd) { return fd == STDOUT_FILENO || fd == STDERR_FILENO; }

std::vector<uv_buf_t> PiecesOf(const Buffers& buffers) {
  std::vector<uv_buf_t> pieces;
  pieces.reserve(buffers.list.size());
  // Not `uv_buf_init`, whose length stops short of 4 GiB.
  for (const PinnedBytes& buffer : buffers.list) {
    pieces.push_back({.base = buffer.bytes.data(), .len = buffer.bytes.size()});
  }
  return pieces;
}

std::vector<uv_buf_t> PiecesOf(const Data& data) {
  const auto* text = std::get_if<std::string>(&data);
  if (text == nullptr) return PiecesOf(std::get<Buffers>(data));
  // libuv has one type of buffer for reading and for writing.
  return {{.base = const_cast<char*>(text->data()), .len = text->size()}};
}

Result<int> Open(const Path& path, int flags, std::uint32_t mode) {
  return OpenFile(path, flags, static_cast<int>(mode)).transform(&UniqueFd::Release);
}

Result<void> Close(int fd) { return UvCall(uv_fs_close, fd).Check({"close"}); }

Result<void> Flush(int fd) {
  return Subject{"fsync"}.Try([&] { return fsync(fd); });
}

Result<void> FlushData(int fd) {
  return Subject{"fdatasync"}.Try([&] { return fdatasync(fd); });
}

// Closes a file that it opened, and reports a failure to: a network file system can put off a
// write's error until then.
template <class Change>
Result<void> ChangeFile(const File& file, int flags, std::uint32_t mode, Change change) {
  if (const int* fd = std::get_if<int>(&file)) return change(*fd);
  return Open(std::get<Path>(file), flags, mode).and_then([&](int fd) {
    Result<void> changed = change(fd);
    Result<void> closed = Close(fd);
    return changed ? closed : changed;
  });
}

Result<void> Truncate(const File& file, std::int64_t size) {
  return ChangeFile(file, O_RDWR, 0, [&](int fd) {
    return Subject{"ftruncate"}.Try([&] { return ftruncate(fd, size); });
  });
}

Result<std::size_t> Read(int fd, const Buffers& buffers, Position position) {
  const std::vector<uv_buf_t> pieces = PiecesOf(buffers);
  for (;;) {
    const UvCall call(uv_fs_read, fd, pieces.data(), pieces.size(), position.offset);
    if (call.status() == UV_EINTR) continue;
    return call.Check({"read"}).transform(
        [&] { return static_cast<std::size_t>(call.request().result); });
  }
}

Result<std::size_t> WriteWhole(int fd, const Data& data) {
  std::size_t written = 0;
  for (const uv_buf_t& piece : PiecesOf(data)) {
    if (auto done = WriteAll(fd, {piece.base, piece.len}); !done) return Failure(done.error());
    written += piece.len;
  }
  return written;
}

// Writes less than all only if an error cuts it short, which the next write then meets.
Result<std::size_t> Write(int fd, const Data& data, Position position) {
  // Scripts treat these like console.log, and do not expect EAGAIN from a full pipe.
  if (IsOutput(fd) && position.offset < 0) return WriteWhole(fd, data);
  const std::vector<uv_buf_t> pieces = PiecesOf(data);
  const UvCall call(uv_fs_write, fd, pieces.data(), pieces.size(), position.offset);
  // The status is an int, which a count of 2 GiB overflows.
  if (call.request().result > 0) return static_cast<std::size_t>(call.request().result);
  return call.Check({"write"}).transform([] { return std::size_t{0}; });
}

Result<Content> ReadContent(const File& file, int flags, bool is_text) {
  const int* fd = std::get_if<int>(&file);
  return (fd != nullptr ? ReadToEnd(*fd) : ReadFile(std::get<Path>(file), flags))
      .transform([&](OwnedBytes bytes) { return Content{std::move(bytes), is_text}; });
}

Result<void> WriteContent(const File& file, const Data& data, int flags, std::uint32_t mode) {
  return ChangeFile(file, flags, mode, [&](int fd) {
    return WriteWhole(fd, data).and_then([](std::size_t /*count*/) { return Result<void>(); });
  });
}

Result<void> CopyFile(const Path& from, const Path& to, int mode) {
  const Subject subject{"copyfile", &from, &to};
  // Unless it is told that the file is new, libuv truncates it, and ext4 then writes it out as it
  // closes, which takes many times as long as the copy.
  const UvCall fresh(uv_fs_copyfile, from.c_str(), to.c_str(), mode | UV_FS_COPYFILE_EXCL);
  if (fresh.status() != UV_EEXIST || (mode & UV_FS_COPYFILE_EXCL) != 0) return fresh.Check(subject);
  return UvCall(uv_fs_copyfile, from.c_str(), to.c_str(), mode).Check(subject);
}

void GuardFlags(Loop& loop, int flags) {
  if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) loop.driver().BeforeEffect();
}

void GuardData(Loop& loop, Timing timing, int fd, const Data& data) {
  if (!IsOutput(fd)) {
    loop.driver().BeforeEffect();
  } else if (timing == Timing::kNow) {
    for (const uv_buf_t& piece : PiecesOf(data)) {
      loop.Notify(&Observer::OnOutput, fd, Bytes(piece.base, piece.len));
    }
  }
}

constexpr auto kGuardOpen = [](Loop& loop, Timing /*timing*/, const auto& /*file*/, int flags,
                               auto /*other*/) { GuardFlags(loop, flags); };

constexpr auto kGuardWrite = [](Loop& loop, Timing timing, const File& file, const Data& data,
                                auto... /*others*/) {
  const int* fd = std::get_if<int>(&file);
  GuardData(loop, timing, fd != nullptr ? *fd : -1, data);
};

void TrackDescriptors(Runtime& runtime) { runtime.State<OwnedDescriptors>().is_tracking = true; }

Result<void> CloseForScript(int fd) {
  OwnedDescriptors::Forget(fd);
  return Close(fd);
}

}  // namespace

void DefineContent(Module& module) {
  DefineOpener<"fs.open", &Open, kGuardOpen>(module);
  module.Harmless<&TrackDescriptors>("trackDescriptors");
  DefineGuarded<"fs.readFile", &ReadContent, kGuardOpen>(module);
  DefineGuarded<"fs.write", &Write, kGuardWrite>(module);
  DefineGuarded<"fs.writeFile", &WriteContent, kGuardWrite>(module);
  DefineQuery<"fs.close", &CloseForScript>(module);
  DefineQuery<"fs.read", &Read>(module);
  DefineChange<"fs.copyFile", &CopyFile>(module);
  DefineChange<"fs.fdatasync", &FlushData>(module);
  DefineChange<"fs.fsync", &Flush>(module);
  DefineChange<"fs.truncate", &Truncate>(module);
}

}  // namespace gyre::fs
