#include "net/edge/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <time.h>

/* For TLS 1.2. Every suite of 1.3 is like these. */
#define CIPHERS "ECDHE+AESGCM:ECDHE+CHACHA20"

/* Or OpenSSL would ask on the terminal, and hold the loop. */
static int give_no_passphrase(char *passphrase, int size, int is_writing, void *was_asked) {
    (void)is_writing;
    if (size) *passphrase = '\0';
    *(bool *)was_asked = true;
    return -1;
}

static const char *first_failure(void) {
    const unsigned long code = ERR_peek_error();
    if (ERR_SYSTEM_ERROR(code)) return strerror(ERR_GET_REASON(code));
    const bool is_weak = ERR_GET_LIB(code) == ERR_LIB_SSL && ERR_reason_error_string(code);
    return is_weak ? ERR_reason_error_string(code) : "it is not PEM of that kind, or is cut short";
}

/* The key goes first: a certificate that does not fit then only drops it, whatever their types. */
static bool read_pair(SSL_CTX *pair, const char *cert_file, const char *key_file,
                      struct error *error) {
    bool is_encrypted = false;
    SSL_CTX_set_default_passwd_cb(pair, give_no_passphrase);
    SSL_CTX_set_default_passwd_cb_userdata(pair, &is_encrypted);
    ERR_clear_error();
    bool ok = SSL_CTX_use_PrivateKey_file(pair, key_file, SSL_FILETYPE_PEM) == 1 ||
              refuse(error, ERROR_BAD_REQUEST, "tls.key_file: cannot use the key in %s: %s",
                     key_file, is_encrypted ? "it has a passphrase" : first_failure());
    ok = ok &&
         (SSL_CTX_use_certificate_chain_file(pair, cert_file) == 1 ||
          refuse(error, ERROR_BAD_REQUEST, "tls.cert_file: cannot use the certificate in %s: %s",
                 cert_file, first_failure()));
    ok = ok && (SSL_CTX_check_private_key(pair) == 1 ||
                refuse(error, ERROR_BAD_REQUEST,
                       "tls.key_file: the key in %s is not that of the first certificate in %s",
                       key_file, cert_file));
    SSL_CTX_set_default_passwd_cb_userdata(pair, NULL);
    ERR_clear_error();
    return ok;
}

/* Free `tls` whether or not this succeeds. */
static bool load(struct tls *tls, const char *cert_file, const char *key_file,
                 struct error *error) {
    *tls = (struct tls){.pair = SSL_CTX_new(TLS_server_method()),
                        .cert_file = memory_copy_text(cert_file),
                        .key_file = memory_copy_text(key_file)};
    if (!tls->pair) return refuse(error, ERROR_LIMIT_REACHED, "cannot start OpenSSL");
    if (!read_pair(tls->pair, cert_file, key_file, error)) return false;
    struct tm end = {0};
    ASN1_TIME_to_tm(X509_get0_notAfter(SSL_CTX_get0_certificate(tls->pair)), &end);
    tls->expires_wall_ms = (int64_t)timegm(&end) * 1000;
    return true;
}

static bool check_dates(const struct tls *tls, struct error *error) {
    const X509 *certificate = SSL_CTX_get0_certificate(tls->pair);
    const bool is_early = X509_cmp_current_time(X509_get0_notBefore(certificate)) > 0;
    return (!is_early && X509_cmp_current_time(X509_get0_notAfter(certificate)) > 0) ||
           refuse(error, ERROR_BAD_REQUEST, "tls.cert_file: the certificate in %s %s",
                  tls->cert_file, is_early ? "is not valid yet" : "has expired");
}

static void announce(const struct tls *tls) {
    const time_t seconds = tls->expires_wall_ms / 1000;
    struct tm end = {0};
    char text[sizeof "2030-01-01 00:00"] = "";
    if (gmtime_r(&seconds, &end)) strftime(text, sizeof text, "%F %R", &end);
    log_info("serving the certificate in %s, which is good until %s UTC", tls->cert_file, text);
}

bool tls_start(struct tls *tls, const struct config *config, struct error *error) {
    if (!config->tls_cert_file) return true;
    if (!load(tls, config->tls_cert_file, config->tls_key_file, error)) return false;
    /* There is no better one to keep, and it may be this machine's clock that is wrong. */
    if (check_dates(tls, error)) announce(tls);
    else log_warning("%s", error->message);
    return true;
}

static int offer_current_pair(SSL *session, void *context) {
    SSL_CTX *pair = ((const struct tls *)context)->pair;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(pair, &chain);
    return SSL_use_cert_and_key(session, SSL_CTX_get0_certificate(pair),
                                SSL_CTX_get0_privatekey(pair), chain, 1);
}

/* Sessions are not resumed: a player shakes hands once in hours, and so no cache grows and no
 * ticket key has to be rotated. */
bool tls_configure(struct tls *tls, SSL_CTX *context) {
    SSL_CTX_set_cert_cb(context, offer_current_pair, tls);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    return SSL_CTX_set_num_tickets(context, 0) && SSL_CTX_set_cipher_list(context, CIPHERS) &&
           SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
}

void tls_reload(struct tls *tls, const struct config *fresh) {
    const bool is_named = fresh && fresh->tls_cert_file;
    if (fresh && is_named != (tls->pair != NULL))
        log_warning("turning TLS %s needs a restart", is_named ? "on" : "off");
    if (!tls->pair) return;
    struct tls next;
    struct error error;
    if (!load(&next, is_named ? fresh->tls_cert_file : tls->cert_file,
              is_named ? fresh->tls_key_file : tls->key_file, &error) ||
        !check_dates(&next, &error)) {
        log_error("kept the old certificate: %s", error.message);
        tls_free(&next);
        return;
    }
    announce(&next);
    tls_free(tls);
    *tls = next;
}

void tls_free(struct tls *tls) {
    SSL_CTX_free(tls->pair);
    free(tls->cert_file);
    free(tls->key_file);
    *tls = (struct tls){0};
}
