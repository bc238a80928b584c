// V8's module records, which lib/modules/esm knows by number. Like the module map that lib/ keeps,
// they last as long as the runtime.

#include <v8-exception.h>
#include <v8-script.h>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>

#include "src/engine/binding.h"
#include "src/engine/throw_site.h"
#include "src/native/compile_cache/cache.h"

namespace gyre {
namespace {

using ModuleId = std::uint32_t;
using JsModule = v8::Local<v8::Module>;

struct Record {
  v8::Global<v8::Module> module;
  // Sets the exports of a synthetic module, or fills in `import.meta` for one from source.
  v8::Global<v8::Function> initialize;
  std::vector<ModuleId> dependencies;
  v8::Global<v8::Object> source_object;  // What `import source` gives.
};

class Records {
 public:
  static Records& Of(v8::Isolate* isolate) { return Runtime::From(isolate).State<Records>(); }

  ModuleId Add(v8::Isolate* isolate, JsModule module, v8::Local<v8::Function> initialize) {
    Record& record = records_.emplace_back();
    record.module.Reset(isolate, module);
    record.initialize.Reset(isolate, initialize);
    by_hash_.emplace(module->GetIdentityHash(), &record);
    return records_.size() - 1;
  }

  Record& At(ModuleId id) {
    if (id >= records_.size()) Panic("no such module record");
    return records_[id];
  }

  Record& Find(JsModule module) {
    const auto [first, last] = by_hash_.equal_range(module->GetIdentityHash());
    return *std::find_if(first, last, [&](const auto& entry) {
              return entry.second->module == module;
            })->second;
  }

