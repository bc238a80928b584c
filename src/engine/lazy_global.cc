#include "src/engine/lazy_global.h"

#include <v8-context.h>

#include "src/engine/runtime.h"

namespace gyre {

void LoadGlobal(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& access) {
  v8::Local<v8::Value> argument = name;
  v8::Local<v8::Value> value;
  if (Runtime::From(access.GetIsolate()).CallHook("loadGlobal", {&argument, 1}).ToLocal(&value)) {
    access.GetReturnValue().Set(value);
  }
}

}  // namespace gyre
