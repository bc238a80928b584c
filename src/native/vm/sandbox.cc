#include "src/native/vm/sandbox.h"

#include <v8-exception.h>

#include <optional>

#include "src/engine/convert.h"

namespace gyre::vm {
namespace {

using Key = v8::Local<v8::Name>;
using enum v8::Intercepted;
template <class T>
using Info = v8::PropertyCallbackInfo<T>;

constexpr int kSandboxSlot = 1;

// The two objects that an access to a global concerns.
struct Scope {
  v8::Isolate* isolate;
  v8::Local<v8::Context> context;
  v8::Local<v8::Object> sandbox;

  // Empty while V8 is still filling the new context.
  template <class T>
  static std::optional<Scope> Of(const Info<T>& info) {
    v8::Local<v8::Context> context;
    if (!info.HolderV2()->GetCreationContext(info.GetIsolate()).ToLocal(&context) ||
        context->GetNumberOfEmbedderDataFields() <= kSandboxSlot) {
      return std::nullopt;
    }
    const JsValue sandbox = context->GetEmbedderData(kSandboxSlot);
    if (!sandbox->IsObject()) return std::nullopt;
    return Scope{info.GetIsolate(), context, sandbox.As<v8::Object>()};
  }

  [[nodiscard]] v8::Maybe<v8::PropertyAttribute> InSandbox(Key key) const {
    return sandbox->GetRealNamedPropertyAttributes(context, key);
  }
  [[nodiscard]] v8::Maybe<v8::PropertyAttribute> InGlobal(Key key) const {
    return context->Global()->GetRealNamedPropertyAttributes(context, key);
  }
  // A sandbox can have getters, setters and traps. V8 must not carry on after one has thrown.
  [[nodiscard]] v8::Intercepted Decline() const {
    return isolate->HasPendingException() ? kYes : kNo;
  }
};

bool Has(v8::Maybe<v8::PropertyAttribute> attributes, int wanted) {
  return (attributes.FromMaybe(v8::None) & wanted) == wanted;
}

v8::Intercepted Get(Key key, const Info<v8::Value>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope) return kNo;
  JsValue value;
  if (!scope->sandbox->GetRealNamedProperty(scope->context, key).ToLocal(&value)) {
    return scope->Decline();
  }
  info.GetReturnValue().Set(value == scope->sandbox ? JsValue(scope->context->Global()) : value);
  return kYes;
}

// Answers for the real global object too. Otherwise V8 would assign to a declared `var` in strict
// code without calling `Set`.
v8::Intercepted Query(Key key, const Info<v8::Integer>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope) return kNo;
  bool is_in_sandbox = false;
  if (!scope->sandbox->HasOwnProperty(scope->context, key).To(&is_in_sandbox)) return kYes;
  const bool exists =
      is_in_sandbox ||
      scope->context->Global()->HasRealNamedProperty(scope->context, key).FromMaybe(false);
  v8::PropertyAttribute attributes{};
  if (!exists || !(is_in_sandbox ? scope->InSandbox(key) : scope->InGlobal(key)).To(&attributes)) {
    return scope->Decline();
  }
  info.GetReturnValue().Set(attributes);
  return kYes;
}

v8::Intercepted Describe(Key key, const Info<v8::Value>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope) return kNo;
  JsValue descriptor;
  if (!scope->sandbox->GetOwnPropertyDescriptor(scope->context, key).ToLocal(&descriptor) ||
      descriptor->IsUndefined()) {
    return scope->Decline();
  }
  info.GetReturnValue().Set(descriptor);
  return kYes;
}

v8::Intercepted Set(Key key, JsValue value, const Info<void>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope || Has(scope->InGlobal(key), v8::ReadOnly)) return kNo;
  const v8::Maybe<v8::PropertyAttribute> existing = scope->InSandbox(key);
  if (scope->isolate->HasPendingException()) return kYes;
  if (Has(existing, v8::ReadOnly) || (key->IsSymbol() && existing.IsNothing())) return kNo;
  if (scope->sandbox->Set(scope->context, key, value).IsNothing()) return kYes;
  // The real global object gets the names it has too, and those that a frozen sandbox refused.
  if (scope->InGlobal(key).IsNothing() && scope->InSandbox(key).IsJust()) return kYes;
  JsValue descriptor;
  if (!scope->sandbox->GetOwnPropertyDescriptor(scope->context, key).ToLocal(&descriptor)) {
    return kYes;
  }
  const bool is_accessor =
      descriptor->IsObject() && descriptor.As<v8::Object>()
                                    ->HasOwnProperty(scope->context, Name(scope->isolate, "set"))
                                    .FromMaybe(false);
  return is_accessor ? kYes : kNo;
}

