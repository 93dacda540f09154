/* Damage types, effects and abilities. */
#include "content/kinds/shapes.h"

#define SHORTEST_SECONDS 0.001

const char *const targeting_names[] = {"self", "enemy", "ally", "any", "point", NULL};

static void check_damage_type(struct reader *reader, void *value) {
    struct damage_type_def *type = value;
    if (reader_has(reader, "pool")) return;
    type->pool = reader->content->vital_pool;
    if (!type->pool && !reader->load->incomplete)
        reader_error(reader, NULL, "no pool is 'vital', so this damage type needs a 'pool'");
}

const struct shape damage_type_shape = {
    .size = sizeof(struct damage_type_def),
    .check = check_damage_type,
    .fields =
        FIELDS({AT(damage_type_def, dealt), FIELD_FORMULA,
                "The hit as it leaves the source, from `amount`. The holder is the source.",
                .scope = SCOPE_DAMAGE | CAPTURES_HOLDER},
               {AT(damage_type_def, taken), FIELD_FORMULA,
                "The hit as it lands, from `amount` as dealt. The holder is the target.",
                .scope = SCOPE_DAMAGE},
               {AT(damage_type_def, pool), FIELD_REF,
                "The pool that it drains. By default, the first vital one.", .kind = KIND_POOL}),
};

static void check_diminishing(struct reader *reader, void *value) {
    const struct diminishing_def *category = value;
    if (category->factors.at && !category->factors.count)
        reader_error(reader, "factors", "needs at least one factor");
}

const struct shape diminishing_shape = {
    .size = sizeof(struct diminishing_def),
    .check = check_diminishing,
    .fields = FIELDS({AT(diminishing_def, factors), FIELD_NUMBERS,
                      "The share of its duration that the first, second... application gets. The "
                      "last repeats; 0 blocks it.",
                      .required = true},
                     {NAMED("window", diminishing_def, window_ms), FIELD_SECONDS,
                      "The count starts anew this long after the last application was due to end.",
                      .required = true}),
};

static void check_effect(struct reader *reader, void *value) {
    struct effect_def *effect = value;
    const bool stacks =
        effect->stacking == STACKING_INTENSITY || effect->stacking == STACKING_INDEPENDENT;
    check_at_least(reader, "duration", effect->duration, SHORTEST_SECONDS);
    check_at_least(reader, "period", effect->period, SHORTEST_SECONDS);
    check_at_least(reader, "max_duration", effect->max_duration, SHORTEST_SECONDS);
    if (effect->on_tick.count && !reader_has(reader, "period"))
        reader_error(reader, "on_tick", "'on_tick' needs a 'period'");
    double duration = 0;
    double period = 0;
    if (formula_is_literal(effect->duration, &duration) &&
        formula_is_literal(effect->period, &period) && period > duration)
        reader_warning(reader, "period",
                       "a 'period' of %g seconds is longer than the 'duration', so the effect ends "
                       "before it ticks",
                       period);
    if (!stacks && effect->max_stacks > 1)
        reader_warning(reader, "max_stacks",
                       "'max_stacks' counts only when 'stacking' is intensity or independent");
    if (!effect->max_stacks) effect->max_stacks = EFFECT_STACKS_MAX;
    tags_note_granted(reader, &effect->grants);
    effect->needs_caster = effect->on_apply.count || effect->on_tick.count ||
                           effect->on_expire.count || (reader->uses & (USES_SOURCE | USES_CASTER));
}

