#include "src/engine/throw_site.h"

namespace gyre {

std::optional<ThrowSite> ThrowSite::Of(v8::Isolate* isolate, v8::Local<v8::Message> message) {
  if (message.IsEmpty()) return std::nullopt;
  const v8::Local<v8::Context> context = isolate->GetCurrentContext();
  const v8::Local<v8::Value> file = message->GetScriptResourceName();
  v8::Local<v8::String> source_line;
  if (!file->IsString() || !message->GetSourceLine(context).ToLocal(&source_line)) {
    return std::nullopt;
  }
  return ThrowSite{.file = ToUtf8(isolate, file.As<v8::String>()),
                   .line = message->GetLineNumber(context).FromMaybe(0),
                   .start_column = message->GetStartColumn(),
                   .end_column = message->GetEndColumn(),
                   .source_line = ToUtf8(isolate, source_line)};
}

void PanicOnThrow(v8::Isolate* isolate, const v8::TryCatch& caught) {
  const ThrowSite site = ThrowSite::Of(isolate, caught.Message()).value_or(ThrowSite{});
  const v8::Local<v8::Value> detail =
      caught.StackTrace(isolate->GetCurrentContext()).FromMaybe(caught.Exception());
  Panic(site.file + ":" + std::to_string(site.line) + ": " +
        *v8::String::Utf8Value(isolate, detail));
}

}  // namespace gyre
