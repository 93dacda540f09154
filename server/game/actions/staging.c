/* The actions on time, place and presentation. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/world/doors.h"
#include "game/world/instances.h"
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

static void check_teleport_written(struct reader *reader, void *value) {
    const struct destination *to = value;
    const bool can_be_aimed = (reader->scope & (USES_PARAMS | USES_ARGUMENTS | LANDS_ON_TARGET)) &&
                              !reader_has(reader, "zone");
    if (!reader_has(reader, "pos") && !reader_has(reader, "region") && !can_be_aimed)
        reader_error(reader, NULL, "'pos' is missing");
    if (reader_has(reader, "pos") && reader_has(reader, "region"))
        reader_error(reader, "region", "give 'pos' or 'region', not both");
    struct error error;
    if (to->region && !regions_resolve(reader, to->region, &error))
        reader_error(reader, "region", "%s", error.message);
    if (to->zone && reader->load && !reader_read_definition(reader, KIND_ZONE, &to->zone->is))
        return;
    if (to->zone && to->region)
        destination_check(reader, &(struct destination){to->zone, .region = to->region});
    check_in_zone(reader, "pos", to->zone, to->pos);
}

static bool check_teleport(struct act *act, const void *arguments, struct error *error) {
    const struct destination *to = arguments;
    if (to->zone)
        act->subject->zone = world_zone(act->scene.world,
                                        to->zone); /* on the trial, for a teleport after this one */
    return !to->pos.given || movement_check_inside(act->subject->zone->def, to->pos.at, error);
}

static void run_teleport(struct act *act, const void *arguments) {
    const struct destination *to = arguments;
    struct world *world = act->scene.world;
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    const struct zone_def *zone = to->zone ? to->zone : act->subject->zone->def;
    const struct site_def *site = to->region ? zone_site(zone, to->region) : NULL;
    struct optional_point place = to->pos.given || to->region ? to->pos : act->aim;
    if (site)
        place = (struct optional_point){true,
                                        {(site->outline.low.x + site->outline.high.x) / 2,
                                         (site->outline.low.y + site->outline.high.y) / 2}};
    if (!place.given && !to->region && target) {
        zone = target->zone->def;
        place = (struct optional_point){true, actor_position(world, target)};
    }
    struct error error;
    act->failed = !place.given || !instances_travel(world, act->subject, zone, place.at, &error);
}

const struct action_spec teleport_action = {
    "teleport",
    "Moves an actor at once, to the nearest spot where it fits.",
    {.size = sizeof(struct destination),
     .check = check_teleport_written,
     .fields = FIELDS({AT(destination, pos), FIELD_POINT,
                       "Where to. An ability may leave it out, for the point or the target at "
                       "which it was aimed."},
                      {AT(destination, region), FIELD_WORD, "Or the middle of this region."},
                      {AT(destination, zone), FIELD_REF, "By default, the zone that it is in.",
                       .kind = KIND_ZONE})},
    .run = run_teleport,
    .check = check_teleport};

struct doorway {
    const char *door;
    const struct formula *open;
};

static void check_door(struct reader *reader, void *value) {
    const char *door = ((const struct doorway *)value)->door;
    struct error error;
    if (door && !doors_resolve(reader, door, &error))
        reader_error(reader, "door", "%s", error.message);
}

static void run_door(struct act *act, const void *arguments) {
    const struct doorway *doorway = arguments;
    struct zone *zone = act->subject->zone;
    if (act->subject->present)
        door_set_open(act->scene.world, zone, doorway->door,
                      doorway->open ? formula_holds(doorway->open, &act->scene)
                                    : !door_is_open(zone, doorway->door));
}

const struct action_spec door_action = {
    "door",
    "Opens or shuts a door of the holder's zone. Doors are as they were written after a restart.",
    {.size = sizeof(struct doorway),
     .check = check_door,
     .fields = FIELDS({AT(doorway, door), FIELD_WORD, "Which.", .required = true},
                      {AT(doorway, open), FIELD_FORMULA,
                       "Whether it is to be open. By default, the other of what it is."})},
    .run = run_door,
    .on_holder = true};
