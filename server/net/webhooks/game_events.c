/* Which of the game's reports the backend is told of. */
#include "net/webhooks/sender.h"

#include "base/text.h"

static const struct {
    enum event_kind kind;
    enum webhook_event webhook;
} relayed[] = {
    {EVENT_LEVEL_UP, WEBHOOK_LEVEL_UP},   {EVENT_QUEST_DONE, WEBHOOK_QUEST_DONE},
    {EVENT_ACHIEVED, WEBHOOK_ACHIEVED},   {EVENT_UNLOCKED, WEBHOOK_UNLOCKED},
    {EVENT_RUN_ENDED, WEBHOOK_RUN_ENDED}, {EVENT_BATTLE_ENDED, WEBHOOK_BATTLE_ENDED},
};

static void write_character(struct buffer *data, const struct actor *character) {
    write_id(data, "account", character->account);
    write_id(data, "character", character->id);
    write_text(data, "name", character->name);
}

/* Its members are those that a client gets, with the character in place of `actor`. */
static void relay(struct hub *hub, const struct world *world, const struct event *event,
                  enum webhook_event webhook) {
    const struct actor *actor = actor_find_loaded(world, event->target);
    struct buffer *data = actor && actor_is_character(actor) ? webhook_begin(hub, webhook) : NULL;
    if (!data) return;
    write_character(data, actor);
    EACH_FIELD (field, event_specs[event->kind].fields) {
        const void *value = (const char *)event + field->offset;
        if (field->type == FIELD_NUMBER) write_number(data, field->name, *(const double *)value);
        if (field->type == FIELD_TEXT) write_text(data, field->name, *(const char *const *)value);
    }
    webhook_finish(hub);
}

static void relay_bulletin(struct hub *hub, const struct world *world,
                           const struct bulletin *bulletin) {
    struct buffer *data = webhook_begin_custom(hub, bulletin->name);
    if (!data) return;
    const struct actor *character = actor_find_loaded(world, bulletin->character);
    if (character) write_character(data, character);
    write_raw(data, "values", text_span(bulletin->values));
    webhook_finish(hub);
}

void webhooks_observe(void *context, const struct world *world) {
    EACH (event, &world->events) {
        for (size_t i = 0; i < COUNT_OF(relayed); i++) {
            if (event->kind == relayed[i].kind) relay(context, world, event, relayed[i].webhook);
        }
    }
    EACH (bulletin, &world->bulletins) relay_bulletin(context, world, bulletin);
}
