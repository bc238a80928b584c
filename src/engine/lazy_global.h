#pragma once

#include <v8-function-callback.h>

namespace gyre {

// Gives a lazy global its value. It is here because the snapshot must know its address.
void LoadGlobal(v8::Local<v8::Name> name, const v8::PropertyCallbackInfo<v8::Value>& access);

}  // namespace gyre
