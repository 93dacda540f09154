/* The types of event, and which of them the backend wants. */
#pragma once

#include "base/array.h"
#include "net/webhooks/webhooks.h"

/* A designer's event has this before its name. */
#define CUSTOM_GROUP "custom."

extern const char *const webhook_types[WEBHOOK_EVENT_COUNT];

/* Each is a type, or GROUP.* for all of a group. With none, every type is wanted. */
struct subscriptions {
    char *text;
    ARRAY(const char *) patterns;
};

/* `list` has commas between them, or is NULL. Free them whether or not this succeeds. */
bool subscriptions_read(struct subscriptions *subscriptions, const char *list, struct error *error);
bool subscriptions_include(const struct subscriptions *subscriptions, const char *type);
void subscriptions_free(struct subscriptions *subscriptions);
