// Listing folders, and removing them with all that they hold.

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "src/native/fs/module.h"
#include "src/native/fs/operation.h"
#include "src/native/fs/system.h"
#include "src/native/fs/values.h"

namespace gyre::fs {
namespace {

struct Entry {
  std::string name;
  uv_dirent_type_t type = UV_DIRENT_UNKNOWN;
};

// Entries as JavaScript takes them, with no object for each.
struct Listing {
  std::vector<FileName> names;
  std::string types;  // A `uv_dirent_type_t` for each name.

  void Add(Entry entry, bool is_raw) {
    names.push_back({std::move(entry.name), is_raw});
    types.push_back(static_cast<char>(entry.type));
  }

  static constexpr std::tuple kFields{Field{"names", &Listing::names},
                                      Field{"types", &Listing::types}};
};

uv_dirent_type_t TypeOf(int folder, const char* name, unsigned type) {
  // Some file systems record no types.
  if (struct stat status{};
      type == DT_UNKNOWN && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
    type = IFTODT(status.st_mode);
  }
  // In the order of `uv_dirent_type_t`.
  constexpr std::array<unsigned, 8> kTypes{DT_UNKNOWN, DT_REG,  DT_DIR, DT_LNK,
                                           DT_FIFO,    DT_SOCK, DT_CHR, DT_BLK};
  return static_cast<uv_dirent_type_t>((std::ranges::find(kTypes, type) - kTypes.begin()) %
                                       kTypes.size());
}

// Adds the entries of one system call, and says whether more may follow. The kernel keeps the
// position, so an open folder is a plain descriptor, which a job can use with no lock.
Result<bool> ReadSome(int folder, const Subject& subject, std::vector<Entry>& entries) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the kernel fills it.
  alignas(dirent64) std::array<char, std::size_t{32} * 1024> records;
  const auto size = subject.Count(
      [&] { return syscall(SYS_getdents64, folder, records.data(), records.size()); });
  if (!size) return Failure(size.error());
  for (std::size_t offset = 0; offset < *size;) {
    const auto* record = reinterpret_cast<const dirent64*>(&records[offset]);
    const char* name = &records[offset + offsetof(dirent64, d_name)];
    if (std::strcmp(name, ".") != 0 && std::strcmp(name, "..") != 0) {
      entries.push_back({name, TypeOf(folder, name, record->d_type)});
    }
    offset += record->d_reclen;
  }
  return *size > 0;
}

Result<std::vector<Entry>> ReadAll(int folder, const Subject& subject) {
  std::vector<Entry> entries;
  for (;;) {
    const Result<bool> has_more = ReadSome(folder, subject, entries);
    if (!has_more) return Failure(has_more.error());
    if (!*has_more) return entries;
  }
}

Result<UniqueFd> OpenAt(int parent, const char* name, int flags, const Subject& subject) {
  return subject
      .Count([&] { return openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags); })
      .transform([](std::size_t fd) { return UniqueFd(static_cast<int>(fd)); });
}

Result<int> OpenFolder(const Path& path) {
  return OpenAt(AT_FDCWD, path.c_str(), 0, {"opendir", &path}).transform(&UniqueFd::Release);
}

// Empty at the end.
Result<Listing> ReadFolder(int folder, bool is_raw) {
  std::vector<Entry> entries;
  Result<bool> has_more = true;
  while (entries.empty() && *has_more) {
    has_more = ReadSome(folder, {"readdir"}, entries);
    if (!has_more) return Failure(has_more.error());
  }
  Listing listing;
  for (Entry& entry : entries) listing.Add(std::move(entry), is_raw);
  return listing;
}

Path Join(const Path& folder, const std::string& name) {
  if (name.empty()) return folder;
  return {folder.bytes + (folder.bytes.ends_with('/') ? "" : "/") + name};
}

// A folder that a listing goes through.
struct Visit {
  std::string prefix;      // Its path from the root, with a slash after it. Empty for the root.
  std::size_t parent = 0;  // An index among the visits.
  dev_t device = 0;
  ino_t inode = 0;
};

// Notes which folder the visit has come to, and says whether it is already inside that folder.
bool IsCycle(std::vector<Visit>& visits, std::size_t index, int folder) {
  struct stat status{};
  if (fstat(folder, &status) != 0) return false;
  visits[index].device = status.st_dev;
  visits[index].inode = status.st_ino;
  while (index != 0) {
    index = visits[index].parent;
    if (visits[index].device == status.st_dev && visits[index].inode == status.st_ino) return true;
  }
  return false;
}

bool LeadsToFolder(int parent, const Entry& entry) {
  if (entry.type != UV_DIRENT_LINK) return entry.type == UV_DIRENT_DIR;
  struct stat status{};
  return fstatat(parent, entry.name.c_str(), &status, 0) == 0 && S_ISDIR(status.st_mode);
}

