// The structured clone algorithm within one isolate, on V8's serializer.

#include <v8-value-serializer.h>
#include <v8-wasm.h>

#include <cstdlib>

#include "src/engine/binding.h"

namespace gyre {
namespace {

// Both ends of one copy. What cannot be written as bytes waits in `shared_`, by its index.
class Cloner final : v8::ValueSerializer::Delegate, v8::ValueDeserializer::Delegate {
 public:
  Cloner(v8::Isolate* isolate, JsValue clone_key, v8::Local<v8::Function> make_error)
      : isolate_(isolate),
        context_(isolate->GetCurrentContext()),
        clone_key_(clone_key),
        make_error_(make_error),
        writer_(isolate, this) {}

  MaybeJsValue Clone(JsValue value, const std::vector<v8::Local<v8::ArrayBuffer>>& transfers) {
    for (std::uint32_t i = 0; i < transfers.size(); ++i)
      writer_.TransferArrayBuffer(i, transfers[i]);
    writer_.WriteHeader();
    if (writer_.WriteValue(context_, value).IsNothing()) return {};
    const auto [data, size] = writer_.Release();
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> owned(data, &std::free);

    // Only now, since a getter may have detached one.
    for (const auto buffer : transfers) {
      if (buffer->IsDetachable() && !buffer->WasDetached()) continue;
      ThrowDataCloneError(Name(isolate_, "Cannot transfer object of unsupported type."));
      return {};
    }
    v8::ValueDeserializer& reader = reader_.emplace(isolate_, data, size, AsReader());
    for (std::uint32_t i = 0; i < transfers.size(); ++i) {
      std::shared_ptr<v8::BackingStore> store = transfers[i]->GetBackingStore();
      if (transfers[i]->Detach(JsValue()).IsNothing()) return {};
      reader.TransferArrayBuffer(i, v8::ArrayBuffer::New(isolate_, std::move(store)));
    }
    if (reader.ReadHeader(context_).IsNothing()) return {};
    return reader.ReadValue(context_);
  }

 private:
  v8::ValueDeserializer::Delegate* AsReader() { return this; }

  v8::Maybe<std::uint32_t> Share(v8::Local<v8::Object> object) {
    shared_.emplace_back(isolate_, object);
    return v8::Just(static_cast<std::uint32_t>(shared_.size() - 1));
  }

  template <class T>
  v8::Local<T> Shared(std::uint32_t index) {
    return shared_[index].Get(isolate_).As<T>();
  }

  void ThrowDataCloneError(v8::Local<v8::String> message) override {
    JsValue argument = message;
    JsValue error;
    if (make_error_->Call(context_, v8::Undefined(isolate_), 1, &argument).ToLocal(&error)) {
      isolate_->ThrowException(error);
    }
  }

  bool HasCustomHostObject(v8::Isolate* /*isolate*/) override { return true; }

  v8::Maybe<bool> IsHostObject(v8::Isolate* /*isolate*/, v8::Local<v8::Object> object) override {
    return object->Has(context_, clone_key_);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate* /*isolate*/, v8::Local<v8::Object> object) override {
    JsValue method;
    if (!object->Get(context_, clone_key_).ToLocal(&method)) return v8::Nothing<bool>();
    JsValue copy = v8::Undefined(isolate_);
    if (method->IsFunction() &&
        !method.As<v8::Function>()->Call(context_, object, 0, nullptr).ToLocal(&copy)) {
      return v8::Nothing<bool>();
    }
    if (!copy->IsObject()) {
      ThrowDataCloneError(Name(isolate_, "Cannot clone object of unsupported type."));
      return v8::Nothing<bool>();
    }
    writer_.WriteUint32(Share(copy.As<v8::Object>()).FromJust());
    return v8::Just(true);
  }

  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* /*isolate*/) override {
    std::uint32_t index = 0;
    if (!reader_ || !reader_->ReadUint32(&index)) Panic("a clone cannot read its own index");
    return Shared<v8::Object>(index);
  }

  v8::Maybe<std::uint32_t> GetSharedArrayBufferId(
      v8::Isolate* /*isolate*/, v8::Local<v8::SharedArrayBuffer> buffer) override {
    return Share(v8::SharedArrayBuffer::New(isolate_, buffer->GetBackingStore()));
  }

  v8::MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(v8::Isolate* /*isolate*/,
                                                                   std::uint32_t index) override {
    return Shared<v8::SharedArrayBuffer>(index);
  }

  v8::Maybe<std::uint32_t> GetWasmModuleTransferId(
      v8::Isolate* /*isolate*/, v8::Local<v8::WasmModuleObject> module) override {
    return Share(module);
  }

  v8::MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(v8::Isolate* /*isolate*/,
                                                           std::uint32_t index) override {
    return v8::WasmModuleObject::FromCompiledModule(
        isolate_, Shared<v8::WasmModuleObject>(index)->GetCompiledModule());
  }

  v8::Isolate* isolate_;
  v8::Local<v8::Context> context_;
  JsValue clone_key_;
  v8::Local<v8::Function> make_error_;
  std::vector<v8::Global<v8::Object>> shared_;
  v8::ValueSerializer writer_;
  std::optional<v8::ValueDeserializer> reader_;
};

// An object that has `clone_key` is copied by that method, or refused if it is not one.
MaybeJsValue Clone(v8::Isolate* isolate, JsValue value,
                   const std::vector<v8::Local<v8::ArrayBuffer>>& transfers, JsValue clone_key,
                   v8::Local<v8::Function> make_error) {
  return Cloner(isolate, clone_key, make_error).Clone(value, transfers);
}

}  // namespace

void DefineClone(Module& module) { module.Harmless<&Clone>("clone"); }

}  // namespace gyre
