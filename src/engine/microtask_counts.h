#pragma once

#include <v8-context.h>
#include <v8-version.h>

#include <cstddef>
#include <cstdint>

namespace gyre {

// The start of V8's own microtask queue, which its API keeps hidden. Reading it tells, with no
// call, whether a checkpoint has work to do and whether anything was queued since an earlier look.
// Nothing writes to it. lib/loop/microtasks.js reads the low halves of the counts.
struct MicrotaskCounts {
  static const MicrotaskCounts& Of(v8::Local<v8::Context> context) {
    return *reinterpret_cast<const MicrotaskCounts*>(context->GetMicrotaskQueue());
  }

  const void* virtual_table;
  std::intptr_t waiting;
  std::byte ring[24];  // NOLINT(modernize-avoid-c-arrays)
  std::intptr_t finished;
  std::byte scopes[28];  // NOLINT(modernize-avoid-c-arrays)
  bool is_running;
};

static_assert(V8_MAJOR_VERSION == 14 && V8_MINOR_VERSION == 6,
              "check MicrotaskCounts against V8's src/execution/microtask-queue.h");

}  // namespace gyre
