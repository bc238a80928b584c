#pragma once

#include <v8-primitive.h>
#include <v8-snapshot.h>

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "src/engine/image.h"
#include "src/engine/native_module.h"

namespace gyre {

// Every built-in module, in JavaScript and in C++. Constant, and shared by all runtimes.
class Library {
 public:
  // Lets V8 read a module's text where it lies in the binary. The build makes sure it is ASCII.
  class Source final : public v8::String::ExternalOneByteStringResource {
   public:
    explicit Source(const Image::Module& module) : module_(module) {}

    [[nodiscard]] const Image::Module& module() const { return module_; }
    [[nodiscard]] const char* data() const override { return module_.source.data(); }
    [[nodiscard]] std::size_t length() const override { return module_.source.size(); }

   private:
    void Dispose() override {}

    Image::Module module_;
  };

  Library(const Image& image, std::vector<NativeModule> natives);

  // Null if there is no such module.
  [[nodiscard]] const Source* FindSource(std::string_view specifier) const;
  [[nodiscard]] const NativeModule* FindNative(std::string_view specifier) const;

  [[nodiscard]] const std::deque<Source>& sources() const { return sources_; }
  [[nodiscard]] const std::vector<NativeModule>& natives() const { return natives_; }
  [[nodiscard]] const v8::StartupData& snapshot() const { return snapshot_; }
  // The addresses that a snapshot refers to by position.
  [[nodiscard]] const std::intptr_t* external_references() const { return references_.data(); }

 private:
  v8::StartupData snapshot_;
  std::deque<Source> sources_;
  std::vector<NativeModule> natives_;
  std::vector<std::intptr_t> references_;
};

}  // namespace gyre
