#include "net/logins/jwt.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sodium.h>
#include <time.h>

#include "base/files.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/text.h"

enum {
    KEYS_MAX = 8,
    KEY_FILE_BYTES_MAX = 64 << 10,
    SECRET_BYTES_MIN = 32,
    SUBJECT_BYTES_MAX = 255,
    CLOCK_SKEW_SECONDS = 60,
    P256_BYTES = 32
};

struct jwt_keys {
    struct buffer file;
    const char *secret;
    EVP_PKEY *public[KEYS_MAX + 1]; /* ends with NULL */
};

static const struct {
    const char *name, *key_type, *key_doc;
    int bits_min, bits_max;
} algorithms[] = {
    [JWT_HS256] = {"HS256"},
    [JWT_RS256] = {"RS256", "RSA", "RSA, of 2048 bits or more", 2048, 16384},
    [JWT_ES256] = {"ES256", "EC", "on the curve P-256", 256, 256},
    [JWT_EDDSA] = {"EdDSA", "ED25519", "Ed25519", 0, 256},
};

void jwt_free_keys(struct jwt_keys *keys) {
    if (!keys) return;
    for (size_t i = 0; i < KEYS_MAX + 1; i++) EVP_PKEY_free(keys->public[i]);
    buffer_free(&keys->file);
    free(keys);
}

static bool read_public_keys(struct jwt_keys *keys, enum jwt_algorithm algorithm,
                             struct error *error) {
    BIO *pem = BIO_new_mem_buf(buffer_text(&keys->file), -1);
    bool all_fit = true;
    for (size_t i = 0;
         i <= KEYS_MAX && (keys->public[i] = PEM_read_bio_PUBKEY(pem, NULL, NULL, "")); i++) {
        const int bits = EVP_PKEY_get_bits(keys->public[i]);
        all_fit &= EVP_PKEY_is_a(keys->public[i], algorithms[algorithm].key_type) &&
                   bits >= algorithms[algorithm].bits_min && bits <= algorithms[algorithm].bits_max;
    }
    BIO_free(pem);
    ERR_clear_error();
    return (keys->public[0] && !keys->public[KEYS_MAX] && all_fit) ||
           refuse(error, ERROR_BAD_REQUEST,
                  "for %s it must hold 1 to %d keys that start with BEGIN PUBLIC KEY, each %s",
                  algorithms[algorithm].name, KEYS_MAX, algorithms[algorithm].key_doc);
}

/* A public key is no secret: anyone could sign with it. */
static bool read_secret(struct jwt_keys *keys, struct error *error) {
    keys->secret = text_trim(buffer_text(&keys->file));
    return (strlen(keys->secret) >= SECRET_BYTES_MIN && !strstr(keys->secret, "-----BEGIN")) ||
           refuse(error, ERROR_BAD_REQUEST,
                  "for HS256 it must hold a secret of %d bytes or more, not a PEM key",
                  SECRET_BYTES_MIN);
}

bool jwt_load_keys(struct jwt_keys **keys, const struct config *config, struct error *error) {
    const enum jwt_algorithm algorithm = config->jwt_algorithm;
    if ((algorithm == JWT_OFF) != !config->jwt_key_file)
        return refuse(error, ERROR_BAD_REQUEST,
                      "auth.jwt_algorithm and auth.jwt_key_file need each other");
    if (algorithm == JWT_OFF) return true;
    struct jwt_keys *fresh = memory_new(1, sizeof *fresh);
    const bool ok =
        files_read_text(config->jwt_key_file, KEY_FILE_BYTES_MAX, &fresh->file, error) &&
        (algorithm == JWT_HS256 ? read_secret(fresh, error)
                                : read_public_keys(fresh, algorithm, error));
    jwt_free_keys(ok ? *keys : fresh);
    if (ok) *keys = fresh;
    return ok || refuse(error, error->code, "auth.jwt_key_file: %s", error->message);
}

/* Empty if it is not base64url. */
static struct span decode(struct arena *arena, const char *from, const char *to) {
    const size_t room = (size_t)(to - from);
    unsigned char *bytes = arena_new(arena, room + 1, 1);
    size_t length = 0;
    if (sodium_base642bin(bytes, room, from, room, NULL, &length, NULL,
                          sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0)
        length = 0;
    return (struct span){(const char *)bytes, length};
}

static const json_t *decode_object(struct arena *arena, const char *from, const char *to) {
    json_error_t problem;
    const json_t *value = read_json(arena, decode(arena, from, to), &problem);
    return json_is_object(value) ? value : NULL;
}

/* A token has the two numbers side by side, and OpenSSL wants them in DER. */
static struct span to_der(struct arena *arena, struct span signature) {
    if (signature.length != (size_t)2 * P256_BYTES) return (struct span){signature.bytes, 0};
    const unsigned char *bytes = (const unsigned char *)signature.bytes;
    ECDSA_SIG *pair = ECDSA_SIG_new();
    ECDSA_SIG_set0(pair, BN_bin2bn(bytes, P256_BYTES, NULL),
                   BN_bin2bn(bytes + P256_BYTES, P256_BYTES, NULL));
    unsigned char *end = arena_new(arena, 4, P256_BYTES);
    const char *start = (const char *)end;
    i2d_ECDSA_SIG(pair, &end);
    ECDSA_SIG_free(pair);
    return (struct span){start, (size_t)((const char *)end - start)};
}

static bool has_mac(const char *secret, struct span text, struct span signature) {
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)text.bytes, text.length);
    crypto_auth_hmacsha256_final(&state, mac);
    return signature.length == sizeof mac && sodium_memcmp(mac, signature.bytes, sizeof mac) == 0;
}

