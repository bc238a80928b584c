// What V8 and libuv know about errors.

#include <v8-exception.h>

#include "src/engine/binding.h"
#include "src/engine/call_site.h"
#include "src/engine/throw_site.h"

namespace gyre {
namespace {

// Where an error was made, or for a syntax error, what it is about.
std::optional<ThrowSite> LocateError(v8::Isolate* isolate, JsValue error) {
  if (!error->IsNativeError()) return std::nullopt;
  return ThrowSite::Of(isolate, v8::Exception::CreateMessage(isolate, error));
}

// Text for any value, without running any of the script's code.
v8::MaybeLocal<v8::String> DescribeSafely(Runtime& runtime, JsValue value) {
  return value->ToDetailString(runtime.context());
}

std::optional<std::string> CallerFile(v8::Isolate* isolate) {
  return CallSite::OfScript(isolate).transform([](const CallSite& site) { return site.file; });
}

Error SystemError(int uv_code, const std::string& syscall, std::optional<std::string> path,
                  std::optional<std::string> dest) {
  return FailSystem(uv_code, {.syscall = syscall, .path = std::move(path), .dest = std::move(dest)})
      .error();
}

}  // namespace

void DefineErrors(Module& module) {
  module.Harmless<&LocateError>("locateError");
  module.Harmless<&DescribeSafely>("describeSafely");
  module.Harmless<&CallerFile>("callerFile");
  module.Harmless<&SystemError>("systemError");
}

}  // namespace gyre
