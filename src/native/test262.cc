// What a host of test262 needs and no script can do.

#include <v8-template.h>

#include "src/engine/binding.h"

namespace gyre {
namespace {

// An object like `document.all`: it passes for undefined, and a call of it gives null.
v8::MaybeLocal<v8::Object> MakeUndetectable(Runtime& runtime) {
  const v8::Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(runtime.isolate());
  shape->MarkAsUndetectable();
  shape->SetCallAsFunctionHandler(
      [](const v8::FunctionCallbackInfo<v8::Value>& call) { call.GetReturnValue().SetNull(); });
  return shape->NewInstance(runtime.context());
}

// Makes `Atomics.wait` throw, as on a page's main thread.
void ForbidBlocking(v8::Isolate* isolate) { isolate->SetAllowAtomicsWait(false); }

}  // namespace

void DefineTest262(Module& module) {
  module.Harmless<&MakeUndetectable>("makeUndetectable");
  module.Harmless<&ForbidBlocking>("forbidBlocking");
}

}  // namespace gyre
