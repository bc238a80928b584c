// A copy of a script's bytes, which a pool job can read whatever becomes of the original.

#pragma once

#include "src/engine/convert.h"

namespace gyre {

inline Failure FailToAllocate() {
  return Fail(ErrorClass::kRangeError, "ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory");
}

struct CopiedBytes {
  OwnedBytes memory;

  [[nodiscard]] Bytes bytes() const { return memory.view(); }
  [[nodiscard]] std::size_t size() const { return memory.size(); }
};

template <>
struct Js<CopiedBytes> {
  static std::optional<CopiedBytes> From(v8::Isolate* isolate, JsValue value) {
    if (!value->IsArrayBufferView()) return std::nullopt;
    const auto view = value.As<v8::ArrayBufferView>();
    CopiedBytes copy;
    if (!copy.memory.Resize(view->ByteLength())) {
      Throw(isolate, FailToAllocate().error());
      return std::nullopt;
    }
    view->CopyContents(copy.memory.data(), copy.size());
    return copy;
  }
  static std::string Type() { return "ArrayBufferView"; }
};

}  // namespace gyre
