#include "net/webhooks/signing.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/files.h"
#include "base/text.h"

#define PREFIX "whsec_"

enum { FILE_BYTES_MAX = 4096, BASE64 = sodium_base64_VARIANT_ORIGINAL };

static bool decode(struct secret *secret, const char *line) {
    if (!text_starts_with(line, PREFIX)) return false;
    const char *digits = line + strlen(PREFIX);
    return sodium_base642bin(secret->bytes, sizeof secret->bytes, digits, strlen(digits), NULL,
                             &secret->length, NULL, BASE64) == 0 &&
           secret->length >= SECRET_BYTES_MIN;
}

static bool parse(struct secrets *secrets, char *text, const char *path, struct error *error) {
    for (int number = 1; text; number++) {
        const char *line = text_trim(strsep(&text, "\n"));
        if (!*line) continue;
        if (secrets->count == SECRETS_MAX)
            return refuse(error, ERROR_BAD_REQUEST, "%s holds more than %d secrets", path,
                          SECRETS_MAX);
        if (!decode(&secrets->at[secrets->count++], line))
            return refuse(error, ERROR_BAD_REQUEST,
                          "%s:%d: a secret is " PREFIX " and then %d to %d bytes in base64; make "
                          "one with: echo " PREFIX "$(openssl rand -base64 32)",
                          path, number, SECRET_BYTES_MIN, SECRET_BYTES_MAX);
    }
    return secrets->count || refuse(error, ERROR_BAD_REQUEST, "%s holds no secret", path);
}

bool secrets_read(struct secrets *secrets, const char *path, struct error *error) {
    struct buffer text = {0};
    struct secrets fresh = {0};
    const bool ok = files_read_text(path, FILE_BYTES_MAX, &text, error) &&
                    parse(&fresh, buffer_text(&text), path, error);
    if (ok) *secrets = fresh;
    buffer_free(&text);
    return ok || refuse(error, error->code, "webhook.secret_file: %s", error->message);
}

void secrets_sign(const struct secrets *secrets, const char *id, int64_t time_s, const char *body,
                  struct buffer *out) {
    char *content = memory_format("%s.%" PRId64 ".%s", id, time_s, body);
    EACH (secret, secrets) {
        crypto_auth_hmacsha256_state state;
        unsigned char code[crypto_auth_hmacsha256_BYTES];
        char digits[sodium_base64_ENCODED_LEN(sizeof code, BASE64)];
        crypto_auth_hmacsha256_init(&state, secret->bytes, secret->length);
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)content, strlen(content));
        crypto_auth_hmacsha256_final(&state, code);
        buffer_format(out, "%sv1,%s", secret == secrets->at ? "" : " ",
                      sodium_bin2base64(digits, sizeof digits, code, sizeof code, BASE64));
    }
    free(content);
}