const struct shape effect_shape = {
    .size = sizeof(struct effect_def),
    .check = check_effect,
    .fields = FIELDS(
        {AT(effect_def, duration), FIELD_FORMULA,
         "Seconds, worked out when it is applied. With none, it lasts until it is removed.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, period), FIELD_FORMULA,
         "Seconds between ticks. A tick that falls on the end comes before the expiry.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, stacking), FIELD_CHOICE,
         "What applying it again does: restart it; add the duration; add a stack and restart it; "
         "or add an instance, replacing the oldest.",
         .choices = CHOICES("refresh", "duration", "intensity", "independent"),
         .fallback = "\"refresh\""},
        {AT(effect_def, max_stacks), FIELD_WHOLE,
         "The most stacks or instances. By default, only the engine's limits hold.", .min = 1,
         .max = EFFECT_STACKS_MAX},
        {AT(effect_def, max_duration), FIELD_FORMULA, "The most seconds that it can have left.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, per_caster), FIELD_BOOL,
         "Each caster's applications stack apart from the others'."},
        {AT(effect_def, carry_over), FIELD_NUMBER,
         "A restart keeps the time left, up to this share of the duration (0.3 is usual).",
         .fallback = "0", .max = 1},
        {AT(effect_def, diminishing), FIELD_REF, "Its category of diminishing durations.",
         .kind = KIND_DIMINISHING},
        GRANT_FIELDS(effect_def, SCOPE_EFFECT_STAT),
        {AT(effect_def, on_apply), FIELD_ACTIONS, "Runs each time that it is applied.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, on_tick), FIELD_ACTIONS, "Runs each `period`.", .scope = SCOPE_EFFECT},
        {AT(effect_def, on_expire), FIELD_ACTIONS,
         "Runs when its time is up, but not when it is removed early.", .scope = SCOPE_EFFECT},
        {AT(effect_def, survives_death), FIELD_BOOL, "Death does not clear it."},
        {AT(effect_def, wall_clock), FIELD_BOOL,
         "Its time also runs while the character is offline. Ticks that are missed are skipped."},
        VISIBLE_FIELD(effect_def, "public")),
};

static void check_ability(struct reader *reader, void *value) {
    const struct ability_def *ability = value;
    check_at_least(reader, "range", ability->range, 0);
    check_at_least(reader, "windup", ability->windup, 0);
    check_at_least(reader, "recovery", ability->recovery, 0);
    check_at_least(reader, "cooldown", ability->cooldown, 0);
    EACH (cost, &ability->cost) check_at_least(reader, "cost", cost->formula, 0);
    if (ability->range && !reader_has(reader, "target"))
        reader_warning(reader, "range",
                       "this ability has a 'range' but no 'target', so it lands on its user");
    if (ability->target != TARGET_POINT) return;
    EACH (action, &ability->actions) {
        if (action->on == ROLE_TARGET && !action->spec->anywhere)
            reader_error(reader, "actions",
                         "an ability aimed at a point has no target for '%s' to land on; add "
                         "\"on\": \"source\"",
                         action->spec->name);
    }
}

const struct shape ability_shape = {
    .size = sizeof(struct ability_def),
    .check = check_ability,
    .fields = FIELDS(
        {AT(ability_def, target), FIELD_CHOICE,
         "What it is aimed at. `ally` and `any` include the user, who is the default for `ally`.",
         .choices = targeting_names, .fallback = "\"self\""},
        {AT(ability_def, targets_dead), FIELD_BOOL,
         "It may be aimed at the dead too, as for `revive`."},
        {AT(ability_def, range), FIELD_FORMULA,
         "The furthest that the target may be, inclusive. With none, anywhere in the zone.",
         .scope = SCOPE_CONDITION},
        {AT(ability_def, windup), FIELD_FORMULA, "Seconds before its actions run.",
         .scope = SCOPE_ACTION},
        {AT(ability_def, recovery), FIELD_FORMULA,
         "Seconds after its actions, in which another cast is queued.", .scope = SCOPE_ACTION},
        {AT(ability_def, cooldown), FIELD_FORMULA,
         "Seconds from paying for it until it can be cast again.", .scope = SCOPE_ACTION},
        {AT(ability_def, cost), FIELD_AMOUNTS,
         "What it takes from each pool. It never empties a vital one.", .kind = KIND_POOL,
         .scope = SCOPE_CONDITION},
        {AT(ability_def, pay), FIELD_CHOICE, "When cost and cooldown are paid.",
         .choices = CHOICES("windup", "execution"), .fallback = "\"windup\""},
        {NAMED("requires", ability_def, requirement), FIELD_FORMULA,
         "Must hold at the start, and again at execution.", .scope = SCOPE_CONDITION},
        {AT(ability_def, wall_clock), FIELD_BOOL,
         "Its cooldown also runs while the character is offline."},
        {AT(ability_def, actions), FIELD_ACTIONS, "What it does.",
         .scope = SCOPE_ACTION | LANDS_ON_TARGET}),
};
