// What the stubs of tools/gn/lazy_library.gni call.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

// The stub's caller has no way to hear of a failure, which means a broken installation.
extern "C" void* GyreBindLazily(const char* library_name, const char* function_name,
                                void (*prepare)(void* library)) {
  void* library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
  void* function = library == nullptr ? nullptr : dlsym(library, function_name);
  if (function == nullptr) {
    std::fprintf(stderr, "gyre: this script needs %s, which cannot be loaded: %s\n", library_name,
                 dlerror());
    std::_Exit(EXIT_FAILURE);
  }
  if (prepare != nullptr) prepare(library);
  return function;
}
