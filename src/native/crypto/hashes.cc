// Hashes and HMAC. A result goes into memory that the caller supplies, which saves an allocation.

// HMAC's successor, EVP_MAC, looks its digest up by name for every key.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/err.h>
#include <openssl/hmac.h>

#include "src/native/crypto/module.h"

namespace gyre::crypto {
namespace {

struct FoundDigest {
  SharedDigest handle;
  int size;
  bool is_extendable;

  static constexpr std::tuple kFields{Field{"handle", &FoundDigest::handle},
                                      Field{"size", &FoundDigest::size},
                                      Field{"isExtendable", &FoundDigest::is_extendable}};
};

std::optional<FoundDigest> FindDigest(const std::string& name) {
  if (name.contains('\0')) return std::nullopt;
  // Only the older table knows names such as RSA-SHA256.
  const EVP_MD* known = EVP_get_digestbyname(name.c_str());
  auto digest = std::make_shared<Digest>();
  digest->method.reset(
      EVP_MD_fetch(nullptr, known != nullptr ? EVP_MD_get0_name(known) : name.c_str(), nullptr));
  ERR_clear_error();
  const EVP_MD* method = digest->method.get();
  if (method == nullptr || EVP_MD_is_a(method, "NULL") == 1) return std::nullopt;
  return FoundDigest{digest, EVP_MD_get_size(method), EVP_MD_xof(method) == 1};
}

// Some of them may not be usable.
std::vector<std::string> ListDigests() {
  using Names = std::vector<std::string>;
  Names names;
  EVP_MD_do_all_sorted([](const EVP_MD*, const char* name, const char*,
                          void* list) { static_cast<Names*>(list)->emplace_back(name); },
                       &names);
  return names;
}

struct Hash : NativeObject {
  static constexpr std::string_view kName = "Hash";
  DigestContextPtr context{EVP_MD_CTX_new()};
};

Result<std::shared_ptr<Hash>> NewHash(const Digest& digest) {
  auto hash = std::make_shared<Hash>();
  if (EVP_DigestInit_ex(hash->context.get(), digest.method.get(), nullptr) != 1) {
    return FailOpenSsl();
  }
  return hash;
}

Result<std::shared_ptr<Hash>> CopyHash(const Hash& original) {
  auto hash = std::make_shared<Hash>();
  if (EVP_MD_CTX_copy_ex(hash->context.get(), original.context.get()) != 1) return FailOpenSsl();
  return hash;
}

Result<void> UpdateHash(Hash& hash, Bytes data) {
  if (EVP_DigestUpdate(hash.context.get(), data.data(), data.size()) != 1) return FailOpenSsl();
  return {};
}

Result<void> Finish(EVP_MD_CTX* context, MutableBytes result) {
  if (result.empty()) return {};
  const EVP_MD* method = EVP_MD_CTX_get0_md(context);
  const bool is_done =
      EVP_MD_xof(method) == 1
          ? EVP_DigestFinalXOF(context, Unsigned(result.data()), result.size()) == 1
          : std::cmp_equal(result.size(), EVP_MD_get_size(method)) &&
                EVP_DigestFinal_ex(context, Unsigned(result.data()), nullptr) == 1;
  if (!is_done) return FailOpenSsl();
  return {};
}

Result<void> FinishHash(Hash& hash, MutableBytes result) {
  return Finish(hash.context.get(), result);
}

Result<void> HashWhole(const Digest& digest, Bytes data, MutableBytes result) {
  const DigestContextPtr context(EVP_MD_CTX_new());
  if (EVP_DigestInit_ex(context.get(), digest.method.get(), nullptr) != 1 ||
      EVP_DigestUpdate(context.get(), data.data(), data.size()) != 1) {
    return FailOpenSsl();
  }
  return Finish(context.get(), result);
}

void HashLater(Loop& loop, SharedDigest digest, CopiedBytes data, Callback<OwnedBytes> done) {
  auto work = [digest = std::move(digest), data = std::move(data)] {
    return Produce(EVP_MD_get_size(digest->method.get()), [&](unsigned char* to, std::size_t size) {
      return HashWhole(*digest, data.bytes(), {reinterpret_cast<char*>(to), size}).has_value();
    });
  };
  loop.Submit("crypto.digest", std::move(work), std::move(done));
}

struct Hmac : NativeObject {
  static constexpr std::string_view kName = "Hmac";
  std::size_t ExternalSize() const override { return 1024; }
  Owned<HMAC_CTX, HMAC_CTX_free> context{HMAC_CTX_new()};
};

Result<std::shared_ptr<Hmac>> NewHmac(const Digest& digest, Bytes key) {
  auto hmac = std::make_shared<Hmac>();
  if (!hmac->context || !std::in_range<int>(key.size()) ||
      HMAC_Init_ex(hmac->context.get(), Unsigned(key), key.size(), digest.method.get(), nullptr) !=
          1) {
    return FailOpenSsl();
  }
  return hmac;
}

Result<void> UpdateHmac(Hmac& hmac, Bytes data) {
  if (HMAC_Update(hmac.context.get(), Unsigned(data), data.size()) != 1) return FailOpenSsl();
  return {};
}

Result<void> FinishHmac(Hmac& hmac, MutableBytes result) {
  if (result.size() != HMAC_size(hmac.context.get()) ||
      HMAC_Final(hmac.context.get(), Unsigned(result.data()), nullptr) != 1) {
    return FailOpenSsl();
  }
  return {};
}

}  // namespace

void DefineHashes(Module& module) {
  module.Harmless<&CopyHash>("copyHash");
  module.Harmless<&FindDigest>("findDigest");
  module.Harmless<&FinishHash>("finishHash");
  module.Harmless<&FinishHmac>("finishHmac");
  module.Harmless<&HashLater>("hashLater");
  module.Harmless<&HashWhole>("hashWhole");
  module.Harmless<&ListDigests>("listDigests");
  module.Harmless<&NewHash>("newHash");
  module.Harmless<&NewHmac>("newHmac");
  module.Harmless<&UpdateHash>("updateHash");
  module.Harmless<&UpdateHmac>("updateHmac");
}

}  // namespace gyre::crypto
