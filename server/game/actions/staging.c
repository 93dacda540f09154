/* The actions on time, place and presentation. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/world/movement.h"

struct cue {
    const char *name;
};

static void run_cue(struct act *act, const void *arguments) {
    struct world *world = act->scene.world;
    /* A snippet may be gone before the event is read. */
    const char *name = arena_copy_text(&world->event_texts, ((const struct cue *)arguments)->name);
    struct event event = act_event(act, EVENT_CUE);
    event.name = name;
    event.pos = act->aim;
    report_event(world, event);
}

const struct action_spec cue_action = {
    "cue",
    "Sends a `cue` event, and changes nothing.",
    {.size = sizeof(struct cue),
     .fields =
         FIELDS({AT(cue, name), FIELD_TEXT, "Any name that your clients know.", .required = true})},
    .run = run_cue,
    .anywhere = true};

struct pause {
    const struct formula *seconds;
};

static void check_wait(struct reader *reader, void *value) {
    check_at_least(reader, "seconds", ((const struct pause *)value)->seconds, 0);
}

static void run_wait(struct act *act, const void *arguments) {
    act->wait_ms = number_seconds_to_ms(
        formula_value(((const struct pause *)arguments)->seconds, &act->scene));
}

const struct action_spec wait_action = {
    "wait",
    "Runs the rest of the list later. The rest is dropped if the holder dies or leaves first, or "
    "the server restarts.",
    {.size = sizeof(struct pause),
     .check = check_wait,
     .fields = FIELDS({AT(pause, seconds), FIELD_FORMULA, "How long.", .required = true})},
    .run = run_wait,
    .waits = true,
    .anywhere = true};

struct teleport {
    struct optional_point pos;
    const struct zone_def *zone;
};

static void check_teleport_written(struct reader *reader, void *value) {
    const struct teleport *teleport = value;
    const bool can_be_aimed = (reader->scope & (USES_PARAMS | USES_ARGUMENTS | LANDS_ON_TARGET)) &&
                              !reader_has(reader, "zone");
    if (!reader_has(reader, "pos") && !can_be_aimed) reader_error(reader, NULL, "'pos' is missing");
    check_in_zone(reader, "pos", teleport->zone, teleport->pos);
}

static bool check_teleport(struct act *act, const void *arguments, struct error *error) {
    const struct teleport *teleport = arguments;
    if (teleport->zone)
        act->subject->zone = world_zone(
            act->scene.world, teleport->zone); /* on the trial, for a teleport after this one */
    return !teleport->pos.given ||
           movement_check_inside(act->subject->zone->def, teleport->pos.at, error);
}

static void run_teleport(struct act *act, const void *arguments) {
    const struct teleport *teleport = arguments;
    struct world *world = act->scene.world;
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    struct zone *zone = teleport->zone ? world_zone(world, teleport->zone) : act->subject->zone;
    if (teleport->pos.given) movement_teleport(world, act->subject, zone, teleport->pos.at);
    else if (act->aim.given) movement_teleport(world, act->subject, zone, act->aim.at);
    else if (target)
        movement_teleport(world, act->subject, target->zone, actor_position(world, target));
}

const struct action_spec teleport_action = {
    "teleport",
    "Moves an actor at once.",
    {.size = sizeof(struct teleport),
     .check = check_teleport_written,
     .fields = FIELDS({AT(teleport, pos), FIELD_POINT,
                       "Where to. An ability may leave it out, for the point or the target at "
                       "which it was aimed."},
                      {AT(teleport, zone), FIELD_REF, "By default, the zone that it is in.",
                       .kind = KIND_ZONE})},
    .run = run_teleport,
    .check = check_teleport};
