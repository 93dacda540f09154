/* What every way of logging in shares. */
#pragma once

#include "net/dispatch.h"

enum { SECRET_CHARACTERS_MAX = 1024, PASSWORD_CHARACTERS_MIN = 8 };

extern const struct field login_result[];

/* That many random bytes, in hex. */
const char *secret_make(struct arena *arena, size_t bytes);
const char *secret_hash(struct arena *arena, const char *secret);

bool login_check_not_yet(const struct call *call);
/* Counts one try against the client's address. */
bool login_check_rate(const struct call *call);

/* With one hold. `device_hash` may be NULL. */
struct account *login_create_account(struct errand *errand, const char *device_hash);
/* Holds the account and logs in, unless it is banned or, by the time it is loaded, `opens` is false
 * of it: a secret may have been revoked since the store was asked. */
void login_to(struct errand *errand, uint64_t account,
              bool (*opens)(struct errand *errand, const struct account *account));
const char *login_make_session(struct arena *arena);
void login_add_session(struct hub *hub, struct account *account, const char *hash);
/* Writes a `login_result`. The connection is logged in with that session from now on. */
void login_write_result(struct connection *connection, uint64_t account, const char *session,
                        struct buffer *out);
/* The same for one that has its account, with a new session if `session` is NULL. */
void login_write_session(struct connection *connection, const char *session, struct buffer *out);
/* Replies with a session. The connection takes over the caller's hold, unless it has one. */
void login_finish(struct errand *errand, struct account *account);

/* Ends each session, and closes each connection but `spared`, which may be NULL. Refuses to forget
 * a device that is the only way in. */
bool login_revoke(struct hub *hub, struct account *account, const struct connection *spared,
                  bool forgets_device, struct error *error);
