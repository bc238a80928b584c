#include "src/engine/native_object.h"

#include <v8-template.h>

#include <cstdint>
#include <list>

namespace gyre::binding {
namespace {

struct Holder {
  NativeType type;
  std::shared_ptr<NativeObject> object;
  std::int64_t external_size;
  v8::Global<v8::Object> wrapper = {};
  std::list<Holder>::iterator place = {};
};

// V8 runs no weak callbacks when an isolate ends, so the runtime owns whatever is still held.
struct Holders {
  v8::Global<v8::FunctionTemplate> wrapper_class;
  std::list<Holder> all;
};

v8::Local<v8::FunctionTemplate> WrapperClass(v8::Isolate* isolate) {
  auto& stored = Runtime::From(isolate).State<Holders>().wrapper_class;
  if (stored.IsEmpty()) {
    // A script can reach the constructor, and so make an instance that holds nothing.
    const auto refuse = [](const CallInfo& info) {
      Throw(info.GetIsolate(),
            Fail(ErrorClass::kTypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor").error());
    };
    stored.Reset(isolate, v8::FunctionTemplate::New(isolate, refuse));
    stored.Get(isolate)->InstanceTemplate()->SetInternalFieldCount(1);
  }
  return stored.Get(isolate);
}

void Release(const v8::WeakCallbackInfo<Holder>& info) {
  const Holder& holder = *info.GetParameter();
  info.GetIsolate()->AdjustAmountOfExternalAllocatedMemory(-holder.external_size);
  Runtime::From(info.GetIsolate()).State<Holders>().all.erase(holder.place);
}

}  // namespace

MaybeJsValue Wrap(v8::Isolate* isolate, NativeType type, std::shared_ptr<NativeObject> object) {
  Runtime& runtime = Runtime::From(isolate);
  v8::Local<v8::Object> wrapper;
  if (!WrapperClass(isolate)
           ->InstanceTemplate()
           ->NewInstance(runtime.context())
           .ToLocal(&wrapper)) {
    return {};
  }
  const auto size = static_cast<std::int64_t>(object->ExternalSize());
  std::list<Holder>& all = runtime.State<Holders>().all;
  Holder& holder = all.emplace_front(type, std::move(object), size);
  holder.place = all.begin();
  holder.wrapper.Reset(isolate, wrapper);
  holder.wrapper.SetWeak(&holder, Release, v8::WeakCallbackType::kParameter);
  wrapper->SetAlignedPointerInInternalField(0, &holder, v8::kEmbedderDataTypeTagDefault);
  isolate->AdjustAmountOfExternalAllocatedMemory(size);
  return wrapper;
}

const std::shared_ptr<NativeObject>* Unwrap(v8::Isolate* isolate, NativeType type, JsValue value) {
  if (!WrapperClass(isolate)->HasInstance(value)) return nullptr;
  const auto* holder =
      static_cast<Holder*>(value.As<v8::Object>()->GetAlignedPointerFromInternalField(
          isolate, 0, v8::kEmbedderDataTypeTagDefault));
  return holder->type == type ? &holder->object : nullptr;
}

}  // namespace gyre::binding