static bool is_signed(const struct jwt_keys *keys, enum jwt_algorithm algorithm, struct span text,
                      struct span signature) {
    if (algorithm == JWT_HS256) return has_mac(keys->secret, text, signature);
    const EVP_MD *digest = algorithm == JWT_EDDSA ? NULL : EVP_sha256();
    bool is_good = false;
    for (EVP_PKEY *const *key = keys->public; *key && !is_good; key++) {
        EVP_MD_CTX *context = EVP_MD_CTX_new();
        is_good =
            EVP_DigestVerifyInit(context, NULL, digest, NULL, *key) == 1 &&
            EVP_DigestVerify(context, (const unsigned char *)signature.bytes, signature.length,
                             (const unsigned char *)text.bytes, text.length) == 1;
        EVP_MD_CTX_free(context);
    }
    ERR_clear_error(); /* or the next TLS read on this thread would find them */
    return is_good;
}

static bool is_text(const json_t *value, const char *text) {
    return json_is_string(value) && text_equal(json_string_value(value), text);
}

static bool is_for_us(const json_t *audience, const char *ours) {
    if (!ours) return !audience;
    for (size_t i = 0; i < json_array_size(audience); i++) {
        if (is_text(json_array_get(audience, i), ours)) return true;
    }
    return is_text(audience, ours);
}

/* Tokens are timed by the backend's clock, so this is the machine's, not the game's. */
static const char *fault_of_claims(const json_t *claims, const struct config *config) {
    const double now = (double)time(NULL);
    const json_t *expiry = json_object_get(claims, "exp");
    const json_t *start = json_object_get(claims, "nbf");
    if (!json_is_number(expiry)) return "has no exp";
    if (json_number_value(expiry) + CLOCK_SKEW_SECONDS < now) return "has expired";
    if (start && (!json_is_number(start) || json_number_value(start) - CLOCK_SKEW_SECONDS > now))
        return "is not valid yet";
    if (config->jwt_issuer && !is_text(json_object_get(claims, "iss"), config->jwt_issuer))
        return "has an iss that is not auth.jwt_issuer";
    if (!is_for_us(json_object_get(claims, "aud"), config->jwt_audience))
        return "has an aud that is not auth.jwt_audience";
    return NULL;
}

static const char *subject_of(struct arena *arena, const json_t *claims) {
    const json_t *subject = json_object_get(claims, "sub");
    char digits[NUMBER_TEXT_BYTES];
    if (json_is_integer(subject) && json_integer_value(subject) >= 0)
        return arena_copy_text(arena, format_id(digits, (uint64_t)json_integer_value(subject)));
    const size_t length = json_string_length(subject);
    return length && length <= SUBJECT_BYTES_MAX ? json_string_value(subject) : NULL;
}

static const char *fault_of(const struct jwt_keys *keys, const struct config *config,
                            struct arena *arena, const char *token, const char **subject) {
    const enum jwt_algorithm algorithm = config->jwt_algorithm;
    const char *first_dot = strchr(token, '.');
    const char *last_dot = strrchr(token, '.');
    const json_t *header = first_dot != last_dot ? decode_object(arena, token, first_dot) : NULL;
    if (!header) return "is not a JWT";
    if (!is_text(json_object_get(header, "alg"), algorithms[algorithm].name))
        return "has an alg that is not auth.jwt_algorithm";
    if (json_object_get(header, "crit")) return "needs an extension that this server lacks";
    const struct span signature = decode(arena, last_dot + 1, last_dot + strlen(last_dot));
    if (!is_signed(keys, algorithm, (struct span){token, (size_t)(last_dot - token)},
                   algorithm == JWT_ES256 ? to_der(arena, signature) : signature))
        return "has a wrong signature";
    const json_t *claims = decode_object(arena, first_dot + 1, last_dot);
    *subject = subject_of(arena, claims);
    return *subject ? fault_of_claims(claims, config) : "has no sub of 1 to 255 bytes";
}

const char *jwt_subject(const struct jwt_keys *keys, const struct config *config,
                        struct arena *arena, const char *token, struct error *error) {
    if (!keys) {
        error_set(error, ERROR_FORBIDDEN, NULL,
                  "this server takes no tokens; its operator can set auth.jwt_algorithm");
        return NULL;
    }
    const char *subject = NULL;
    const char *fault = fault_of(keys, config, arena, token, &subject);
    if (fault) error_set(error, ERROR_NOT_AUTHENTICATED, NULL, "the token %s", fault);
    return fault ? NULL : subject;
}
