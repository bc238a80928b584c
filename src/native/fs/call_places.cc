// Tells cheaply whether the JavaScript stack is one that has been seen before.
//
// A stack trace costs more than a small pool job, since V8 must undo its optimisations to find each
// frame's position. The profiler's sample is only the return addresses, and equal addresses mean
// equal positions for as long as no code is moved or freed, which only a full collection does.

#include <v8-callbacks.h>
#include <v8-unwinder.h>

#include <array>
#include <cstdint>

#include "src/native/fs/module.h"

namespace gyre::fs {
namespace {

constexpr std::size_t kDepth = 24;

class CallPlaces {
 public:
  CallPlaces() : isolate_(v8::Isolate::GetCurrent()) {
    isolate_->AddGCPrologueCallback(Forget, this, v8::kGCTypeMarkSweepCompact);
  }
  CallPlaces(const CallPlaces&) = delete;
  CallPlaces& operator=(const CallPlaces&) = delete;
  ~CallPlaces() { isolate_->RemoveGCPrologueCallback(Forget, this); }

  v8::Local<v8::Object> Current() {
    Addresses addresses{};
    v8::RegisterState registers;
    registers.sp = registers.fp = __builtin_frame_address(0);
    v8::SampleInfo sample{};
    isolate_->GetStackSample(registers, addresses.data(), addresses.size(), &sample);
    if (sample.frames_count == 0) return v8::Object::New(isolate_);

    std::uintptr_t hash = 0;
    for (void* address : addresses) hash += reinterpret_cast<std::uintptr_t>(address);
    Place& place = places_[hash % places_.size()];
    if (!place.record.IsEmpty() && place.addresses == addresses) return place.record.Get(isolate_);

    const std::uint64_t collections = collections_;
    const v8::Local<v8::Object> record = v8::Object::New(isolate_);
    if (collections == collections_) place = {addresses, v8::Global<v8::Object>(isolate_, record)};
    return record;
  }

 private:
  using Addresses = std::array<void*, kDepth>;

  struct Place {
    Addresses addresses{};
    v8::Global<v8::Object> record;
  };

  static void Forget(v8::Isolate* /*isolate*/, v8::GCType /*type*/, v8::GCCallbackFlags /*flags*/,
                     void* data) {
    auto& self = *static_cast<CallPlaces*>(data);
    ++self.collections_;
    for (Place& place : self.places_) place.record.Reset();
  }

  v8::Isolate* isolate_;
  std::uint64_t collections_ = 0;
  std::array<Place, 61> places_;  // A prime, since addresses are aligned.
};

// An object for lib/ to keep notes in. Calls get the same one only if their innermost `kDepth`
// frames are at the same positions.
v8::Local<v8::Object> RecordOfPlace(Runtime& runtime) {
  return runtime.State<CallPlaces>().Current();
}

}  // namespace

void DefineCallPlaces(Module& module) { module.Harmless<&RecordOfPlace>("recordOfPlace"); }

}  // namespace gyre::fs
