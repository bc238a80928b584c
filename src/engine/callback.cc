#include "src/engine/callback.h"

namespace gyre {

StoredFunction::StoredFunction(v8::Isolate* isolate, v8::Local<v8::Function> function)
    : isolate_(isolate), function_(isolate, function) {
  const v8::Local<v8::Data> context = isolate->GetContinuationPreservedEmbedderDataV2();
  if (context != v8::Undefined(isolate)) async_context_.Reset(isolate, context);
}

void StoredFunction::Enter(std::span<JsValue> arguments) const {
  Runtime::From(isolate_).crossing().Enter(function_.Get(isolate_), arguments,
                                           async_context_.Get(isolate_));
}

}  // namespace gyre
