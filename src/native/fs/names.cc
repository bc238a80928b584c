// Making, following and removing the names of files and folders.

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <vector>

#include "src/native/fs/module.h"
#include "src/native/fs/operation.h"
#include "src/native/fs/system.h"
#include "src/native/fs/values.h"

namespace gyre::fs {
namespace {

struct TemporaryFile {
  FileName path;
  int fd = -1;

  static constexpr std::tuple kFields{Field{"path", &TemporaryFile::path},
                                      Field{"fd", &TemporaryFile::fd}};
};

Result<void> Rename(const Path& from, const Path& to) {
  return Subject{"rename", &from, &to}.Try([&] { return rename(from.c_str(), to.c_str()); });
}

Result<void> Link(const Path& from, const Path& to) {
  return Subject{"link", &from, &to}.Try([&] { return link(from.c_str(), to.c_str()); });
}

Result<void> Symlink(const Path& target, const Path& path) {
  return Subject{"symlink", &target, &path}.Try(
      [&] { return symlink(target.c_str(), path.c_str()); });
}

Result<void> Unlink(const Path& path) {
  return Subject{"unlink", &path}.Try([&] { return unlink(path.c_str()); });
}

Result<FileName> ToName(const UvCall& call, const Subject& subject, bool is_raw) {
  return call.Check(subject).transform(
      [&] { return FileName{static_cast<const char*>(call.request().ptr), is_raw}; });
}

Result<FileName> ReadLink(const Path& path, bool is_raw) {
  return ToName(UvCall(uv_fs_readlink, path.c_str()), {"readlink", &path}, is_raw);
}

Result<FileName> RealPath(const Path& path, bool is_raw) {
  return ToName(UvCall(uv_fs_realpath, path.c_str()), {"realpath", &path}, is_raw);
}

// As `RealPath`, but an error names the part of the absolute `path` that is at fault.
Result<FileName> RealPathByParts(const Path& path, bool is_raw) {
  if (Result<FileName> real = RealPath(path, is_raw)) return real;
  for (std::size_t end = 0; end != std::string::npos;) {
    end = path.bytes.find('/', end + 1);
    const Path part{path.bytes.substr(0, end)};
    struct stat status{};
    if (lstat(part.c_str(), &status) != 0) return Subject{"lstat", &part}.Fail(-errno);
    if (stat(part.c_str(), &status) != 0) return Subject{"stat", &part}.Fail(-errno);
  }
  // It leads to something that has no name, as /dev/stdin does to a pipe.
  return FileName{path.bytes, is_raw};
}

Result<void> MakeFolder(const Path& path, mode_t mode) {
  return Subject{"mkdir", &path}.Try([&] { return mkdir(path.c_str(), mode); });
}

// Empty if the path has only one part.
std::string_view ParentOf(std::string_view path) {
  const std::size_t slash = path.rfind('/', path.find_last_not_of('/'));
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash);
}

// Gives the outermost folder that it made.
Result<std::optional<FileName>> MakeFolders(const Path& path, mode_t mode) {
  std::optional<FileName> first;
  const auto ensure = [&](std::string_view name) {
    const std::string folder(name);
    if (TEMP_FAILURE_RETRY(mkdir(folder.c_str(), mode)) == 0) {
      if (!first) first = FileName{folder};
      return 0;
    }
    if (errno != EEXIST) return errno;
    struct stat status{};
    if (stat(folder.c_str(), &status) != 0) return errno;
    return S_ISDIR(status.st_mode) ? 0 : EEXIST;
  };

  std::vector<std::string_view> missing{path.bytes};
  int error = ensure(missing.back());
  while (error == ENOENT && !ParentOf(missing.back()).empty()) {
    error = ensure(missing.emplace_back(ParentOf(missing.back())));
  }
  for (missing.pop_back(); error == 0 && !missing.empty(); missing.pop_back()) {
    error = ensure(missing.back());
  }
  if (error != 0) return Subject{"mkdir", &path}.Fail(-error);
  return first;
}

Result<void> RemoveFolder(const Path& path) {
  return Subject{"rmdir", &path}.Try([&] { return rmdir(path.c_str()); });
}

Path PatternOf(const Path& prefix) { return {prefix.bytes + "XXXXXX"}; }

Result<FileName> MakeTemporaryFolder(const Path& prefix, bool is_raw) {
  const Path pattern = PatternOf(prefix);
  const UvCall call(uv_fs_mkdtemp, pattern.c_str());
  return call.Check({"mkdtemp", &pattern}).transform([&] {
    return FileName{call.request().path, is_raw};
  });
}

Result<TemporaryFile> MakeTemporaryFile(const Path& prefix, bool is_raw) {
  const Path pattern = PatternOf(prefix);
  const UvCall call(uv_fs_mkstemp, pattern.c_str());
  return call.Check({"mkstemp", &pattern}).transform([&] {
    return TemporaryFile{.path = {call.request().path, is_raw}, .fd = call.status()};
  });
}

}  // namespace

void DefineNames(Module& module) {
  DefineQuery<"fs.readlink", &ReadLink>(module);
  DefineQuery<"fs.realpath", &RealPathByParts>(module);
  DefineQuery<"fs.realpathNative", &RealPath>(module);
  DefineChange<"fs.link", &Link>(module);
  DefineChange<"fs.mkdir", &MakeFolder>(module);
  DefineChange<"fs.mkdirRecursive", &MakeFolders>(module);
  DefineChange<"fs.mkdtemp", &MakeTemporaryFolder>(module);
  DefineChange<"fs.mkstemp", &MakeTemporaryFile>(module);
  DefineChange<"fs.rename", &Rename>(module);
  DefineChange<"fs.rmdir", &RemoveFolder>(module);
  DefineChange<"fs.symlink", &Symlink>(module);
  DefineChange<"fs.unlink", &Unlink>(module);
}

}  // namespace gyre::fs
