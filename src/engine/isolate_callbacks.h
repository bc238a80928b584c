#pragma once

#include <v8-isolate.h>

namespace gyre {

// Routes what V8 has to report (rejections, stack traces, its own uncaught errors and running out
// of memory) to lib/ or to the user.
void InstallIsolateCallbacks(v8::Isolate* isolate);

// An isolate is made with this, since making it can be what fails.
void OnOutOfMemory(const char* location, const v8::OOMDetails& details);
// For memory that runs out before there is an isolate, or outside V8.
void InstallOutOfMemoryHandlers();

}  // namespace gyre
