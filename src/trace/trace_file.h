#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "src/base/file.h"

namespace gyre::trace {

// Where a trace goes. Each flush ends a regular file with the trailer, which the next flush writes
// over, so the file is whole however the process ends.
class TraceFile {
 public:
  static Result<TraceFile> OnStandardError();
  // If another gyre is writing to `path`, as a parent with the same options is, this process's id
  // goes into the name.
  static Result<TraceFile> Create(const std::string& path);

  // `trailer` must outlive the file.
  void SetTrailer(std::string_view trailer) { trailer_ = trailer; }
  void Append(std::string_view text);
  // A failure is reported once, on standard error, and ends the trace but not the script.
  void Flush();
  void Finish();

  // Whether what is written to `fd` appears among the trace's lines by itself.
  [[nodiscard]] bool IsSharedWith(int fd) const;
  [[nodiscard]] bool IsTerminal() const;
  [[nodiscard]] std::size_t size() const { return written_ + buffer_.size(); }

 private:
  TraceFile(UniqueFd fd, std::string path, bool is_regular)
      : fd_(std::move(fd)), path_(std::move(path)), is_regular_(is_regular) {}

  Result<void> WriteAtEnd(std::string_view text);

  UniqueFd fd_;
  std::string path_;  // Empty for standard error.
  bool is_regular_;   // And ours alone.
  bool has_failed_ = false;
  std::string_view trailer_;
  std::string buffer_;
  std::size_t written_ = 0;  // Without the trailer.
};

// False if either does not exist.
bool IsSameFile(const std::string& path, const std::string& other);

// ".json" for "a.b/c.json", and empty if there is none.
std::string_view ExtensionOf(std::string_view path);

}  // namespace gyre::trace
