/* Secrets and signatures, as Standard Webhooks 1.0 has them. */
#pragma once

#include "base/error.h"

enum { SECRETS_MAX = 4, SECRET_BYTES_MIN = 24, SECRET_BYTES_MAX = 64 };

/* With several, a receiver may know any one, so that they can be changed with no gap. */
struct secrets {
    struct secret {
        unsigned char bytes[SECRET_BYTES_MAX];
        size_t length;
    } at[SECRETS_MAX];
    uint32_t count;
};

/* After a failure they are as they were. */
bool secrets_read(struct secrets *secrets, const char *path, struct error *error);
/* Adds the value of the header webhook-signature. */
void secrets_sign(const struct secrets *secrets, const char *id, int64_t time_s, const char *body,
                  struct buffer *out);
