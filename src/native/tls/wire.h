// The encrypted side of a session: a BIO that reads and writes memory lent for one call, and keeps
// a copy only of what does not fit.

#pragma once

#include <openssl/bio.h>

#include <string>

#include "src/base/bytes.h"

namespace gyre::tls {

class Wire {
 public:
  // The wire must outlive it. Null if there is no memory.
  BIO* NewBio();

  // OpenSSL reads `input` after what was kept earlier, until `KeepInput`.
  void LendInput(Bytes input) { input_ = input; }
  void KeepInput();
  [[nodiscard]] std::size_t input_size() const { return unread_.size() + input_.size(); }

  // What is waiting moves to `space`, and OpenSSL writes after it until `ReturnSpace`, which says
  // how much room is left.
  void LendSpace(MutableBytes space);
  std::size_t ReturnSpace() { return std::exchange(space_, {}).size(); }
  [[nodiscard]] bool has_output() const { return !output_.empty(); }

 private:
  std::size_t Read(MutableBytes into);
  void Write(Bytes bytes);

  std::string kept_input_;
  Bytes unread_;  // The end of `kept_input_`.
  Bytes input_;
  std::string output_;
  MutableBytes space_;
};

}  // namespace gyre::tls
