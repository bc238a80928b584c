#pragma once

#include <v8-function-callback.h>
#include <v8-local-handle.h>

#include <string>
#include <string_view>
#include <vector>

namespace gyre {

class Runtime;

// What lib/ can import from one `gyre:native/...` module. Made with `Module` in binding.h.
struct NativeModule {
  struct Function {
    std::string_view name;
    v8::FunctionCallback callback;
    std::string (*signature)();  // In TypeScript.
  };
  struct Constant {
    std::string_view name;
    double value;
  };

  std::string_view specifier;
  std::vector<Function> functions = {};
  std::vector<Constant> constants = {};
  // Called as each runtime starts, to set up what a snapshot cannot hold. May be null.
  void (*on_start)(Runtime&) = nullptr;
};

}  // namespace gyre
