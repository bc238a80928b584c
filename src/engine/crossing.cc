#include "src/engine/crossing.h"

#include <v8-exception.h>

#include <array>
#include <cstdio>

#include "src/engine/microtask_counts.h"
#include "src/engine/runtime.h"
#include "src/engine/throw_site.h"

namespace gyre {
namespace {

constexpr int kHandlerFailedExitCode = 7;

}  // namespace

void Crossing::Start() {
  drain_queues_.Reset(runtime_.isolate(), runtime_.Hook("drainQueues"));
  microtasks_ = &MicrotaskCounts::Of(runtime_.context());
}

Crossing::End Crossing::Enter(v8::Local<v8::Function> function,
                              std::span<v8::Local<v8::Value>> arguments,
                              v8::Local<v8::Data> async_context) {
  Loop& loop = runtime_.loop();
  if (runtime_.is_stopping()) return End::kCallThrew;
  if (depth_ == 0) ++loop.queues().crossings;

  const TaskId task = loop.current_task();
  if (task != kNoTask) loop.Notify(&Observer::OnCallbackBegin, task);
  const bool returned = Call(function, arguments, async_context);
  if (task != kNoTask) loop.Notify(&Observer::OnCallbackEnd, task);

  if (returned) return Leave();
  loop.SyncWithQueues();
  return End::kCallThrew;
}

Crossing::End Crossing::Leave() {
  if (depth_ > 0) return End::kClean;
  const bool drained = Drain();
  runtime_.loop().SyncWithQueues();
  return drained ? End::kClean : End::kDrainThrew;
}

bool Crossing::Drain() {
  const Loop& loop = runtime_.loop();
  loop.Notify(&Observer::OnDrainBegin);
  ++depth_;
  const bool drained = DrainQueues();
  --depth_;
  loop.Notify(&Observer::OnDrainEnd);
  // A checkpoint swallows a termination, and there may be JavaScript below this call.
  if (!drained && runtime_.is_stopping()) runtime_.isolate()->TerminateExecution();
  return drained;
}

bool Crossing::DrainQueues() {
  const QueueState& queues = runtime_.loop().queues();
  // With no tick, a drain begins with the microtasks and seldom needs more.
  if (queues.ticks_queued == 0 && !RunMicrotasks()) return false;
  if (queues.ticks_queued == 0 && queues.rejections_queued == 0) return true;
  v8::Isolate* isolate = runtime_.isolate();
  const v8::HandleScope handles(isolate);
  if (!Call(drain_queues_.Get(isolate)) || runtime_.is_stopping()) return false;
  isolate->ClearKeptObjects();
  return true;
}

bool Crossing::RunMicrotasks() {
  if (runtime_.is_stopping()) return false;
  if (microtasks_->waiting > 0 || runtime_.loop().is_observed()) {
    runtime_.isolate()->PerformMicrotaskCheckpoint();
  } else {
    // The rest of what a checkpoint does: a WeakRef keeps its target until here.
    runtime_.isolate()->ClearKeptObjects();
  }
  return !runtime_.is_stopping();
}

bool Crossing::Call(v8::Local<v8::Function> function, std::span<v8::Local<v8::Value>> arguments,
                    v8::Local<v8::Data> async_context) {
  if (runtime_.is_stopping()) return false;
  v8::Isolate* isolate = runtime_.isolate();
  const v8::Local<v8::Data> outer_context = isolate->GetContinuationPreservedEmbedderDataV2();
  if (!async_context.IsEmpty()) isolate->SetContinuationPreservedEmbedderDataV2(async_context);

  ++depth_;
  const v8::TryCatch caught(isolate);
  const bool returned = !function
                             ->Call(isolate, runtime_.context(), v8::Undefined(isolate),
                                    static_cast<int>(arguments.size()), arguments.data())
                             .IsEmpty();
  // The handlers see the async context of the callback that threw.
  if (!returned && !runtime_.is_stopping()) ReportUncaught(caught.Exception(), caught.Message());
  --depth_;

  isolate->SetContinuationPreservedEmbedderDataV2(outer_context);
  return returned;
}

void Crossing::ReportUncaught(v8::Local<v8::Value> thrown, v8::Local<v8::Message> message) {
  if (runtime_.is_stopping()) return;
  v8::Isolate* isolate = runtime_.isolate();
  const v8::TryCatch caught(isolate);
  std::array<v8::Local<v8::Value>, 2> arguments{thrown, v8::Undefined(isolate)};
  if (!ToJs(isolate, ThrowSite::Of(isolate, message)).ToLocal(&arguments[1]) ||
      runtime_.CallHook("handleUncaught", arguments).IsEmpty()) {
    if (runtime_.is_stopping()) return;
    (void)std::fputs("gyre: an uncaught exception could not be reported\n", stderr);
    runtime_.End(kHandlerFailedExitCode);
  }
}

}  // namespace gyre
