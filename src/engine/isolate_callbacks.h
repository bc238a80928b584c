#pragma once

#include <v8-isolate.h>

namespace gyre {

// Routes what V8 has to report (rejections, stack traces, its own uncaught errors and running out
// of memory) to lib/ or to the user.
void InstallIsolateCallbacks(v8::Isolate* isolate);

}  // namespace gyre
