#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "src/base/file.h"

namespace gyre {

// A folder of cached files that nobody else can read or change. It is held open, so that no
// renaming of its parents can put another in its place.
class CacheFolder {
 public:
  // Nothing if it is missing, a link, another user's, or open to others.
  static std::optional<CacheFolder> Open(const std::string& path);
  static std::optional<CacheFolder> OpenOrMake(const std::string& path);

  // Nothing unless it is a plain file that is private too.
  [[nodiscard]] std::optional<UniqueFd> Read(const std::string& name) const;
  // Readers see the old file or all of the new one, which `write` fills or else returns false.
  // Then the files used longest ago go, until the folder is within its bounds.
  void Replace(const std::string& name, const std::function<bool(int fd)>& write) const;

 private:
  explicit CacheFolder(UniqueFd fd) : fd_(std::move(fd)) {}

  void Trim() const;

  UniqueFd fd_;
};

}  // namespace gyre