 private:
  std::deque<Record> records_;
  std::unordered_multimap<int, Record*> by_hash_;
};

JsModule Get(v8::Isolate* isolate, ModuleId id) {
  return Records::Of(isolate).At(id).module.Get(isolate);
}

MaybeJsValue Initialize(v8::Local<v8::Context> context, JsModule module, JsValue argument) {
  v8::Isolate* isolate = v8::Isolate::GetCurrent();
  return Records::Of(isolate).Find(module).initialize.Get(isolate)->Call(
      context, v8::Undefined(isolate), 1, &argument);
}

MaybeJsValue Compile(v8::Isolate* isolate, v8::Local<v8::String> text, v8::Local<v8::String> url,
                     v8::Local<v8::Function> initialize_meta) {
  JsModule module;
  if (!CompileCache::Of(isolate).CompileModule(isolate, text, url).ToLocal(&module)) return {};
  return ToJs(isolate, Records::Of(isolate).Add(isolate, module, initialize_meta));
}

MaybeJsValue EvaluateSynthetic(v8::Local<v8::Context> context, JsModule module) {
  const JsValue undefined = v8::Undefined(v8::Isolate::GetCurrent());
  v8::Local<v8::Promise::Resolver> done;
  if (Initialize(context, module, undefined).IsEmpty() ||
      !v8::Promise::Resolver::New(context).ToLocal(&done) ||
      done->Resolve(context, undefined).IsNothing()) {
    return {};
  }
  return done->GetPromise();
}

// `names` must hold no name twice.
ModuleId Synthesize(v8::Isolate* isolate, v8::Local<v8::String> url,
                    const std::vector<v8::Local<v8::String>>& names,
                    v8::Local<v8::Function> set_exports) {
  const JsModule module = v8::Module::CreateSyntheticModule(
      isolate, url, {names.data(), names.size()}, EvaluateSynthetic);
  return Records::Of(isolate).Add(isolate, module, set_exports);
}

void SetExport(v8::Isolate* isolate, ModuleId id, v8::Local<v8::String> name, JsValue value) {
  std::ignore = Get(isolate, id)->SetSyntheticModuleExport(isolate, name, value);
}

// For each import, its specifier, whether it is of the source phase, and then the names and values
// of its attributes in turn.
std::vector<std::vector<JsValue>> Requests(v8::Isolate* isolate, ModuleId id) {
  const v8::Local<v8::FixedArray> requests = Get(isolate, id)->GetModuleRequests();
  std::vector<std::vector<JsValue>> result(requests->Length());
  for (int i = 0; i < requests->Length(); ++i) {
    const auto request = requests->Get(i).As<v8::ModuleRequest>();
    result[i].emplace_back(request->GetSpecifier());
    result[i].emplace_back(
        v8::Boolean::New(isolate, request->GetPhase() == v8::ModuleImportPhase::kSource));
    const v8::Local<v8::FixedArray> attributes = request->GetImportAttributes();
    constexpr int kNameValueAndOffset = 3;
    for (int j = 0; j < attributes->Length(); j += kNameValueAndOffset) {
      result[i].push_back(attributes->Get(j).As<v8::Value>());
      result[i].push_back(attributes->Get(j + 1).As<v8::Value>());
    }
  }
  return result;
}

void SetDependencies(v8::Isolate* isolate, ModuleId id, std::vector<ModuleId> dependencies) {
  Records::Of(isolate).At(id).dependencies = std::move(dependencies);
}

void SetSourceObject(v8::Isolate* isolate, ModuleId id, v8::Local<v8::Object> object) {
  Records::Of(isolate).At(id).source_object.Reset(isolate, object);
}

Record& DependencyOf(JsModule referrer, std::size_t index) {
  Records& records = Records::Of(v8::Isolate::GetCurrent());
  const Record& record = records.Find(referrer);
  if (index >= record.dependencies.size()) Panic("a module was linked before its imports loaded");
  return records.At(record.dependencies[index]);
}

v8::MaybeLocal<v8::Module> FindDependency(v8::Local<v8::Context> /*context*/, std::size_t index,
                                          JsModule referrer) {
  return DependencyOf(referrer, index).module.Get(v8::Isolate::GetCurrent());
}

v8::MaybeLocal<v8::Object> FindSourceObject(v8::Local<v8::Context> /*context*/, std::size_t index,
                                            JsModule referrer) {
  return DependencyOf(referrer, index).source_object.Get(v8::Isolate::GetCurrent());
}

void Link(Runtime& runtime, ModuleId id) {
  std::ignore = Get(runtime.isolate(), id)
                    ->InstantiateModule(runtime.context(), FindDependency, FindSourceObject);
}

// The module must be linked, and not in the middle of running.
MaybeJsValue Evaluate(Runtime& runtime, ModuleId id) {
  return Get(runtime.isolate(), id)->Evaluate(runtime.context());
}

int Status(v8::Isolate* isolate, ModuleId id) { return Get(isolate, id)->GetStatus(); }
bool IsAsync(v8::Isolate* isolate, ModuleId id) { return Get(isolate, id)->IsGraphAsync(); }
JsValue Exception(v8::Isolate* isolate, ModuleId id) { return Get(isolate, id)->GetException(); }
JsValue Namespace(v8::Isolate* isolate, ModuleId id) {
  return Get(isolate, id)->GetModuleNamespace();
}

// The top-level `await`s that a module from source is still waiting for.
std::vector<ThrowSite> StalledAwaits(v8::Isolate* isolate, ModuleId id) {
  std::vector<ThrowSite> sites;
  const JsModule module = Get(isolate, id);
  if (!module->IsSourceTextModule()) return sites;
  for (const auto message : module->GetStalledTopLevelAwaitMessages(isolate).second) {
    if (auto site = ThrowSite::Of(isolate, message)) sites.push_back(*std::move(site));
  }
  return sites;
}

void Start(Runtime& runtime) {
  runtime.isolate()->SetHostInitializeImportMetaObjectCallback(
      [](v8::Local<v8::Context> context, JsModule module, v8::Local<v8::Object> meta) {
        std::ignore = Initialize(context, module, meta);
      });
}

}  // namespace

void DefineEsModules(Module& module) {
  module.OnStart(Start);
  module.Constant("UNLINKED", v8::Module::kUninstantiated);
  module.Constant("EVALUATING", v8::Module::kEvaluating);
  module.Constant("EVALUATED", v8::Module::kEvaluated);
  module.Constant("ERRORED", v8::Module::kErrored);
  module.Harmless<&Compile>("compile");
  module.Harmless<&Synthesize>("synthesize");
  module.Harmless<&SetExport>("setExport");
  module.Harmless<&Requests>("requests");
  module.Harmless<&SetDependencies>("setDependencies");
  module.Harmless<&SetSourceObject>("setSourceObject");
  module.Harmless<&Link>("link");
  module.Harmless<&Evaluate>("evaluate");
  module.Harmless<&Status>("status");
  module.Harmless<&IsAsync>("isAsync");
  module.Harmless<&Exception>("exception");
  module.Harmless<&Namespace>("namespace");
  module.Harmless<&StalledAwaits>("stalledAwaits");
}

}  // namespace gyre
