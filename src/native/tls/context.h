// The keys, certificates, authorities and settings that many sessions share.

#pragma once

#include <openssl/ssl.h>

#include <array>

#include "src/engine/native_object.h"
#include "src/native/crypto/openssl.h"

namespace gyre::tls {

struct Context : NativeObject {
  static constexpr std::string_view kName = "TlsContext";
  [[nodiscard]] std::size_t ExternalSize() const override { return 16384; }

  Owned<SSL_CTX, SSL_CTX_free> ssl;
  std::array<unsigned char, 48> ticket_keys{};
};

void DefineContexts(Module& module);

}  // namespace gyre::tls
