// Standard output and standard error. Writes block, so nothing is ever left to flush.

#include <unistd.h>

#include "src/engine/binding.h"

namespace gyre {
namespace {

Result<void> WriteBytes(Loop& loop, int fd, Bytes data) {
  loop.Notify(&Observer::OnOutput, fd, data);
  return WriteAll(fd, data);
}

Result<void> WriteText(Loop& loop, int fd, const std::string& text) {
  return WriteBytes(loop, fd, text);
}

bool IsTerminal(int fd) { return isatty(fd) == 1; }

}  // namespace

void DefineStdio(Module& module) {
  module.Harmless<&WriteBytes>("writeBytes");
  module.Harmless<&WriteText>("writeText");
  module.Harmless<&IsTerminal>("isTerminal");
}

}  // namespace gyre
