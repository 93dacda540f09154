#include "net/webhooks/subscriptions.h"

#include "base/text.h"
#include "content/reader.h"

const char *const webhook_types[WEBHOOK_EVENT_COUNT] = {
    [WEBHOOK_ACCOUNT_CREATED] = "account.created",
    [WEBHOOK_ACCOUNT_DELETED] = "account.deleted",
    [WEBHOOK_CHARACTER_CREATED] = "character.created",
    [WEBHOOK_CHARACTER_DELETED] = "character.deleted",
    [WEBHOOK_ADMIN_ACTION] = "admin.action",
    [WEBHOOK_LEVEL_UP] = "game.level_up",
    [WEBHOOK_QUEST_DONE] = "game.quest_done",
    [WEBHOOK_ACHIEVED] = "game.achieved",
    [WEBHOOK_UNLOCKED] = "game.unlocked",
    [WEBHOOK_RUN_ENDED] = "game.run_ended",
    [WEBHOOK_BATTLE_ENDED] = "game.battle_ended",
};

static bool matches(const char *pattern, const char *type) {
    const char *dot = strchr(pattern, '.');
    return dot && text_equal(dot, ".*") ? strncmp(pattern, type, (size_t)(dot + 1 - pattern)) == 0
                                        : text_equal(pattern, type);
}

/* Any custom name will do, since a reload of the game may bring it. */
static bool check_pattern(const char *pattern, struct error *error) {
    if (text_equal(pattern, CUSTOM_GROUP "*") || (text_starts_with(pattern, CUSTOM_GROUP) &&
                                                  !id_fault(pattern + strlen(CUSTOM_GROUP), false)))
        return true;
    struct nearest nearest = {.wanted = pattern};
    nearest_offer(&nearest, CUSTOM_GROUP "*");
    for (enum webhook_event event = 0; event < WEBHOOK_EVENT_COUNT; event++) {
        if (matches(pattern, webhook_types[event])) return true;
        nearest_offer(&nearest, webhook_types[event]);
    }
    return refuse(error, ERROR_BAD_REQUEST, "unknown event '%.80s'%s", pattern,
                  nearest_hint(&nearest));
}

bool subscriptions_read(struct subscriptions *subscriptions, const char *list,
                        struct error *error) {
    *subscriptions = (struct subscriptions){list ? memory_copy_text(list) : NULL};
    for (char *rest = subscriptions->text; rest;) {
        const char *pattern = text_trim(strsep(&rest, ","));
        if (!*pattern) continue;
        if (!check_pattern(pattern, error)) return false;
        array_push(&subscriptions->patterns, pattern);
    }
    return !list || subscriptions->patterns.count ||
           refuse(error, ERROR_BAD_REQUEST, "it names no event");
}

bool subscriptions_include(const struct subscriptions *subscriptions, const char *type) {
    EACH_POINTER (pattern, &subscriptions->patterns) {
        if (matches(pattern, type)) return true;
    }
    return !subscriptions->patterns.count;
}

void subscriptions_free(struct subscriptions *subscriptions) {
    free(subscriptions->text);
    array_free(&subscriptions->patterns);
}
