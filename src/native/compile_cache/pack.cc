#include "src/native/compile_cache/pack.h"

#include <unistd.h>

#include <algorithm>
#include <span>

namespace gyre {
namespace {

// The format needs no version, since each build of gyre has files of its own.
struct Header {
  std::uint64_t checksum;  // Of the index and `run_milliseconds`.
  std::uint64_t run_milliseconds;
  std::uint32_t index_offset;
  std::uint32_t entry_count;
};

template <class T>
MutableBytes BytesOf(std::span<T> values) {
  return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

std::uint64_t Checksum(std::span<PackEntry> index, std::uint64_t run_milliseconds) {
  return Digest(std::string_view(BytesOf(index))) ^ run_milliseconds;
}

std::uint64_t SlotOf(const PackEntry& entry) { return entry.key.slot; }

// A short read is one more way to miss.
bool ReadAt(int fd, MutableBytes target, std::uint32_t offset) {
  return pread(fd, target.data(), target.size(), offset) == std::ssize(target);
}

}  // namespace

std::optional<Pack> Pack::Open(UniqueFd file) {
  Header header{};
  if (!ReadAt(file.get(), BytesOf(std::span(&header, 1)), 0) ||
      header.entry_count > kMostBytes / sizeof(PackEntry)) {
    return std::nullopt;
  }
  Pack pack;
  pack.entries_.resize(header.entry_count);
  if (!ReadAt(file.get(), BytesOf(std::span(pack.entries_)), header.index_offset) ||
      Checksum(pack.entries_, header.run_milliseconds) != header.checksum) {
    return std::nullopt;
  }
  pack.file_ = std::move(file);
  pack.run_milliseconds_ = header.run_milliseconds;
  return pack;
}

std::optional<std::string_view> Pack::Read(const PackKey& key) {
  const auto entry = std::ranges::lower_bound(entries_, key.slot, {}, SlotOf);
  if (entry == entries_.end() || entry->key.slot != key.slot || entry->key.source != key.source ||
      !buffer_.Resize(entry->size) ||
      !ReadAt(file_.get(), {buffer_.data(), buffer_.size()}, entry->offset) ||
      Digest(buffer_.view()) != entry->checksum) {
    return std::nullopt;
  }
  return buffer_.view();
}

// Writing the header's place first finds a full disk before any work is done.
PackWriter::PackWriter(int fd) : fd_(fd) {
  Header blank{};
  Append(BytesOf(std::span(&blank, 1)));
}

void PackWriter::Append(Bytes bytes) {
  has_failed_ = has_failed_ || !WriteAll(fd_, bytes);
  size_ += bytes.size();
}

void PackWriter::Add(const PackKey& key, std::string_view bytes) {
  if (size_ + bytes.size() + ((entries_.size() + 1) * sizeof(PackEntry)) > Pack::kMostBytes) return;
  entries_.emplace_back(key, Digest(bytes), size_, bytes.size());
  Append(bytes);
}

bool PackWriter::Finish(std::uint64_t run_milliseconds) {
  std::ranges::sort(entries_, {}, SlotOf);
  Header header{.checksum = Checksum(entries_, run_milliseconds),
                .run_milliseconds = run_milliseconds,
                .index_offset = static_cast<std::uint32_t>(size_),
                .entry_count = static_cast<std::uint32_t>(entries_.size())};
  Append(BytesOf(std::span(entries_)));
  return !has_failed_ && lseek(fd_, 0, SEEK_SET) == 0 &&
         WriteAll(fd_, BytesOf(std::span(&header, 1)));
}

}  // namespace gyre
