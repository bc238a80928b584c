// Keys from passwords and from other keys.

#include <openssl/err.h>
#include <openssl/kdf.h>

#include "src/native/crypto/module.h"

namespace gyre::crypto {
namespace {

bool FitInInt(const auto&... inputs) { return (std::in_range<int>(inputs.size()) && ...); }

Now<OwnedBytes> Pbkdf2(Loop& loop, SharedDigest digest, CopiedBytes password, CopiedBytes salt,
                       int iterations, int length, Later<OwnedBytes> done) {
  auto work = [digest = std::move(digest), password = std::move(password), salt = std::move(salt),
               iterations, length] {
    const auto derive = [&](unsigned char* key, std::size_t /*size*/) {
      return length > 0 && FitInInt(password, salt) &&
             PKCS5_PBKDF2_HMAC(password.memory.data(), password.size(), Unsigned(salt.bytes()),
                               salt.size(), iterations, digest->method.get(), length, key) == 1;
    };
    return Produce(length, derive, "PBKDF2 derivation failed");
  };
  return Perform(loop, "crypto.pbkdf2", std::move(done), std::move(work));
}

Now<OwnedBytes> Scrypt(Loop& loop, CopiedBytes password, CopiedBytes salt, std::uint32_t cost,
                       std::uint32_t block_size, std::uint32_t parallelism,
                       std::uint64_t max_memory, std::uint32_t length, Later<OwnedBytes> done) {
  auto derive = [=, password = std::move(password), salt = std::move(salt)](unsigned char* key,
                                                                            std::size_t size) {
    return EVP_PBE_scrypt(password.memory.data(), password.size(), Unsigned(salt.bytes()),
                          salt.size(), cost, block_size, parallelism, max_memory, key, size) == 1;
  };
  // Without a place for the key, it only checks the parameters.
  if (!derive(nullptr, 0)) {
    const std::string reason = FailOpenSsl("").error().message;
    return Fail(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS",
                "Invalid scrypt params" + (reason.empty() ? "" : ": " + reason));
  }
  return Perform(loop, "crypto.scrypt", std::move(done), [derive = std::move(derive), length] {
    return length == 0 ? OwnedBytes() : Produce(length, std::cref(derive));
  });
}

Now<OwnedBytes> Hkdf(Loop& loop, SharedDigest digest, CopiedBytes key, CopiedBytes salt,
                     CopiedBytes info, std::uint32_t length, Later<OwnedBytes> done) {
  auto work = [digest = std::move(digest), key = std::move(key), salt = std::move(salt),
               info = std::move(info), length] {
    const auto derive = [&](unsigned char* result, std::size_t size) {
      const KeyContextPtr owner(EVP_PKEY_CTX_new_id(EVP_PKEY_HKDF, nullptr));
      EVP_PKEY_CTX* context = owner.get();
      return size > 0 && FitInInt(key, salt, info) && EVP_PKEY_derive_init(context) == 1 &&
             EVP_PKEY_CTX_set_hkdf_md(context, digest->method.get()) == 1 &&
             EVP_PKEY_CTX_set1_hkdf_key(context, Unsigned(key.bytes()), key.size()) == 1 &&
             EVP_PKEY_CTX_set1_hkdf_salt(context, Unsigned(salt.bytes()), salt.size()) == 1 &&
             EVP_PKEY_CTX_add1_hkdf_info(context, Unsigned(info.bytes()), info.size()) == 1 &&
             EVP_PKEY_derive(context, result, &size) == 1;
    };
    return Produce(length, derive, "HKDF derivation failed");
  };
  return Perform(loop, "crypto.hkdf", std::move(done), std::move(work));
}

}  // namespace

void DefineDerivation(Module& module) {
  module.Harmless<&Hkdf>("hkdf");
  module.Harmless<&Pbkdf2>("pbkdf2");
  module.Harmless<&Scrypt>("scrypt");
}

}  // namespace gyre::crypto
