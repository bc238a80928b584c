#include "src/native/process/variables.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string_view>

namespace gyre {
namespace {

// The C library's variables are not safe to share between threads.
std::scoped_lock<std::mutex> LockShared() {
  static std::mutex mutex;
  return std::scoped_lock(mutex);
}

std::atomic<std::uint32_t> revision = 0;

}  // namespace

std::uint32_t Variables::Revision() { return revision; }

std::optional<std::string> Variables::Get(const std::string& name) const {
  if (own_) {
    const auto found = own_->find(name);
    return found == own_->end() ? std::nullopt : std::optional(found->second);
  }
  const auto lock = LockShared();
  const char* text = std::getenv(name.c_str());
  return text == nullptr ? std::nullopt : std::optional<std::string>(text);
}

void Variables::Set(const std::string& name, const std::string& value) {
  if (own_) {
    if (!name.empty()) (*own_)[name] = value;
  } else {
    const auto lock = LockShared();
    setenv(name.c_str(), value.c_str(), 1);
  }
  ++revision;
}

void Variables::Unset(const std::string& name) {
  if (own_) {
    own_->erase(name);
  } else {
    const auto lock = LockShared();
    unsetenv(name.c_str());
  }
  ++revision;
}

std::vector<std::string> Variables::Names() const {
  std::vector<std::string> names;
  if (own_) {
    for (const auto& [name, value] : *own_) names.push_back(name);
    return names;
  }
  const auto lock = LockShared();
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t end = text.find('='); end != 0 && end != std::string_view::npos) {
      names.emplace_back(text.substr(0, end));
    }
  }
  return names;
}

}  // namespace gyre
