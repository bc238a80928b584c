#include "src/base/sanitizers.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>

#include <cstdlib>
#include <string_view>

// Only V8's heap, which LeakSanitizer does not read, points to the text of a long string.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:gyre::(anonymous namespace)::Finish<char\n";
}
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_options() {
  return "print_suppressions=0";
}
#endif

#if __has_feature(thread_sanitizer)
// V8 and the other libraries are not instrumented, so their atomics are invisible, and what they
// do through malloc or memcpy would look like races. The build's own steps need this too.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1";
}

// V8 frees a buffer on a thread of its own, after counting down a `shared_ptr` that we made.
extern "C" [[gnu::visibility("default")]] const char* __tsan_default_suppressions() {
  return "race_top:std::_Sp_counted_deleter<v8::BackingStore\n";
}
#endif

namespace gyre {

#if __has_feature(address_sanitizer)
namespace {

// Read at start-up, since a script can change the environment.
const char* const kLeakSetting = std::getenv("GYRE_CHECK_LEAKS");

}  // namespace

void CheckForLeaks() {
  if (kLeakSetting != nullptr && std::string_view(kLeakSetting) == "1") __lsan_do_leak_check();
}
#else
void CheckForLeaks() {}
#endif

}  // namespace gyre
