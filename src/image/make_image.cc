// A build step: turns the packed JavaScript into the image that is linked into gyre, and declares
// the native modules for TypeScript.
//
// Usage: make_image IMAGE DECLARATIONS PACK...

#include <v8-exception.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "src/base/file.h"
#include "src/engine/builtins.h"
#include "src/engine/platform.h"
#include "src/engine/runtime.h"
#include "src/engine/throw_site.h"
#include "src/native/modules.h"

namespace gyre {
namespace {

template <class T>
T OrPanic(Result<T> result) {
  if (!result) Panic(result.error().message);
  return std::move(result).value();
}

class ImageBuilder {
 public:
  // The format is that of tools/image/source_pack.mjs.
  void AddPack(const Path& path) {
    std::string_view pack = Keep(std::string(OrPanic(ReadFile(path)).view()));
    const auto take = [&pack] {
      const std::string_view field = pack.substr(0, pack.find('\0'));
      pack.remove_prefix(field.size() + 1);
      return field;
    };
    while (!pack.empty()) {
      image_.modules.push_back({.specifier = take(), .source = take(), .code_cache = {}});
    }
  }

  std::string Build() {
    image_.snapshot = Keep(Runtime::MakeSnapshot(Library(image_, NativeModules())));

    // V8 accepts a code cache only from an isolate that started from the same snapshot.
    const Library library(image_, NativeModules());
    const Runtime runtime(library);
    const v8::HandleScope handles(runtime.isolate());
    const v8::TryCatch caught(runtime.isolate());
    for (Image::Module& module : image_.modules) {
      std::string cache;
      if (!MakeCodeCache(runtime.isolate(), *library.FindSource(module.specifier)).To(&cache)) {
        PanicOnThrow(runtime.isolate(), caught);
      }
      module.code_cache = Keep(std::move(cache));
    }
    return image_.Serialize();
  }

 private:
  std::string_view Keep(std::string bytes) { return storage_.emplace_back(std::move(bytes)); }

  Image image_;
  std::deque<std::string> storage_;
};

std::string DeclareNativeModules() {
  std::string text = "// Generated from the signatures in src/native.\n";
  for (const NativeModule& native : NativeModules()) {
    text += "declare module '" + std::string(native.specifier) + "' {\n";
    for (const auto& function : native.functions) {
      text += "  export function " + std::string(function.name) + function.signature() + ";\n";
    }
    for (const auto& constant : native.constants) {
      text += "  export const " + std::string(constant.name) + ": number;\n";
    }
    text += "}\n";
  }
  return text;
}

void MakeImage(std::span<const std::string> arguments) {
  ImageBuilder builder;
  for (const std::string& pack : arguments.subspan(2)) builder.AddPack({pack});
  // So that the same sources give the same image. Each run still draws its own seeds.
  InitializeV8(std::vector<std::string>{"--random-seed=1"});
  OrPanic(WriteFile({arguments[1]}, DeclareNativeModules()));
  OrPanic(WriteFile({arguments[0]}, builder.Build()));
}

}  // namespace
}  // namespace gyre

int main(int argc, char** argv) {
  gyre::MakeImage(std::vector<std::string>(argv + 1, argv + argc));
}
