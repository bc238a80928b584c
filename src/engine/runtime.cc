#include "src/engine/runtime.h"

#include <unistd.h>
#include <v8-exception.h>
#include <v8-typed-array.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "src/engine/builtins.h"
#include "src/engine/convert.h"
#include "src/engine/isolate_callbacks.h"
#include "src/engine/throw_site.h"

namespace gyre {
namespace {

std::uint64_t UsableMemory() {
  const std::uint64_t limit = uv_get_constrained_memory();
  return limit == 0 ? uv_get_total_memory() : std::min(limit, uv_get_total_memory());
}

}  // namespace

Runtime::Runtime(const Library& library, WithoutContext /*unused*/)
    : library_(library),
      engine_tasks_(std::make_shared<EngineTasks>(*this)),
      isolate_(v8::Isolate::Allocate()),
      crossing_(std::make_unique<Crossing>(*this)) {
  engine_tasks_->inbox().Open(loop_);
  isolate_->SetData(0, this);
}

Runtime::Runtime(const Library& library) : Runtime(library, WithoutContext{}) {
  v8::Isolate::CreateParams parameters = IsolateParameters();
  parameters.snapshot_blob = &library.snapshot();
  v8::Isolate::Initialize(isolate_, parameters);
  isolate_->Enter();
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
  InstallIsolateCallbacks(isolate_);

  const v8::HandleScope handles(isolate_);
  EnterContext(v8::Context::FromSnapshot(isolate_, 0).ToLocalChecked());
  hooks_.Reset(isolate_, context()->GetDataFromSnapshotOnce<v8::Object>(0).ToLocalChecked());

  run_timers_.Reset(isolate_, Hook("runTimers"));
  run_immediates_.Reset(isolate_, Hook("runImmediates"));
  crossing_->Start();
  const auto queues = CallHook("getQueueState").ToLocalChecked().As<v8::Float64Array>();
  loop_.Attach(*this, *static_cast<QueueState*>(queues->Buffer()->Data()));
  for (const NativeModule& native : library.natives()) {
    if (native.on_start != nullptr) native.on_start(*this);
  }
}

Runtime::~Runtime() {
  engine_tasks_->inbox().Close();
  if (snapshot_creator_) {
    snapshot_creator_.reset();
  } else {
    ReleaseContext();
    isolate_->Exit();
  }
  isolate_->Dispose();
}

std::string Runtime::MakeSnapshot(const Library& library) {
  Runtime runtime(library, WithoutContext{});
  v8::Isolate* isolate = runtime.isolate_;
  v8::SnapshotCreator& creator =
      runtime.snapshot_creator_.emplace(isolate, runtime.IsolateParameters());
  {
    const v8::HandleScope handles(isolate);
    creator.SetDefaultContext(v8::Context::New(isolate));  // What the vm module starts from.
    const v8::Local<v8::Context> context = v8::Context::New(isolate);
    runtime.EnterContext(context);
    const v8::TryCatch caught(isolate);
    v8::Local<v8::Value> hooks;
    if (!BootLibrary(isolate).ToLocal(&hooks)) PanicOnThrow(isolate, caught);
    creator.AddData(context, hooks);
    runtime.ReleaseContext();
    creator.AddContext(context);
  }
  const v8::StartupData blob = creator.CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  const std::unique_ptr<const char[]> owner(blob.data);
  if (!blob.CanBeRehashed()) Panic("the snapshot would fix V8's hash seed");
  return {blob.data, static_cast<std::size_t>(blob.raw_size)};
}

v8::Isolate::CreateParams Runtime::IsolateParameters() const {
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator_shared.reset(v8::ArrayBuffer::Allocator::NewDefaultAllocator());
  parameters.external_references = library_.external_references();
  parameters.constraints.ConfigureDefaults(UsableMemory(), 0);
  return parameters;
}

void Runtime::EnterContext(v8::Local<v8::Context> context) {
  context_.Reset(isolate_, context);
  context->Enter();
}

void Runtime::ReleaseContext() {
  const v8::HandleScope handles(isolate_);
  context()->Exit();
  states_.clear();
  crossing_.reset();
  run_immediates_.Reset();
  run_timers_.Reset();
  hooks_.Reset();
  context_.Reset();
}

std::size_t Runtime::NewStateSlot() {
  static std::atomic<std::size_t> slots = 0;
  return slots++;
}

v8::Local<v8::Function> Runtime::Hook(std::string_view name) {
  v8::Local<v8::Value> hook;
  if (!hooks_.Get(isolate_)->Get(context(), Name(isolate_, name)).ToLocal(&hook) ||
      !hook->IsFunction()) {
    Panic("there is no hook named " + std::string(name));
  }
  return hook.As<v8::Function>();
}

v8::MaybeLocal<v8::Value> Runtime::CallHook(std::string_view name,
                                            std::span<v8::Local<v8::Value>> arguments) {
  return Hook(name)->Call(context(), v8::Undefined(isolate_), static_cast<int>(arguments.size()),
                          arguments.data());
}

void Runtime::Run(v8::Local<v8::Value> launch) {
  loop_.EnterPhase(Phase::kMain);
  EnterProcessHook("start", "script", {&launch, 1});
  do {
    do {
      loop_.Run();
      engine_tasks_->CatchUp();
    } while (loop_.IsAlive());
    loop_.EnterPhase(Phase::kExit);
    EnterProcessHook("emitBeforeExit", "beforeExit");
  } while (loop_.IsAlive());
  EnterProcessHook("emitExit", "exit");
  Exit(CallHook("finalExitCode").ToLocalChecked().As<v8::Int32>()->Value());
}

void Runtime::EnterProcessHook(std::string_view name, std::string_view label,
                               std::span<v8::Local<v8::Value>> arguments) {
  const v8::HandleScope handles(isolate_);
  const TaskId id = loop_.Announce(TaskKind::kProcess, label);
  const Loop::TaskScope scope(loop_, id);
  // Unlike a callback and `beforeExit` (throw-in-beforeexit-defers-its-ticks), the others drain
  // even after a throw (core-throw-in-main-with-handler).
  const bool threw = crossing_->Enter(Hook(name), arguments) == Crossing::End::kCallThrew;
  if (threw && label != "beforeExit") crossing_->Leave();
  loop_.Notify(&Observer::OnRetired, id);
}

void Runtime::Exit(int code) {
  loop_.Notify(&Observer::OnExit, code);
  uv_tty_reset_mode();
  _exit(code);
}

void Runtime::RunTimers(double now) {
  const v8::HandleScope handles(isolate_);
  v8::Local<v8::Value> argument = v8::Number::New(isolate_, now);
  // After a handled throw the batch goes on, against the same clock. One in the final drain ends
  // the phase (throw-in-tick-after-timers-ends-phase).
  while (crossing_->Enter(run_timers_.Get(isolate_), {&argument, 1}) == Crossing::End::kCallThrew) {
  }
}

void Runtime::RunImmediates() {
  const v8::HandleScope handles(isolate_);
  do {
    crossing_->Enter(run_immediates_.Get(isolate_));
  } while (loop_.queues().immediates_interrupted != 0);
}

}  // namespace gyre
