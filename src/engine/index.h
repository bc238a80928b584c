// A whole number from 0, for bindings so small that reading their arguments is most of their cost.

#pragma once

#include <cstddef>

#include "src/engine/convert.h"

namespace gyre {

struct Index {
  std::size_t value = 0;
};

// Reads a small integer from its handle as V8's own inline functions do, saving two calls.
template <>
struct Js<Index> {
  static std::optional<Index> From(v8::Isolate* isolate, JsValue value) {
    using v8::internal::Internals;
    const v8::internal::Address word = v8::internal::ValueHelper::ValueAsAddress(*value);
    if (!Internals::HasHeapObjectTag(word) && Internals::SmiValue(word) >= 0) [[likely]] {
      return Index(Internals::SmiValue(word));
    }
    return Js<std::size_t>::From(isolate, value).transform([](std::size_t n) { return Index(n); });
  }
  static std::string Type() { return "number"; }
};

}  // namespace gyre
