// Ownership of OpenSSL's objects, and its failures as ours.

#pragma once

#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#include <string_view>

#include "src/base/bytes.h"
#include "src/base/owned.h"
#include "src/base/result.h"

namespace gyre {

using BignumPtr = Owned<BIGNUM, BN_clear_free>;
using BioPtr = Owned<BIO, BIO_free_all>;
using CipherContextPtr = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;
using DigestContextPtr = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;
using KeyContextPtr = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using KeyPtr = Owned<EVP_PKEY, EVP_PKEY_free>;
using X509Ptr = Owned<X509, X509_free>;

// An entry of OpenSSL's error queue with Node's code and message, such as
// ERR_SSL_WRONG_VERSION_NUMBER and "error:0A00010B:SSL routines::wrong version number".
Error OpenSslError(unsigned long packed);
// The oldest entry of this thread's queue, which is left empty. `fallback` is the message if there
// is none.
Failure FailOpenSsl(std::string_view fallback = "Operation failed");

// Reads `bytes`, which must outlive it. Null if there are over 2 GiB.
BioPtr ReadingBio(Bytes bytes);
// What has been written to a memory BIO.
std::string_view BioContent(BIO* bio);

// Never null, which OpenSSL often takes to mean "not given" rather than "empty".
inline const unsigned char* Unsigned(Bytes bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.empty() ? "" : bytes.data());
}
inline unsigned char* Unsigned(char* data) { return reinterpret_cast<unsigned char*>(data); }

}  // namespace gyre
