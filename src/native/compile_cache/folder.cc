#include "src/native/compile_cache/folder.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "src/base/owned.h"

namespace gyre {
namespace {

constexpr std::size_t kMostFiles = 256;
constexpr std::int64_t kMostBytes = std::int64_t{256} << 20;
// Nothing else in the folder is ever removed.
constexpr std::string_view kExtension = ".code";

std::string FileName(const std::string& name) { return name + std::string(kExtension); }

std::optional<UniqueFd> OpenPrivate(int folder, const std::string& name, mode_t type) {
  // A pipe in the file's place must not block.
  const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  UniqueFd fd(openat(folder, name.c_str(), type == S_IFDIR ? flags | O_DIRECTORY : flags));
  struct stat status{};
  if (fd.get() < 0 || fstat(fd.get(), &status) != 0 || status.st_uid != geteuid() ||
      (status.st_mode & (S_IFMT | S_IRWXG | S_IRWXO)) != type) {
    return std::nullopt;
  }
  return fd;
}

// Root can write anywhere, and a group's right to do so says nothing of root's welcome.
bool IsShared(const struct stat& folder) {
  return (folder.st_mode & (geteuid() == 0 ? S_IWOTH : S_IWGRP | S_IWOTH)) != 0;
}

// Not inside another user's own folder, which is where HOME points under `sudo -E`.
bool MakeFolder(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string::npos) return false;
  const std::string parent = path.substr(0, std::max<std::size_t>(slash, 1));
  struct stat status{};
  if (stat(parent.c_str(), &status) != 0) {
    if (errno != ENOENT || !MakeFolder(parent)) return false;
  } else if (status.st_uid != geteuid() && !IsShared(status)) {
    return false;
  }
  return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST;
}

}  // namespace

std::optional<CacheFolder> CacheFolder::Open(const std::string& path) {
  std::optional<UniqueFd> fd = OpenPrivate(AT_FDCWD, path, S_IFDIR);
  if (!fd) return std::nullopt;
  return CacheFolder(*std::move(fd));
}

std::optional<CacheFolder> CacheFolder::OpenOrMake(const std::string& path) {
  return Open(path).or_else([&] { return MakeFolder(path) ? Open(path) : std::nullopt; });
}

std::optional<UniqueFd> CacheFolder::Read(const std::string& name) const {
  return OpenPrivate(fd_.get(), FileName(name), S_IFREG);
}

void CacheFolder::Replace(const std::string& name, const std::function<bool(int fd)>& write) const {
  // One that a killed process leaves behind is trimmed in its turn.
  const std::string partial = FileName(name + "-" + std::to_string(uv_hrtime()));
  const UniqueFd file(openat(fd_.get(), partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             S_IRUSR | S_IWUSR));
  if (file.get() < 0) return;
  if (!write(file.get()) ||
      renameat(fd_.get(), partial.c_str(), fd_.get(), FileName(name).c_str()) != 0) {
    unlinkat(fd_.get(), partial.c_str(), 0);
  }
  Trim();
}

void CacheFolder::Trim() const {
  struct File {
    std::string name;
    std::int64_t size;
    std::int64_t last_use;
  };
  UniqueFd listed(openat(fd_.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  const Owned<DIR, closedir> listing(fdopendir(listed.get()));
  if (!listing) return;
  std::ignore = listed.Release();

  std::vector<File> files;
  while (const dirent* entry = readdir(listing.get())) {
    struct stat status{};
    if (std::string_view(entry->d_name).ends_with(kExtension) &&
        fstatat(fd_.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      files.emplace_back(entry->d_name, status.st_size, std::max(status.st_atime, status.st_mtime));
    }
  }
  std::ranges::sort(files, std::greater(), &File::last_use);
  std::size_t count = 0;
  std::int64_t bytes = 0;
  for (const File& file : files) {
    bytes += file.size;
    if (++count > kMostFiles || bytes > kMostBytes) unlinkat(fd_.get(), file.name.c_str(), 0);
  }
}

}  // namespace gyre
