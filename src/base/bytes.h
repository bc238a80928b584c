// Runs of bytes, borrowed and owned.

#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace gyre {

using Bytes = std::span<const char>;
using MutableBytes = std::span<char>;

// Memory from malloc, so that it can grow in place and become an ArrayBuffer without a copy.
class OwnedBytes {
 public:
  // Keeps the contents and leaves new bytes uninitialised. False if there is no memory.
  [[nodiscard]] bool Resize(std::size_t size) {
    void* moved = std::realloc(data_.get(), size == 0 ? 1 : size);
    if (moved == nullptr) return false;
    [[maybe_unused]] const char* stale = data_.release();
    data_.reset(static_cast<char*>(moved));
    size_ = size;
    return true;
  }

  // The caller frees the result.
  [[nodiscard]] char* Release() && { return data_.release(); }

  [[nodiscard]] char* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }
  [[nodiscard]] std::string_view view() const { return {data(), size()}; }

 private:
  struct Free {
    void operator()(char* data) const { std::free(data); }
  };

  std::unique_ptr<char, Free> data_;
  std::size_t size_ = 0;
};

}  // namespace gyre
