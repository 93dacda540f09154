/* Projectiles and volumes. */
#include "content/kinds/shapes.h"

const char *const area_shape_names[] = {"circle", "cone", "line",  "chain",
                                        "party",  "zone", "world", NULL};
const char *const side_names[] = {"enemy", "ally", "any", NULL};

void area_check(struct reader *reader, const struct area_def *area) {
    const struct {
        const char *key;
        const struct formula *formula;
        unsigned shapes;
    } sizes[] = {
        {"radius", area->radius, 1U << AREA_CIRCLE | 1U << AREA_CONE | 1U << AREA_CHAIN},
        {"angle", area->angle, 1U << AREA_CONE},
        {"length", area->length, 1U << AREA_LINE},
        {"width", area->width, 1U << AREA_LINE},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const bool needed = sizes[i].shapes & 1U << area->shape;
        check_at_least(reader, sizes[i].key, sizes[i].formula, 0);
        if (needed != reader_has(reader, sizes[i].key))
            reader_error(reader, needed ? NULL : sizes[i].key, "the shape '%s' %s '%s'",
                         area_shape_names[area->shape], needed ? "needs its" : "has no",
                         sizes[i].key);
    }
}

static void check_projectile(struct reader *reader, void *value) {
    const struct projectile_def *projectile = value;
    check_at_least(reader, "speed", projectile->speed, 0.001);
    check_at_least(reader, "range", projectile->range, 0);
    check_at_least(reader, "pierce", projectile->pierce, 0);
    check_at_least(reader, "homing", projectile->homing, 0);
    if (projectile->curve && projectile->homing)
        reader_error(reader, "curve", "a projectile has 'curve' or 'homing', not both");
}

const struct shape projectile_shape = {
    .size = sizeof(struct projectile_def),
    .scope = SCOPE_CARRIED,
    .check = check_projectile,
    .fields = FIELDS(
        {AT(projectile_def, speed), FIELD_FORMULA, "Units a second.", .required = true,
         .shown = true},
        {AT(projectile_def, range), FIELD_FORMULA, "How far it flies. It lasts a minute at most.",
         .required = true},
        {AT(projectile_def, radius), FIELD_NUMBER,
         "It hits when it touches an actor's own `radius`.", .fallback = "0.1", .max = 1e6,
         .shown = true},
        {AT(projectile_def, pierce), FIELD_FORMULA,
         "How many actors it passes through. It hits each once.", .fallback = "0"},
        {AT(projectile_def, curve), FIELD_FORMULA,
         "Degrees that it turns each second, from the x axis towards the y axis."},
        {AT(projectile_def, homing), FIELD_FORMULA,
         "The most degrees a second that it turns towards its target."},
        SIEVE_FIELDS(projectile_def, sieve),
        {AT(projectile_def, only_target), FIELD_BOOL,
         "It passes through all but the target that it was launched at."},
        {AT(projectile_def, on_hit), FIELD_ACTIONS,
         "Lands on whom it hits, and is aimed where it is. `index()` counts its hits from 0.",
         .adds = LANDS_ON_TARGET},
        {AT(projectile_def, on_end), FIELD_ACTIONS,
         "Runs after its last hit, or when it is spent, aimed where it is."}),
};

static void check_volume(struct reader *reader, void *value) {
    const struct volume_def *volume = value;
    area_check(reader, &volume->area);
    check_at_least(reader, "duration", volume->duration, SHORTEST_SECONDS);
    check_at_least(reader, "period", volume->period, SHORTEST_SECONDS);
    if (volume->on_tick.count && !reader_has(reader, "period"))
        reader_error(reader, "on_tick", "'on_tick' needs a 'period'");
}

const struct shape volume_shape = {
    .size = sizeof(struct volume_def),
    .scope = SCOPE_CARRIED,
    .check = check_volume,
    .fields = FIELDS(
        AREA_FIELDS(volume_def, CHOICES("circle", "cone", "line")),
        {AT(volume_def, duration), FIELD_FORMULA,
         "Seconds. With none, and as an aura, it has no end of its own."},
        {AT(volume_def, period), FIELD_FORMULA,
         "Seconds between ticks. A tick that falls on the end counts."},
        {AT(volume_def, triggers), FIELD_WHOLE,
         "It ends once this many have entered, as a trap does.", .min = 1},
        {AT(volume_def, effect), FIELD_REF, "What each bears while it is inside.",
         .kind = KIND_EFFECT},
        {AT(volume_def, on_enter), FIELD_ACTIONS,
         "Lands on each that comes in, or is there at the start. While actors move, it looks "
         "every 50 ms; a dash or a knockback into one that stands still is seen at once.",
         .adds = LANDS_ON_TARGET},
        {AT(volume_def, on_tick), FIELD_ACTIONS, "Lands on each that is inside, each `period`.",
         .adds = LANDS_ON_TARGET},
        {AT(volume_def, on_leave), FIELD_ACTIONS,
         "Lands on each that goes out, or is there at the end.", .adds = LANDS_ON_TARGET},
        {AT(volume_def, on_end), FIELD_ACTIONS, "Runs when it ends, aimed where it is."},
        VISIBLE_FIELD(volume_def, "public")),
};