v8::Intercepted Define(Key key, const v8::PropertyDescriptor& wanted, const Info<void>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope || Has(scope->InGlobal(key), v8::ReadOnly | v8::DontDelete)) return kNo;

  // V8's descriptors can be neither copied nor passed on as constants.
  std::optional<v8::PropertyDescriptor> copy;
  const JsValue value = wanted.has_value() ? wanted.value() : JsValue();
  if (wanted.has_get() || wanted.has_set()) {
    copy.emplace(wanted.has_get() ? wanted.get() : JsValue(),
                 wanted.has_set() ? wanted.set() : JsValue());
  } else if (wanted.has_writable()) {
    copy.emplace(value, wanted.writable());
  } else if (wanted.has_value()) {
    copy.emplace(value);
  } else {
    copy.emplace();
  }
  if (wanted.has_enumerable()) copy->set_enumerable(wanted.enumerable());
  if (wanted.has_configurable()) copy->set_configurable(wanted.configurable());
  const v8::Maybe<bool> defined = scope->sandbox->DefineProperty(scope->context, key, *copy);
  if (defined.FromMaybe(true)) return kYes;
  if (info.ShouldThrowOnError()) {
    scope->isolate->ThrowException(v8::Exception::TypeError(v8::String::Concat(
        scope->isolate, Name(scope->isolate, "Cannot redefine property: "),
        key->ToDetailString(scope->context).FromMaybe(v8::String::Empty(scope->isolate)))));
  }
  return kYes;
}

v8::Intercepted Delete(Key key, const Info<v8::Boolean>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  if (!scope || scope->sandbox->Delete(scope->context, key).FromMaybe(false)) return kNo;
  info.GetReturnValue().Set(false);
  return kYes;
}

// V8 asks for indices and for names apart.
template <bool kWantsIndices>
void List(const Info<v8::Array>& info) {
  const std::optional<Scope> scope = Scope::Of(info);
  v8::Local<v8::Array> keys;
  if (!scope || !scope->sandbox
                     ->GetPropertyNames(scope->context, v8::KeyCollectionMode::kOwnOnly,
                                        v8::ALL_PROPERTIES, v8::IndexFilter::kIncludeIndices)
                     .ToLocal(&keys)) {
    return;
  }
  v8::LocalVector<v8::Value> wanted(scope->isolate);
  for (std::uint32_t i = 0; i < keys->Length(); ++i) {
    JsValue key;
    if (!keys->Get(scope->context, i).ToLocal(&key)) return;
    if (key->IsNumber() == kWantsIndices) wanted.push_back(key);
  }
  info.GetReturnValue().Set(v8::Array::New(scope->isolate, wanted.data(), wanted.size()));
}

template <auto kHandler>
struct ByIndex;

template <class... Rest, v8::Intercepted (*kHandler)(Key, Rest...)>
struct ByIndex<kHandler> {
  static v8::Intercepted Call(std::uint32_t index, Rest... rest) {
    return kHandler(Name(v8::Isolate::GetCurrent(), std::to_string(index)), rest...);
  }
};

}  // namespace

v8::Local<v8::ObjectTemplate> SandboxedGlobal(v8::Isolate* isolate) {
  const v8::Local<v8::ObjectTemplate> global = v8::ObjectTemplate::New(isolate);
  global->SetHandler(v8::NamedPropertyHandlerConfiguration(Get, Set, Query, Delete, List<false>,
                                                           Define, Describe));
  global->SetHandler(v8::IndexedPropertyHandlerConfiguration(
      ByIndex<Get>::Call, ByIndex<Set>::Call, ByIndex<Query>::Call, ByIndex<Delete>::Call,
      List<true>, ByIndex<Define>::Call, ByIndex<Describe>::Call));
  return global;
}

void AttachSandbox(v8::Local<v8::Context> context, v8::Local<v8::Object> sandbox) {
  context->SetEmbedderData(kSandboxSlot, sandbox);
}

}  // namespace gyre::vm
