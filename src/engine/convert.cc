#include "src/engine/convert.h"

#include <v8-exception.h>
#include <v8-message.h>
#include <v8-typed-array.h>

#include <cstdlib>

#include "src/engine/text.h"

namespace gyre {
namespace {

JsValue NewError(ErrorClass type, v8::Local<v8::String> message) {
  switch (type) {
    case ErrorClass::kTypeError:
      return v8::Exception::TypeError(message);
    case ErrorClass::kRangeError:
      return v8::Exception::RangeError(message);
    case ErrorClass::kError:
      break;
  }
  return v8::Exception::Error(message);
}

}  // namespace

v8::Local<v8::String> Name(v8::Isolate* isolate, std::string_view name) {
  return v8::String::NewFromOneByte(isolate, reinterpret_cast<const std::uint8_t*>(name.data()),
                                    v8::NewStringType::kInternalized, static_cast<int>(name.size()))
      .ToLocalChecked();
}

std::string ToUtf8(v8::Isolate* isolate, v8::Local<v8::String> text) {
  std::string bytes;
  bytes.resize_and_overwrite(Utf8Capacity(isolate, text), [&](char* data, std::size_t capacity) {
    return WriteString(isolate, text, Encoding::kUtf8, {data, capacity});
  });
  return bytes;
}

void Throw(v8::Isolate* isolate, const Error& error) {
  JsValue exception;
  if (ToJs(isolate, error).ToLocal(&exception)) isolate->ThrowException(exception);
}

std::optional<std::string> Js<std::string>::From(v8::Isolate* isolate, JsValue value) {
  if (!value->IsString()) return std::nullopt;
  return ToUtf8(isolate, value.As<v8::String>());
}

MaybeJsValue Js<std::string>::To(v8::Isolate* isolate, std::string_view text) {
  return BytesToString(isolate, text, Encoding::kUtf8);
}

std::optional<Path> Js<Path>::From(v8::Isolate* isolate, JsValue value) {
  Path path;
  if (value->IsString()) {
    path.bytes = ToUtf8(isolate, value.As<v8::String>());
  } else if (value->IsUint8Array()) {
    const auto array = value.As<v8::Uint8Array>();
    path.bytes.resize(array->ByteLength());
    array->CopyContents(path.bytes.data(), path.bytes.size());
  } else {
    return std::nullopt;
  }
  if (path.bytes.contains('\0')) return std::nullopt;
  return path;
}

MaybeJsValue Js<OwnedBytes>::To(v8::Isolate* isolate, OwnedBytes bytes) {
  const std::size_t size = bytes.size();
  if (size == 0) return v8::ArrayBuffer::New(isolate, 0);
  const auto release = [](void* data, std::size_t /*size*/, void* /*unused*/) { std::free(data); };
  return v8::ArrayBuffer::New(isolate, v8::ArrayBuffer::NewBackingStore(std::move(bytes).Release(),
                                                                        size, release, nullptr));
}

std::optional<PinnedBytes> Js<PinnedBytes>::From(v8::Isolate* /*isolate*/, JsValue value) {
  if (!value->IsArrayBufferView()) return std::nullopt;
  const auto view = value.As<v8::ArrayBufferView>();
  PinnedBytes pinned{.store = view->Buffer()->GetBackingStore(), .bytes = {}};
  if (const std::size_t size = view->ByteLength(); size > 0) {
    pinned.bytes = {static_cast<char*>(pinned.store->Data()) + view->ByteOffset(), size};
  }
  return pinned;
}

MaybeJsValue Js<Error>::To(v8::Isolate* isolate, const Error& error) {
  JsValue message;
  if (!ToJs(isolate, error.message).ToLocal(&message)) return {};
  const auto object = NewError(error.type, message.As<v8::String>()).As<v8::Object>();
  const auto set = [&](std::string_view name, const auto& content) {
    JsValue value;
    return ToJs(isolate, content).ToLocal(&value) &&
           object->CreateDataProperty(isolate->GetCurrentContext(), Name(isolate, name), value)
               .IsJust();
  };
  const SystemCall& call = error.call;
  const bool is_complete = error.uv_code == 0
                               ? set("code", error.code)
                               : set("errno", error.uv_code) && set("code", error.code) &&
                                     set("syscall", call.syscall) &&
                                     (!call.path || set("path", *call.path)) &&
                                     (!call.dest || set("dest", *call.dest));
  return is_complete ? MaybeJsValue(object) : MaybeJsValue();
}

}  // namespace gyre
