#include "src/engine/library.h"

#include <algorithm>
#include <utility>

#include "src/engine/builtins.h"
#include "src/engine/lazy_global.h"

namespace gyre {

Library::Library(const Image& image, std::vector<NativeModule> natives)
    : snapshot_{.data = image.snapshot.data(), .raw_size = static_cast<int>(image.snapshot.size())},
      natives_(std::move(natives)) {
  const auto refer_to = [this](auto* address) {
    references_.push_back(reinterpret_cast<std::intptr_t>(address));
  };
  refer_to(CompileBuiltinCallback());
  refer_to(LoadGlobal);
  for (const Image::Module& module : image.modules) refer_to(&sources_.emplace_back(module));
  for (const NativeModule& native : natives_) {
    for (const NativeModule::Function& function : native.functions) refer_to(function.callback);
  }
  references_.push_back(0);
}

const Library::Source* Library::FindSource(std::string_view specifier) const {
  const auto found = std::ranges::find(
      sources_, specifier, [](const Source& source) { return source.module().specifier; });
  return found == sources_.end() ? nullptr : &*found;
}

const NativeModule* Library::FindNative(std::string_view specifier) const {
  const auto found = std::ranges::find(natives_, specifier, &NativeModule::specifier);
  return found == natives_.end() ? nullptr : &*found;
}

}  // namespace gyre
