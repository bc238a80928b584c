#include "src/launch/launch.h"

#include <sys/mman.h>

#include <charconv>
#include <ranges>
#include <utility>

#include "src/engine/platform.h"
#include "src/image/embedded_library.h"

namespace gyre {

Runtime& StartRuntime(const Launch& launch) {
  InitializeV8(launch.v8_flags);
  static auto* const runtime = new Runtime(EmbeddedLibrary());
  return *runtime;
}

// Starting made no threads (platform.h), so a fork lacks nothing but memory: V8 marks its pages as
// not to be inherited, and this undoes that.
Runtime& StartRuntimeForForks(const Launch& launch) {
  Runtime& runtime = StartRuntime(launch);
  const Result<OwnedBytes> maps = ReadFile({"/proc/self/maps"});
  if (!maps) Panic(maps.error().message);
  for (const auto line : std::views::split(maps->view(), '\n')) {
    const char* const line_end = line.data() + line.size();
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    const auto [dash, error] = std::from_chars(line.data(), line_end, begin, 16);
    if (error != std::errc()) continue;
    std::from_chars(dash + 1, line_end, end, 16);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gave the address as text.
    madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DOFORK);
  }
  return runtime;
}

void ResumeInFork(Runtime& runtime) {
  if (const int status = uv_loop_fork(runtime.loop().uv()); status < 0) Panic(uv_strerror(status));
}

void RunScript(Runtime& runtime, Launch launch) {
  const v8::HandleScope handles(runtime.isolate());
  runtime.Run(ToJs(runtime.isolate(), std::move(launch)).ToLocalChecked());
}

}  // namespace gyre
