/* The action by which content tells the studio's backend. */
#include "base/json_writer.h"
#include "game/abroad/schedules.h"
#include "game/actions/catalog.h"

struct announcement {
    const char *name;
    struct named_formulas values;
};

static void run_webhook(struct act *act, const void *arguments) {
    const struct announcement *announcement = arguments;
    struct world *world = act->scene.world;
    if (schedules_is_echo(act)) return;
    struct buffer values = {0};
    write_object(&values, NULL);
    EACH (value, &announcement->values)
        write_number(&values, value->name, formula_value(value->formula, &act->scene));
    write_object_end(&values);
    const struct actor *keeper = act->subject ? actor_keeper(act->subject) : NULL;
    const struct actor *character = keeper && actor_is_character(keeper) ? keeper : NULL;
    /* A snippet may be gone before the bulletin is read. */
    array_push(&world->bulletins,
               (struct bulletin){character ? character->id : 0,
                                 arena_copy_text(&world->event_texts, announcement->name),
                                 arena_copy_text(&world->event_texts, buffer_text(&values))});
    buffer_free(&values);
    world->work_left -= announcement->values.count;
    world->shared_changes++; /* so that a battle cannot undo the deed */
    if (character) touch(world, character, CHANGE_DURABLE, VISIBLE_SERVER);
}

const struct action_spec webhook_action = {
    "webhook",
    "Sends the studio's backend the webhook `custom.NAME`, about the holder unless it has an `on`. "
    "It does nothing on a server with no `webhook.url`.",
    {.size = sizeof(struct announcement),
     .fields = FIELDS({AT(announcement, name), FIELD_WORD, "Any name that your backend knows.",
                       .required = true},
                      {AT(announcement, values), FIELD_FORMULAS, "Numbers to go with it."})},
    .run = run_webhook,
    .on_holder = true,
    .anywhere = true};
