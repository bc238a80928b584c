// V8's wire format, for the Serializer and Deserializer of node:v8. lib/ knows each by an id.

#include <v8-value-serializer.h>

#include <cstdlib>
#include <span>
#include <unordered_map>

#include "src/engine/binding.h"

namespace gyre {
namespace {

using Id = std::uint64_t;

// Calls back the JavaScript object. That is held only during a call, so that it can be collected.
class Owned {
 public:
  explicit Owned(v8::Isolate* isolate) : isolate_(isolate) {}

  template <class Action>
  auto OnBehalfOf(v8::Local<v8::Object> owner, Action action) {
    v8::Global<v8::Object> outer = std::exchange(owner_, {isolate_, owner});
    auto result = action(isolate_->GetCurrentContext());
    owner_ = std::move(outer);
    return result;
  }

 protected:
  MaybeJsValue CallOwner(std::string_view name, std::span<JsValue> arguments) {
    const v8::Local<v8::Context> context = isolate_->GetCurrentContext();
    const v8::Local<v8::Object> owner = owner_.Get(isolate_);
    JsValue method;
    if (!owner->Get(context, Name(isolate_, name)).ToLocal(&method)) return {};
    if (!method->IsFunction()) {
      ThrowTypeError(std::string(name) + " is not a function");
      return {};
    }
    return method.As<v8::Function>()->Call(context, owner, static_cast<int>(arguments.size()),
                                           arguments.data());
  }

  void ThrowTypeError(std::string_view message) {
    isolate_->ThrowException(v8::Exception::TypeError(Name(isolate_, message)));
  }

  [[nodiscard]] v8::Isolate* isolate() const { return isolate_; }

 private:
  v8::Isolate* isolate_;
  v8::Global<v8::Object> owner_;
};

class Writer final : public Owned, v8::ValueSerializer::Delegate {
 public:
  explicit Writer(v8::Isolate* isolate) : Owned(isolate), wire_(isolate, this) {}

  v8::ValueSerializer& wire() { return wire_; }

 private:
  void ThrowDataCloneError(v8::Local<v8::String> message) override {
    std::array<JsValue, 1> arguments{message};
    JsValue error;
    if (CallOwner("_getDataCloneError", arguments).ToLocal(&error))
      isolate()->ThrowException(error);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate* /*isolate*/, v8::Local<v8::Object> object) override {
    std::array<JsValue, 1> arguments{object};
    return CallOwner("_writeHostObject", arguments).IsEmpty() ? v8::Nothing<bool>()
                                                              : v8::Just(true);
  }

  v8::Maybe<std::uint32_t> GetSharedArrayBufferId(
      v8::Isolate* isolate, v8::Local<v8::SharedArrayBuffer> buffer) override {
    std::array<JsValue, 1> arguments{buffer};
    JsValue id;
    if (!CallOwner("_getSharedArrayBufferId", arguments).ToLocal(&id)) {
      return v8::Nothing<std::uint32_t>();
    }
    return id->Uint32Value(isolate->GetCurrentContext());
  }

  v8::ValueSerializer wire_;
};

class Reader final : public Owned, v8::ValueDeserializer::Delegate {
 public:
  Reader(v8::Isolate* isolate, Bytes input)
      : Owned(isolate),
        input_(input.data(), input.size()),
        wire_(isolate, start(), input_.size(), this) {}

  v8::ValueDeserializer& wire() { return wire_; }
  [[nodiscard]] const std::uint8_t* start() const {
    return reinterpret_cast<const std::uint8_t*>(input_.data());
  }

 private:
  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed(isolate);
    JsValue object;
    if (!CallOwner("_readHostObject", {}).ToLocal(&object)) return {};
    if (object->IsObject()) return object.As<v8::Object>();
    ThrowTypeError("readHostObject must return an object");
    return {};
  }

