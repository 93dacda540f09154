/* What an operator tells players. */
#pragma once

#include "net/connection.h"

enum { NOTICE_CHARACTERS_MAX = 500 };

struct notice {
    const char *kind, *text; /* `text` may be NULL */
    int64_t left_ms;
};

/* Like any frame, it waits for the account's changes to be on disk. */
void notice_send(struct connection *connection, struct notice notice);
/* To each connection of the account, or of any if it is NULL. Returns how many those were. */
uint32_t notice_send_all(struct hub *hub, const struct account *account, struct notice notice);

#define NOTICE_FIELD(type, member, doc) \
    AT(type, member), FIELD_TEXT, (doc), .min = 1, .max = NOTICE_CHARACTERS_MAX
