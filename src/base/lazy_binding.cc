// What the stubs of tools/gn/lazy_library.gni call.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "src/base/thread.h"

namespace {

// Newer than the C library's headers.
constexpr long kCloseRange = 436;
constexpr unsigned kCloseRangeUnshare = 2;

void* Open(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL); }

// A busy server may first need a library when it has no descriptor left to read one with. A thread
// can take an empty table of descriptors for itself, which leaves the others' as it is.
void* OpenWithOwnDescriptors(const char* name) {
  void* library = nullptr;
  std::thread thread = gyre::TryThread([&] {
    if (syscall(kCloseRange, 0, ~0U, kCloseRangeUnshare) == 0) library = Open(name);
  });
  if (thread.joinable()) thread.join();
  return library;
}

}  // namespace

// The stub's caller has no way to hear of a failure, which means a broken installation.
extern "C" void* GyreBindLazily(const char* library_name, const char* function_name,
                                void (*prepare)(void* library)) {
  void* library = Open(library_name);
  if (library == nullptr) library = OpenWithOwnDescriptors(library_name);
  void* function = library == nullptr ? nullptr : dlsym(library, function_name);
  if (function == nullptr) {
    std::fprintf(stderr, "gyre: this script needs %s, which cannot be loaded: %s\n", library_name,
                 dlerror());
    std::_Exit(EXIT_FAILURE);
  }
  if (prepare != nullptr) prepare(library);
  return function;
}
