#pragma once

#include <unistd.h>

#include <string_view>

#include "src/base/file.h"

namespace gyre {

// Writes to stdout. A failure is explained on stderr, unless it is only that the reader has gone.
inline bool PrintResult(std::string_view text) {
  const Result<void> written = WriteAll(STDOUT_FILENO, text);
  if (!written && written.error().code != "EPIPE") {
    (void)WriteAll(STDERR_FILENO, "gyre: output was lost: " + written.error().message + "\n");
  }
  return written.has_value();
}

}  // namespace gyre
