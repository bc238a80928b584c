// Standard output and standard error. Writes block, so nothing is ever left to flush.

#include <sys/ioctl.h>
#include <unistd.h>

#include "src/engine/binding.h"

namespace gyre {
namespace {

Result<void> WriteBytes(Loop& loop, int fd, Bytes data) {
  if (fd == STDOUT_FILENO || fd == STDERR_FILENO) {
    loop.Notify(&Observer::OnOutput, fd, data);
  } else {
    loop.driver().BeforeEffect();
  }
  return WriteAll(fd, data);
}

Result<void> WriteText(Loop& loop, int fd, const std::string& text) {
  return WriteBytes(loop, fd, text);
}

bool IsTerminal(int fd) { return isatty(fd) == 1; }

// "tty", "pipe", "tcp", "udp", "file" or "unknown".
std::string_view DescriptorType(int fd) {
  const char* name = uv_handle_type_name(uv_guess_handle(fd));
  return name == nullptr ? "unknown" : name;
}

// Columns and rows, or nothing if `fd` is not a terminal.
std::vector<int> WindowSize(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0) return {};
  return {size.ws_col, size.ws_row};
}

}  // namespace

void DefineStdio(Module& module) {
  module.Harmless<&WriteBytes>("writeBytes");
  module.Harmless<&WriteText>("writeText");
  module.Harmless<&IsTerminal>("isTerminal");
  module.Harmless<&DescriptorType>("descriptorType");
  module.Harmless<&WindowSize>("windowSize");
}

}  // namespace gyre
