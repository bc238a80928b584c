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
  // V8 adds a script's column offset to the columns of its first line, which the text lacks.
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  const int line = message->GetLineNumber(context).FromMaybe(0);
  const int shift = line == origin.LineOffset() + 1 ? origin.ColumnOffset() : 0;
  return ThrowSite{.file = ToUtf8(isolate, file.As<v8::String>()),
                   .line = line,
                   .start_column = message->GetStartColumn() - shift,
                   .end_column = message->GetEndColumn() - shift,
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
