/* The game port's certificate, which can be replaced while players are connected. */
#pragma once

#include <openssl/types.h>

#include "config/config.h"

/* A zeroed one stands for no TLS. */
struct tls {
    SSL_CTX *pair; /* only holds the key and its chain, for each handshake to take */
    char *cert_file, *key_file;
    int64_t expires_wall_ms;
};

/* Does nothing if the config names no certificate. */
bool tls_start(struct tls *tls, const struct config *config, struct error *error);
/* Has the library's context offer whichever pair is current. */
bool tls_configure(struct tls *tls, SSL_CTX *context);
/* Reads the files that `fresh` names, or with NULL the same again. Logs the outcome, and keeps the
 * old pair if the new one is bad. */
void tls_reload(struct tls *tls, const struct config *fresh);
void tls_free(struct tls *tls);
