// Asymmetric keys. lib/ knows whether one stands for its private part or only its public part.

#pragma once

#include "src/native/crypto/module.h"

namespace gyre::crypto {

// Never changed once made, so threads can share it.
struct Key : NativeObject {
  static constexpr std::string_view kName = "Key";
  std::size_t ExternalSize() const override { return 2048; }

  KeyPtr key;
};
using SharedKey = std::shared_ptr<Key>;

// Takes what OpenSSL returned, which is null for a failure.
Result<SharedKey> AdoptKey(EVP_PKEY* key);

inline KeyContextPtr ContextFor(const Key& key) {
  return KeyContextPtr(EVP_PKEY_CTX_new_from_pkey(nullptr, key.key.get(), nullptr));
}

}  // namespace gyre::crypto
