// Symmetric ciphers. lib/ keeps the calls in their proper order.

#include <openssl/err.h>

#include <climits>

#include "src/native/crypto/module.h"

namespace gyre::crypto {
namespace {

// The most that a step adds to its input: a held-back block, or key wrapping's header and padding.
constexpr std::size_t kSlack = 2 * EVP_MAX_BLOCK_LENGTH;

struct CipherMethod : NativeObject {
  static constexpr std::string_view kName = "CipherMethod";
  Owned<EVP_CIPHER, EVP_CIPHER_free> method;
};

struct FoundCipher {
  std::shared_ptr<CipherMethod> handle;
  std::string name;
  int nid, mode, key_length, iv_length, block_size;
  bool is_authenticated;

  static constexpr std::tuple kFields{Field{"handle", &FoundCipher::handle},
                                      Field{"name", &FoundCipher::name},
                                      Field{"nid", &FoundCipher::nid},
                                      Field{"mode", &FoundCipher::mode},
                                      Field{"keyLength", &FoundCipher::key_length},
                                      Field{"ivLength", &FoundCipher::iv_length},
                                      Field{"blockSize", &FoundCipher::block_size},
                                      Field{"isAuthenticated", &FoundCipher::is_authenticated}};
};

bool IsAuthenticated(const EVP_CIPHER* method) {
  return (EVP_CIPHER_get_flags(method) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
}

std::optional<FoundCipher> FindCipher(const std::string& name) {
  const EVP_CIPHER* known = name.contains('\0') ? nullptr : EVP_get_cipherbyname(name.c_str());
  if (known == nullptr) return std::nullopt;
  auto cipher = std::make_shared<CipherMethod>();
  cipher->method.reset(EVP_CIPHER_fetch(nullptr, EVP_CIPHER_get0_name(known), nullptr));
  ERR_clear_error();
  const EVP_CIPHER* method = cipher->method.get();
  // Those that join CBC to an HMAC are only for TLS records.
  if (method == nullptr ||
      (IsAuthenticated(method) && EVP_CIPHER_get_mode(method) == EVP_CIPH_CBC_MODE)) {
    return std::nullopt;
  }
  return FoundCipher{cipher,
                     EVP_CIPHER_get0_name(known),
                     EVP_CIPHER_get_nid(known),
                     EVP_CIPHER_get_mode(method),
                     EVP_CIPHER_get_key_length(method),
                     EVP_CIPHER_get_iv_length(method),
                     EVP_CIPHER_get_block_size(method),
                     IsAuthenticated(method)};
}

// Some of them may not be usable.
std::vector<std::string> ListCiphers() {
  using Names = std::vector<std::string>;
  Names names;
  EVP_CIPHER_do_all_sorted([](const EVP_CIPHER*, const char* name, const char*,
                              void* list) { static_cast<Names*>(list)->emplace_back(name); },
                           &names);
  return names;
}

struct Cipher : NativeObject {
  static constexpr std::string_view kName = "Cipher";
  std::size_t ExternalSize() const override { return 1024; }

  bool Control(int command, std::size_t size, const void* data = nullptr) const {
    return size <= INT_MAX &&
           EVP_CIPHER_CTX_ctrl(context.get(), command, size, const_cast<void*>(data)) > 0;
  }

  CipherContextPtr context{EVP_CIPHER_CTX_new()};
};

Failure Refuse(ErrorClass type, std::string code, std::string message) {
  ERR_clear_error();
  return Fail(type, std::move(code), std::move(message));
}

Failure RefuseTag(std::size_t length) {
  return Refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_AUTH_TAG",
                "Invalid authentication tag length: " + std::to_string(length));
}

Result<std::shared_ptr<Cipher>> NewCipher(const CipherMethod& algorithm, bool is_encrypting,
                                          Bytes key, Bytes iv,
                                          std::optional<std::uint32_t> tag_length) {
  auto cipher = std::make_shared<Cipher>();
  EVP_CIPHER_CTX* context = cipher->context.get();
  const EVP_CIPHER* method = algorithm.method.get();
  const int direction = is_encrypting ? 1 : 0;
  if (EVP_CipherInit_ex(context, method, nullptr, nullptr, nullptr, direction) != 1)
    return FailOpenSsl();
  if (IsAuthenticated(method) ? iv.empty() || !cipher->Control(EVP_CTRL_AEAD_SET_IVLEN, iv.size())
                              : std::cmp_not_equal(iv.size(), EVP_CIPHER_get_iv_length(method))) {
    return Refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
  }
  if (tag_length && (*tag_length == 0 || !cipher->Control(EVP_CTRL_AEAD_SET_TAG, *tag_length))) {
    return RefuseTag(*tag_length);
  }
  if (std::cmp_not_equal(key.size(), EVP_CIPHER_get_key_length(method))) {
    return Refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  }
  if (EVP_CipherInit_ex(context, nullptr, nullptr, Unsigned(key),
                        iv.empty() ? nullptr : Unsigned(iv), direction) != 1) {
    return FailOpenSsl();
  }
  return cipher;
}

Result<OwnedBytes> UpdateCipher(Cipher& cipher, Bytes data) {
  if (data.size() > INT_MAX - kSlack) {
    return Refuse(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE", "data is too long");
  }
  return Produce(
      data.size() + kSlack,
      [&](unsigned char* to, std::size_t& size) {
        int written = 0;
        const int status =
            EVP_CipherUpdate(cipher.context.get(), to, &written, Unsigned(data), data.size());
        size = written;
        return status == 1;
      },
      "Trying to add data in unsupported state");
}

Result<OwnedBytes> FinishCipher(Cipher& cipher) {
  return Produce(
      kSlack,
      [&](unsigned char* to, std::size_t& size) {
        int written = 0;
        const int status = EVP_CipherFinal_ex(cipher.context.get(), to, &written);
        size = written;
        return status == 1;
      },
      "Unsupported state");
}

// CCM must be told the length of the message first.
bool AddAssociatedData(Cipher& cipher, Bytes data, std::optional<int> message_length) {
  EVP_CIPHER_CTX* context = cipher.context.get();
  int written = 0;
  const bool is_added =
      data.size() <= INT_MAX && IsAuthenticated(EVP_CIPHER_CTX_get0_cipher(context)) &&
      (!message_length ||
       (EVP_CIPHER_CTX_get_mode(context) == EVP_CIPH_CCM_MODE &&
        EVP_CipherUpdate(context, nullptr, &written, nullptr, *message_length) == 1)) &&
      EVP_CipherUpdate(context, nullptr, &written, Unsigned(data), data.size()) == 1;
  ERR_clear_error();
  return is_added;
}

Result<OwnedBytes> GetTag(Cipher& cipher, std::uint8_t length) {
  return Produce(length, [&](unsigned char* to, std::size_t size) {
    return cipher.Control(EVP_CTRL_AEAD_GET_TAG, size, to);
  });
}

Result<void> SetTag(Cipher& cipher, Bytes tag) {
  if (!cipher.Control(EVP_CTRL_AEAD_SET_TAG, tag.size(), Unsigned(tag)))
    return RefuseTag(tag.size());
  return {};
}

void SetPadding(Cipher& cipher, bool is_on) {
  EVP_CIPHER_CTX_set_padding(cipher.context.get(), is_on ? 1 : 0);
}

}  // namespace

void DefineCiphers(Module& module) {
  module.Harmless<&AddAssociatedData>("addAssociatedData");
  module.Harmless<&FindCipher>("findCipher");
  module.Harmless<&FinishCipher>("finishCipher");
  module.Harmless<&GetTag>("getTag");
  module.Harmless<&ListCiphers>("listCiphers");
  module.Harmless<&NewCipher>("newCipher");
  module.Harmless<&SetPadding>("setPadding");
  module.Harmless<&SetTag>("setTag");
  module.Harmless<&UpdateCipher>("updateCipher");
}

}  // namespace gyre::crypto