  std::string input_;  // A copy, which no callback can change or shrink while V8 reads it.
  v8::ValueDeserializer wire_;
};

struct Coders {
  Id last_id = 0;
  std::unordered_map<Id, Writer> writers;
  std::unordered_map<Id, Reader> readers;
};

Writer& WriterOf(Runtime& runtime, Id id) { return runtime.State<Coders>().writers.at(id); }
Reader& ReaderOf(Runtime& runtime, Id id) { return runtime.State<Coders>().readers.at(id); }

Id NewWriter(Runtime& runtime) {
  auto& coders = runtime.State<Coders>();
  return coders.writers.try_emplace(++coders.last_id, runtime.isolate()).first->first;
}

Id NewReader(Runtime& runtime, Bytes input) {
  auto& coders = runtime.State<Coders>();
  coders.readers.try_emplace(++coders.last_id, runtime.isolate(), input);
  return coders.last_id;
}

void Free(Runtime& runtime, Id id) {
  runtime.State<Coders>().writers.erase(id);
  runtime.State<Coders>().readers.erase(id);
}

template <auto kMethod, class... Arguments>
void Write(Runtime& runtime, Id id, Arguments... arguments) {
  (WriterOf(runtime, id).wire().*kMethod)(arguments...);
}

void WriteUint64(Runtime& runtime, Id id, std::uint32_t high, std::uint32_t low) {
  WriterOf(runtime, id).wire().WriteUint64((std::uint64_t{high} << 32U) | low);
}

void WriteRawBytes(Runtime& runtime, Id id, Bytes bytes) {
  WriterOf(runtime, id).wire().WriteRawBytes(bytes.data(), bytes.size());
}

bool WriteValue(Runtime& runtime, Id id, v8::Local<v8::Object> owner, JsValue value) {
  Writer& writer = WriterOf(runtime, id);
  return writer.OnBehalfOf(owner, [&](v8::Local<v8::Context> context) {
    return writer.wire().WriteValue(context, value).IsJust();
  });
}

v8::Local<v8::ArrayBuffer> Release(Runtime& runtime, Id id) {
  const auto [data, size] = WriterOf(runtime, id).wire().Release();
  const auto free = [](void* bytes, std::size_t /*size*/, void* /*unused*/) { std::free(bytes); };
  return v8::ArrayBuffer::New(runtime.isolate(),
                              v8::ArrayBuffer::NewBackingStore(data, size, free, nullptr));
}

bool ReadHeader(Runtime& runtime, Id id) {
  return ReaderOf(runtime, id).wire().ReadHeader(runtime.isolate()->GetCurrentContext()).IsJust();
}

std::uint32_t WireVersion(Runtime& runtime, Id id) {
  return ReaderOf(runtime, id).wire().GetWireFormatVersion();
}

MaybeJsValue ReadValue(Runtime& runtime, Id id, v8::Local<v8::Object> owner) {
  Reader& reader = ReaderOf(runtime, id);
  return reader.OnBehalfOf(
      owner, [&](v8::Local<v8::Context> context) { return reader.wire().ReadValue(context); });
}

void ReceiveBuffer(Runtime& runtime, Id id, std::uint32_t transfer_id, JsValue buffer) {
  v8::ValueDeserializer& wire = ReaderOf(runtime, id).wire();
  if (buffer->IsArrayBuffer()) {
    wire.TransferArrayBuffer(transfer_id, buffer.As<v8::ArrayBuffer>());
  } else if (buffer->IsSharedArrayBuffer()) {
    wire.TransferSharedArrayBuffer(transfer_id, buffer.As<v8::SharedArrayBuffer>());
  }
}

// Each of these returns nothing at the end of the input.
template <class T, bool (v8::ValueDeserializer::*kMethod)(T*)>
std::optional<T> Read(Runtime& runtime, Id id) {
  T value{};
  return (ReaderOf(runtime, id).wire().*kMethod)(&value) ? std::optional(value) : std::nullopt;
}

std::optional<std::vector<std::uint32_t>> ReadUint64(Runtime& runtime, Id id) {
  return Read<std::uint64_t, &v8::ValueDeserializer::ReadUint64>(runtime, id)
      .transform([](std::uint64_t value) {
        return std::vector{static_cast<std::uint32_t>(value >> 32U),
                           static_cast<std::uint32_t>(value)};
      });
}

// Returns the offset of the bytes that it passed over.
std::optional<std::ptrdiff_t> SkipRawBytes(Runtime& runtime, Id id, std::size_t length) {
  Reader& reader = ReaderOf(runtime, id);
  const void* bytes = nullptr;
  if (!reader.wire().ReadRawBytes(length, &bytes)) return std::nullopt;
  return static_cast<const std::uint8_t*>(bytes) - reader.start();
}

}  // namespace

void DefineSerializer(Module& module) {
  using Out = v8::ValueSerializer;
  using In = v8::ValueDeserializer;
  module.Harmless<&NewWriter>("newWriter");
  module.Harmless<&NewReader>("newReader");
  module.Harmless<&Free>("free");

  module.Harmless<&Write<&Out::WriteHeader>>("writeHeader");
  module.Harmless<&WriteValue>("writeValue");
  module.Harmless<&Write<&Out::WriteUint32, std::uint32_t>>("writeUint32");
  module.Harmless<&WriteUint64>("writeUint64");
  module.Harmless<&Write<&Out::WriteDouble, double>>("writeDouble");
  module.Harmless<&WriteRawBytes>("writeRawBytes");
  module.Harmless<&Write<&Out::SetTreatArrayBufferViewsAsHostObjects, bool>>("setViewsAreHosted");
  module.Harmless<&Write<&Out::TransferArrayBuffer, std::uint32_t, v8::Local<v8::ArrayBuffer>>>(
      "sendBuffer");
  module.Harmless<&Release>("release");

  module.Harmless<&ReadHeader>("readHeader");
  module.Harmless<&WireVersion>("wireVersion");
  module.Harmless<&ReadValue>("readValue");
  module.Harmless<&Read<std::uint32_t, &In::ReadUint32>>("readUint32");
  module.Harmless<&ReadUint64>("readUint64");
  module.Harmless<&Read<double, &In::ReadDouble>>("readDouble");
  module.Harmless<&SkipRawBytes>("skipRawBytes");
  module.Harmless<&ReceiveBuffer>("receiveBuffer");
}

}  // namespace gyre
