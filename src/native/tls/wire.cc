#include "src/native/tls/wire.h"

#include <algorithm>

namespace gyre::tls {
namespace {

// Copies as much as fits, and drops it from the front of both.
void Transfer(Bytes& from, MutableBytes& to) {
  const std::size_t count = std::min(from.size(), to.size());
  std::copy_n(from.data(), count, to.data());
  from = from.subspan(count);
  to = to.subspan(count);
}

// Assigning would keep the old allocation.
void Replace(std::string& text, std::string content) { text.swap(content); }

}  // namespace

BIO* Wire::NewBio() {
  // Constant once made, so threads share it.
  static const BIO_METHOD* const shared_method = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "wire");
    if (method == nullptr) return method;
    BIO_meth_set_read_ex(method, [](BIO* bio, char* into, std::size_t size, std::size_t* count) {
      *count = static_cast<Wire*>(BIO_get_data(bio))->Read({into, size});
      BIO_clear_retry_flags(bio);
      if (*count == 0) BIO_set_retry_read(bio);
      return *count == 0 ? 0 : 1;
    });
    BIO_meth_set_write_ex(method,
                          [](BIO* bio, const char* data, std::size_t size, std::size_t* count) {
                            static_cast<Wire*>(BIO_get_data(bio))->Write({data, size});
                            *count = size;
                            return 1;
                          });
    BIO_meth_set_ctrl(method, [](BIO* /*bio*/, int command, long /*number*/, void* /*data*/) {
      return command == BIO_CTRL_FLUSH ? 1L : 0L;
    });
    return method;
  }();
  BIO* bio = shared_method == nullptr ? nullptr : BIO_new(shared_method);
  if (bio == nullptr) return nullptr;
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  return bio;
}

void Wire::KeepInput() {
  if (input_.empty() && !unread_.empty()) return;
  std::string rest(unread_.begin(), unread_.end());
  rest.append(std::string_view(input_));
  Replace(kept_input_, std::move(rest));
  unread_ = kept_input_;
  input_ = {};
}

void Wire::LendSpace(MutableBytes space) {
  space_ = space;
  if (output_.empty()) return;
  Bytes waiting = output_;
  Transfer(waiting, space_);
  Replace(output_, {waiting.begin(), waiting.end()});
}

std::size_t Wire::Read(MutableBytes into) {
  MutableBytes room = into;
  Transfer(unread_, room);
  Transfer(input_, room);
  return into.size() - room.size();
}

void Wire::Write(Bytes bytes) {
  Transfer(bytes, space_);
  output_.append(std::string_view(bytes));
}

}  // namespace gyre::tls
