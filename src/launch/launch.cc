#include "src/launch/launch.h"

#include <utility>

#include "src/engine/platform.h"
#include "src/image/embedded_library.h"

namespace gyre {

Runtime& StartRuntime(const Launch& launch) {
  InitializeV8(launch.v8_flags);
  static auto* const runtime = new Runtime(EmbeddedLibrary());
  return *runtime;
}

void RunScript(Runtime& runtime, Launch launch) {
  const v8::HandleScope handles(runtime.isolate());
  runtime.Run(ToJs(runtime.isolate(), std::move(launch)).ToLocalChecked());
}

}  // namespace gyre
