#include <variant>

#include "src/native/fs/operation.h"

namespace gyre {
namespace fs {

using File = std::variant<int, Path>;

struct Content {
  OwnedBytes bytes;
  bool is_text = false;
};

}  // namespace fs

template <>
struct Js<fs::File> {
  static std::optional<fs::File> From(v8::Isolate* isolate, JsValue value) {
    if (value->IsNumber()) return Js<int>::From(isolate, value);
    return Js<Path>::From(isolate, value);
  }
  static std::string Type() { return "number | " + Js<Path>::Type(); }
};

template <>
struct Js<fs::Content> {
  static MaybeJsValue To(v8::Isolate* isolate, fs::Content content) {
    return content.is_text ? ToJs(isolate, content.bytes.view())
                           : ToJs(isolate, std::move(content.bytes));
  }
  static std::string Type() { return "string | ArrayBuffer"; }
};

namespace fs {
namespace {

Result<Content> ReadWhole(const File& file, int flags, bool is_text) {
  const int* fd = std::get_if<int>(&file);
  return (fd != nullptr ? ReadToEnd(*fd) : ReadFile(std::get<Path>(file), flags))
      .transform([&](OwnedBytes bytes) { return Content{std::move(bytes), is_text}; });
}

}  // namespace
}  // namespace fs

void DefineFs(Module& module) {
  fs::DefineQuery<"fs.readFile", &fs::ReadWhole>(module);
  module.Constant("O_APPEND", O_APPEND);
  module.Constant("O_CREAT", O_CREAT);
  module.Constant("O_EXCL", O_EXCL);
  module.Constant("O_RDONLY", O_RDONLY);
  module.Constant("O_RDWR", O_RDWR);
  module.Constant("O_SYNC", O_SYNC);
  module.Constant("O_TRUNC", O_TRUNC);
  module.Constant("O_WRONLY", O_WRONLY);
}

}  // namespace gyre
