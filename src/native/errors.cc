// What V8 and libuv know about errors.

#include <uv.h>
#include <v8-debug.h>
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

// From now on, a `ThrowSite` has its frames.
void TraceThrows(v8::Isolate* isolate) {
  constexpr int kFrames = 32;
  isolate->SetCaptureStackTraceForUncaughtExceptions(true, kFrames);
}

Error SystemError(int uv_code, const std::string& syscall, std::optional<std::string> path,
                  std::optional<std::string> dest) {
  return FailSystem(uv_code, {.syscall = syscall, .path = std::move(path), .dest = std::move(dest)})
      .error();
}

struct KnownError {
  int number = 0;
  std::string_view name;
  std::string_view message;

  static constexpr std::tuple kFields{Field{"errno", &KnownError::number},
                                      Field{"name", &KnownError::name},
                                      Field{"message", &KnownError::message}};
};

std::vector<KnownError> ListSystemErrors() {
#define GYRE_KNOWN_ERROR(code, text) {.number = UV_##code, .name = #code, .message = (text)},
  return {UV_ERRNO_MAP(GYRE_KNOWN_ERROR)};
#undef GYRE_KNOWN_ERROR
}

struct Frame {
  v8::Local<v8::String> function_name;
  std::string script_id;
  v8::Local<v8::String> script_name;
  int line = 0;
  int column = 0;

  static constexpr std::tuple kFields{
      Field{"functionName", &Frame::function_name}, Field{"scriptId", &Frame::script_id},
      Field{"scriptName", &Frame::script_name}, Field{"lineNumber", &Frame::line},
      Field{"columnNumber", &Frame::column}};
};

// Innermost first, whatever a script has done to `Error.stackTraceLimit` or `prepareStackTrace`.
std::vector<Frame> ListFrames(v8::Isolate* isolate, std::uint16_t limit) {
  const auto or_empty = [&](v8::Local<v8::String> text) {
    return text.IsEmpty() ? v8::String::Empty(isolate) : text;
  };
  const v8::Local<v8::StackTrace> stack = v8::StackTrace::CurrentStackTrace(isolate, limit);
  std::vector<Frame> frames;
  for (int i = 0; i < stack->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = stack->GetFrame(isolate, static_cast<unsigned>(i));
    frames.push_back({.function_name = or_empty(frame->GetFunctionName()),
                      .script_id = std::to_string(frame->GetScriptId()),
                      .script_name = or_empty(frame->GetScriptName()),
                      .line = frame->GetLineNumber(),
                      .column = frame->GetColumn()});
  }
  return frames;
}

}  // namespace

void DefineErrors(Module& module) {
  module.Harmless<&LocateError>("locateError");
  module.Harmless<&DescribeSafely>("describeSafely");
  module.Harmless<&CallerFile>("callerFile");
  module.Harmless<&TraceThrows>("traceThrows");
  module.Harmless<&SystemError>("systemError");
  module.Harmless<&ListSystemErrors>("listSystemErrors");
  module.Harmless<&ListFrames>("listFrames");
}

}  // namespace gyre