// Sorted in each folder, and breadth first.
Result<Listing> List(const Path& root, bool is_recursive, bool is_raw) {
  Listing listing;
  std::vector<Visit> visits(1);
  for (std::size_t index = 0; index < visits.size(); ++index) {
    const std::string prefix = std::move(visits[index].prefix);
    const Path path = Join(root, prefix.substr(0, prefix.size() - 1));
    const Subject subject{"scandir", &path};
    const Result<UniqueFd> folder = OpenAt(AT_FDCWD, path.c_str(), 0, subject);
    if (!folder) return Failure(folder.error());
    if (is_recursive && IsCycle(visits, index, folder->get())) continue;

    Result<std::vector<Entry>> entries = ReadAll(folder->get(), subject);
    if (!entries) return Failure(entries.error());
    std::ranges::sort(*entries, {}, &Entry::name);
    for (Entry& entry : *entries) {
      if (is_recursive && LeadsToFolder(folder->get(), entry)) {
        visits.push_back({.prefix = prefix + entry.name + "/", .parent = index});
      }
      entry.name.insert(0, prefix);
      listing.Add(std::move(entry), is_raw);
    }
  }
  return listing;
}

// Removes a tree by descriptors, so that a folder swapped for a link leads nowhere else, and with a
// stack of its own, so that depth cannot overflow the thread's.
class Removal {
 public:
  static Result<void> Run(const Path& root, uv_dirent_type_t type) {
    Removal removal;
    Result<void> result = removal.Remove({root.bytes, type});
    while (result && !removal.open_.empty()) result = removal.Step();
    return result;
  }

 private:
  struct Folder {
    std::string name;
    UniqueFd fd;
    std::vector<Entry> left;
  };

  Result<void> Step() {
    Folder& folder = open_.back();
    if (folder.left.empty()) {
      const std::string name = std::move(folder.name);
      open_.pop_back();
      return Check(Unlink(name, AT_REMOVEDIR), "rmdir", name);
    }
    const Entry entry = std::move(folder.left.back());
    folder.left.pop_back();
    return Remove(entry);
  }

  Result<void> Remove(const Entry& entry) {
    if (entry.type != UV_DIRENT_DIR) return Check(Unlink(entry.name, 0), "unlink", entry.name);
    // An empty folder need not be readable, and one that can never go keeps what it holds.
    const int status = Unlink(entry.name, AT_REMOVEDIR);
    if (status != UV_ENOTEMPTY && status != UV_EEXIST) return Check(status, "rmdir", entry.name);

    const Subject subject{"scandir"};
    Result<UniqueFd> fd = OpenAt(Innermost(), entry.name.c_str(), O_NOFOLLOW, subject);
    auto entries = fd.and_then([&](const UniqueFd& open) { return ReadAll(open.get(), subject); });
    if (!entries) return Check(entries.error().uv_code, subject.syscall, entry.name);
    open_.push_back({entry.name, *std::move(fd), *std::move(entries)});
    return {};
  }

  [[nodiscard]] int Innermost() const { return open_.empty() ? AT_FDCWD : open_.back().fd.get(); }

  [[nodiscard]] int Unlink(const std::string& name, int flags) const {
    return TEMP_FAILURE_RETRY(unlinkat(Innermost(), name.c_str(), flags)) == 0 ? 0 : -errno;
  }

  // What someone else has removed first is as good as removed.
  [[nodiscard]] Result<void> Check(int status, const char* syscall, const std::string& name) const {
    if (status == 0 || status == UV_ENOENT) return {};
    Path path;
    for (const Folder& folder : open_) {
      path.bytes += folder.name + (folder.name.ends_with('/') ? "" : "/");
    }
    path.bytes += name;
    return Subject{syscall, &path}.Fail(status);
  }

  std::vector<Folder> open_;
};

bool MayPass(int uv_code) {
  constexpr std::array kPassing{UV_EBUSY, UV_EMFILE, UV_ENFILE, UV_ENOTEMPTY, UV_EPERM};
  return std::ranges::contains(kPassing, uv_code);
}

// False if it leaves a folder alone for want of `is_recursive`.
Result<bool> Remove(const Path& path, bool is_recursive, bool may_be_missing, std::uint32_t retries,
                    std::uint32_t delay) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) {
    if (errno == ENOENT && may_be_missing) return true;
    return Subject{"lstat", &path}.Fail(-errno);
  }
  const bool is_folder = S_ISDIR(status.st_mode);
  if (is_folder && !is_recursive) return false;
  for (std::uint32_t tried = 0;; ++tried) {
    const Result<void> removed = Removal::Run(path, is_folder ? UV_DIRENT_DIR : UV_DIRENT_FILE);
    if (removed) return true;
    if (tried == retries || !MayPass(removed.error().uv_code)) return Failure(removed.error());
    uv_sleep(delay * (tried + 1));
  }
}

}  // namespace

void DefineFolders(Module& module) {
  DefineOpener<"fs.opendir", &OpenFolder>(module);
  DefineQuery<"fs.readdir", &List>(module);
  DefineQuery<"fs.readEntries", &ReadFolder>(module);
  DefineChange<"fs.rm", &Remove>(module);
}

}  // namespace gyre::fs
