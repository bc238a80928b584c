// V8's wire format, for the Serializer and Deserializer of node:v8. lib/ knows each by an id.

#include <v8-value-serializer.h>

#include <cstdlib>
#include <memory>
#include <span>
#include <tuple>
#include <unordered_map>

#include "src/engine/binding.h"
#include "src/native/copied_bytes.h"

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
  Reader(v8::Isolate* isolate, CopiedBytes input)
      : Owned(isolate), input_(std::move(input)), wire_(isolate, start(), input_.size(), this) {}

  v8::ValueDeserializer& wire() { return wire_; }
  [[nodiscard]] const std::uint8_t* start() const {
    return reinterpret_cast<const std::uint8_t*>(input_.bytes().data());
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

  CopiedBytes input_;  // A copy, which no callback can change or shrink while V8 reads it.
  v8::ValueDeserializer wire_;
};

template <class Coder>
using ById = std::unordered_map<Id, std::shared_ptr<Coder>>;

struct Coders {
  Id last_id = 0;
  std::tuple<ById<Writer>, ById<Reader>> open;
};

template <class Coder>
ById<Coder>& AllOpen(v8::Isolate* isolate) {
  return std::get<ById<Coder>>(Runtime::From(isolate).State<Coders>().open);
}

// A parameter that lib/ passes as an id. It stays valid even if the call's own callbacks free it.
template <class Coder>
struct Open {
  std::shared_ptr<Coder> coder;
  Coder* operator->() const { return coder.get(); }
};

}  // namespace

template <class Coder>
struct Js<Open<Coder>> {
  static std::optional<Open<Coder>> From(v8::Isolate* isolate, JsValue value) {
    const ById<Coder>& all = AllOpen<Coder>(isolate);
    const auto found = all.find(Js<Id>::From(isolate, value).value_or(0));
    if (found != all.end()) return Open<Coder>{found->second};
    Throw(isolate, Fail(ErrorClass::kError, "ERR_INVALID_STATE",
                        "Invalid state: The call that this object was made for has ended")
                       .error());
    return std::nullopt;
  }
  static std::string Type() { return "number"; }
};

namespace {

template <class Coder, class... Arguments>
Id New(v8::Isolate* isolate, Arguments... arguments) {
  const Id id = ++Runtime::From(isolate).State<Coders>().last_id;
  AllOpen<Coder>(isolate).emplace(id, std::make_shared<Coder>(isolate, std::move(arguments)...));
  return id;
}

void Free(v8::Isolate* isolate, Id id) {
  AllOpen<Writer>(isolate).erase(id);
  AllOpen<Reader>(isolate).erase(id);
}

template <auto kMethod, class... Arguments>
void Write(const Open<Writer>& writer, Arguments... arguments) {
  (writer->wire().*kMethod)(arguments...);
}

void WriteUint64(const Open<Writer>& writer, std::uint32_t high, std::uint32_t low) {
  writer->wire().WriteUint64((std::uint64_t{high} << 32U) | low);
}

void WriteRawBytes(const Open<Writer>& writer, Bytes bytes) {
  writer->wire().WriteRawBytes(bytes.data(), bytes.size());
}

bool WriteValue(const Open<Writer>& writer, v8::Local<v8::Object> owner, JsValue value) {
  return writer->OnBehalfOf(owner, [&](v8::Local<v8::Context> context) {
    return writer->wire().WriteValue(context, value).IsJust();
  });
}

v8::Local<v8::ArrayBuffer> Release(v8::Isolate* isolate, const Open<Writer>& writer) {
  const auto [data, size] = writer->wire().Release();
  const auto free = [](void* bytes, std::size_t /*size*/, void* /*unused*/) { std::free(bytes); };
  return v8::ArrayBuffer::New(isolate, v8::ArrayBuffer::NewBackingStore(data, size, free, nullptr));
}

bool ReadHeader(v8::Isolate* isolate, const Open<Reader>& reader) {
  return reader->wire().ReadHeader(isolate->GetCurrentContext()).IsJust();
}

std::uint32_t WireVersion(const Open<Reader>& reader) {
  return reader->wire().GetWireFormatVersion();
}

MaybeJsValue ReadValue(const Open<Reader>& reader, v8::Local<v8::Object> owner) {
  return reader->OnBehalfOf(
      owner, [&](v8::Local<v8::Context> context) { return reader->wire().ReadValue(context); });
}

void ReceiveBuffer(const Open<Reader>& reader, std::uint32_t transfer_id, JsValue buffer) {
  v8::ValueDeserializer& wire = reader->wire();
  if (buffer->IsArrayBuffer()) {
    wire.TransferArrayBuffer(transfer_id, buffer.As<v8::ArrayBuffer>());
  } else if (buffer->IsSharedArrayBuffer()) {
    wire.TransferSharedArrayBuffer(transfer_id, buffer.As<v8::SharedArrayBuffer>());
  }
}

// Each of these returns nothing at the end of the input.
template <class T, bool (v8::ValueDeserializer::*kMethod)(T*)>
std::optional<T> Read(const Open<Reader>& reader) {
  T value{};
  return (reader->wire().*kMethod)(&value) ? std::optional(value) : std::nullopt;
}

std::optional<std::vector<std::uint32_t>> ReadUint64(const Open<Reader>& reader) {
  return Read<std::uint64_t, &v8::ValueDeserializer::ReadUint64>(reader).transform(
      [](std::uint64_t value) {
        return std::vector{static_cast<std::uint32_t>(value >> 32U),
                           static_cast<std::uint32_t>(value)};
      });
}

// Returns the offset of the bytes that it passed over.
std::optional<std::ptrdiff_t> SkipRawBytes(const Open<Reader>& reader, std::size_t length) {
  const void* bytes = nullptr;
  if (!reader->wire().ReadRawBytes(length, &bytes)) return std::nullopt;
  return static_cast<const std::uint8_t*>(bytes) - reader->start();
}

}  // namespace

void DefineSerializer(Module& module) {
  using Out = v8::ValueSerializer;
  using In = v8::ValueDeserializer;
  module.Harmless<&New<Writer>>("newWriter");
  module.Harmless<&New<Reader, CopiedBytes>>("newReader");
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
