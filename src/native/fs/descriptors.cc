#include "src/native/fs/descriptors.h"

#include <sys/stat.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <utility>

namespace gyre::fs {
namespace {

using Identity = std::pair<dev_t, ino_t>;

Identity IdentityOf(int fd) {
  struct stat status{};
  fstat(fd, &status);
  return {status.st_dev, status.st_ino};
}

struct Table {
  std::mutex mutex;
  std::map<int, std::pair<const OwnedDescriptors*, Identity>> owners;
};

Table& TheTable() {
  static Table table;
  return table;
}

}  // namespace

OwnedDescriptors::~OwnedDescriptors() {
  if (!is_tracking) return;
  const std::scoped_lock lock(TheTable().mutex);
  std::erase_if(TheTable().owners, [this](const auto& entry) {
    const auto& [owner, identity] = entry.second;
    // A stream that was given the descriptor may have closed it, and freed the number for another.
    if (owner == this && IdentityOf(entry.first) == identity) close(entry.first);
    return owner == this;
  });
}

void OwnedDescriptors::Add(int fd) const {
  if (!is_tracking) return;
  const Identity identity = IdentityOf(fd);
  const std::scoped_lock lock(TheTable().mutex);
  TheTable().owners[fd] = {this, identity};
}

void OwnedDescriptors::Forget(int fd) {
  const std::scoped_lock lock(TheTable().mutex);
  TheTable().owners.erase(fd);
}

}  // namespace gyre::fs
