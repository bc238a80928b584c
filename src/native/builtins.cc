// What is built into the binary and into V8.

#include "src/engine/binding.h"
#include "src/engine/lazy_global.h"

namespace gyre {
namespace {

std::vector<std::string_view> ListBuiltins(Runtime& runtime) {
  std::vector<std::string_view> specifiers;
  for (const auto& source : runtime.library().sources()) {
    specifiers.push_back(source.module().specifier);
  }
  return specifiers;
}

// Functions that V8 offers to embedders, and can inline.
v8::Local<v8::Object> EngineExtras(Runtime& runtime) {
  return runtime.context()->GetExtrasBindingObject();
}

// Adds a hidden global that is made on first use, and that no script can tell from a plain one.
void DefineLazyGlobal(Runtime& runtime, v8::Local<v8::String> name) {
  std::ignore = runtime.context()->Global()->SetLazyDataProperty(runtime.context(), name,
                                                                 LoadGlobal, {}, v8::DontEnum);
}

}  // namespace

void DefineBuiltins(Module& module) {
  module.Harmless<&ListBuiltins>("listBuiltins");
  module.Harmless<&EngineExtras>("engineExtras");
  module.Harmless<&DefineLazyGlobal>("defineLazyGlobal");
}

}  // namespace gyre
