#include <unistd.h>

#include <cstdlib>

#include "src/engine/binding.h"
#include "src/native/compile_cache/cache.h"
#include "src/native/compile_cache/folder.h"

namespace gyre {
namespace {

using String = CompileCache::String;

// As the process started, so that it also binds a worker with variables of its own.
bool IsDisabled() {
  static const bool is_disabled = std::getenv("NODE_DISABLE_COMPILE_CACHE") != nullptr;
  return is_disabled;
}

std::uint32_t UserId() { return geteuid(); }

bool CanUse(const std::string& folder) {
  return !folder.contains('\0') && CacheFolder::OpenOrMake(folder).has_value();
}

bool Open(v8::Isolate* isolate, const std::string& folder, const std::string& program,
          bool is_asked_for) {
  return !folder.contains('\0') && CompileCache::Of(isolate).Open(folder, program, is_asked_for);
}

void Save(v8::Isolate* isolate) { CompileCache::Of(isolate).Save(isolate); }

std::optional<std::string> Recall(v8::Isolate* isolate, String name, String source) {
  return CompileCache::Of(isolate).Recall(isolate, name, source);
}

void Remember(v8::Isolate* isolate, String name, String source, std::string result) {
  CompileCache::Of(isolate).Remember(isolate, name, source, std::move(result));
}

}  // namespace

// The cache is off under --explore, and no script can tell what is in it.
void DefineCompileCache(Module& module) {
  module.OnStart([](Runtime& /*runtime*/) { IsDisabled(); });
  module.Harmless<&IsDisabled>("isDisabled");
  module.Harmless<&UserId>("userId");
  module.Harmless<&CanUse>("canUse");
  module.Harmless<&Open>("open");
  module.Harmless<&Save>("save");
  module.Harmless<&Recall>("recall");
  module.Harmless<&Remember>("remember");
}

}  // namespace gyre
