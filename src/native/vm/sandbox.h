// A global object whose properties are those of another object, its sandbox. The language's own
// globals stay on the real global object, and show wherever the sandbox has no such name.

#pragma once

#include <v8-context.h>
#include <v8-template.h>

namespace gyre::vm {

v8::Local<v8::ObjectTemplate> SandboxedGlobal(v8::Isolate* isolate);

// For a context made from that template.
void AttachSandbox(v8::Local<v8::Context> context, v8::Local<v8::Object> sandbox);

}  // namespace gyre::vm
