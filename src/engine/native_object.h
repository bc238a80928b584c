// C++ objects that JavaScript holds and the garbage collector frees: a hash, a key, a compressor.
//
//   struct Hash : NativeObject { static constexpr std::string_view kName = "Hash"; };
//   std::shared_ptr<Hash> NewHash();           // lib/ gets an opaque object.
//   void Update(Hash& hash, Bytes data);       // Any other value is a TypeError.
//   void Start(std::shared_ptr<Hash> hash);    // A share, which keeps it alive for a pool job.
//
// A destructor may run inside a collection, so it must not call JavaScript or allocate from V8.
// An object that stores a function which can reach the object is never collected.

#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "src/engine/binding.h"

namespace gyre {

class NativeObject {
 public:
  NativeObject() = default;
  NativeObject(const NativeObject&) = delete;
  NativeObject& operator=(const NativeObject&) = delete;
  virtual ~NativeObject() = default;

  // About how much memory collecting this would free. Asked once, when JavaScript receives it.
  [[nodiscard]] virtual std::size_t ExternalSize() const { return 512; }
};

namespace binding {

// The address of a class's `kName` is its identity, which a subclass without its own shares.
using NativeType = const std::string_view*;

MaybeJsValue Wrap(v8::Isolate* isolate, NativeType type, std::shared_ptr<NativeObject> object);
// Null unless `value` came from `Wrap` with this type.
const std::shared_ptr<NativeObject>* Unwrap(v8::Isolate* isolate, NativeType type, JsValue value);

}  // namespace binding

template <std::derived_from<NativeObject> T>
struct Js<std::shared_ptr<T>> {
  static std::optional<std::shared_ptr<T>> From(v8::Isolate* isolate, JsValue value) {
    const auto* object = binding::Unwrap(isolate, &T::kName, value);
    if (object == nullptr) return std::nullopt;
    return std::static_pointer_cast<T>(*object);
  }
  static MaybeJsValue To(v8::Isolate* isolate, std::shared_ptr<T> object) {
    return binding::Wrap(isolate, &T::kName, std::move(object));
  }
  static std::string Type() { return "{ readonly native: '" + std::string(T::kName) + "' }"; }
};

template <std::derived_from<NativeObject> T>
class binding::Argument<T> : public Argument<std::shared_ptr<T>> {
 public:
  T& Get() { return *Argument<std::shared_ptr<T>>::Get(); }
};

}  // namespace gyre
