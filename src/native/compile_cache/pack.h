// One file of the cache, with all that a program compiled: a header, the entries' bytes, and an
// index. Opening a file for each module would cost as much as compiling a small one.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "src/base/file.h"

namespace gyre {

// It guards against accidents only: whoever can change a module or the cache can run code anyway.
inline std::uint64_t Digest(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

struct PackKey {
  std::uint64_t slot;    // Which module. A pack has one entry for each.
  std::uint64_t source;  // What the entry was made from.
};

struct PackEntry {
  PackKey key;
  std::uint64_t checksum;
  std::uint32_t offset;
  std::uint32_t size;
};

class Pack {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;

  // Nothing if it is damaged.
  static std::optional<Pack> Open(UniqueFd file);

  // Nothing if the entry is absent, stale or damaged. The bytes last until the next call.
  std::optional<std::string_view> Read(const PackKey& key);

  [[nodiscard]] const std::vector<PackEntry>& entries() const { return entries_; }
  // The processor time of the longest run that wrote it.
  [[nodiscard]] std::uint64_t run_milliseconds() const { return run_milliseconds_; }

 private:
  UniqueFd file_;
  std::vector<PackEntry> entries_;  // In order of slot.
  std::uint64_t run_milliseconds_ = 0;
  OwnedBytes buffer_;
};

class PackWriter {
 public:
  explicit PackWriter(int fd);

  // Leaves out what would make the pack too large.
  void Add(const PackKey& key, std::string_view bytes);
  // Returns whether the file is whole.
  bool Finish(std::uint64_t run_milliseconds);

  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  void Append(Bytes bytes);

  int fd_;
  std::vector<PackEntry> entries_;
  std::size_t size_ = 0;
  bool has_failed_ = false;
};

}  // namespace gyre
