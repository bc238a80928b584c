#include "src/native/crypto/openssl.h"

#include <openssl/err.h>

#include <array>
#include <cctype>
#include <string>
#include <utility>

namespace gyre {
namespace {

std::string_view CodePrefix(int library) {
  static constexpr std::pair<int, std::string_view> kPrefixes[] = {
      {ERR_LIB_ASN1, "ERR_OSSL_ASN1_"},     {ERR_LIB_BIO, "ERR_OSSL_BIO_"},
      {ERR_LIB_BN, "ERR_OSSL_BN_"},         {ERR_LIB_CRYPTO, "ERR_OSSL_CRYPTO_"},
      {ERR_LIB_DH, "ERR_OSSL_DH_"},         {ERR_LIB_DSA, "ERR_OSSL_DSA_"},
      {ERR_LIB_EC, "ERR_OSSL_EC_"},         {ERR_LIB_EVP, "ERR_OSSL_EVP_"},
      {ERR_LIB_PEM, "ERR_OSSL_PEM_"},       {ERR_LIB_PKCS12, "ERR_OSSL_PKCS12_"},
      {ERR_LIB_RSA, "ERR_OSSL_RSA_"},       {ERR_LIB_SSL, "ERR_SSL_"},
      {ERR_LIB_SYS, "ERR_OSSL_SYS_"},       {ERR_LIB_X509, "ERR_OSSL_X509_"},
      {ERR_LIB_X509V3, "ERR_OSSL_X509V3_"},
  };
  for (const auto& [number, prefix] : kPrefixes) {
    if (number == library) return prefix;
  }
  return "ERR_OSSL_";
}

}  // namespace

Error OpenSslError(unsigned long packed) {
  std::array<char, 256> message{};
  ERR_error_string_n(packed, message.data(), message.size());
  const char* reason = ERR_reason_error_string(packed);
  std::string code(CodePrefix(ERR_GET_LIB(packed)));
  for (const unsigned char letter : std::string_view(reason == nullptr ? "unknown" : reason)) {
    code += letter == ' ' ? '_' : static_cast<char>(std::toupper(letter));
  }
  return {.code = std::move(code), .message = message.data()};
}

Failure FailOpenSsl(std::string_view fallback) {
  const unsigned long packed = ERR_peek_error();
  ERR_clear_error();
  if (packed != 0) return Failure(OpenSslError(packed));
  return Fail(ErrorClass::kError, "ERR_CRYPTO_OPERATION_FAILED", std::string(fallback));
}

BioPtr ReadingBio(Bytes bytes) {
  if (!std::in_range<int>(bytes.size())) return nullptr;
  return BioPtr(BIO_new_mem_buf(Unsigned(bytes), static_cast<int>(bytes.size())));
}

std::string_view BioContent(BIO* bio) {
  char* data = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(bio, &data));
  return {data, size};
}

}  // namespace gyre
