// Standard output and standard error. Writes block, so nothing is ever left to flush.

#include <sys/ioctl.h>
#include <unistd.h>

#include "src/engine/binding.h"
#include "src/engine/text.h"
#include "src/engine/text_scratch.h"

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

Result<void> WriteText(Runtime& runtime, int fd, v8::Local<v8::String> text) {
  Scratch scratch;
  const std::size_t capacity = Utf8Capacity(runtime.isolate(), text);
  char* bytes = scratch.Reserve(capacity);
  if (bytes == nullptr) return FailAllocation();
  const std::size_t size = WriteString(runtime.isolate(), text, Encoding::kUtf8, {bytes, capacity});
  return WriteBytes(runtime.loop(), fd, {bytes, size});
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
