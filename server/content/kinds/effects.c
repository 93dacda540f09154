/* Effects, and their diminishing durations. */
#include "content/kinds/shapes.h"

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
    if (effect->upkeep.count && !reader_has(reader, "period"))
        reader_error(reader, "upkeep", "'upkeep' needs a 'period'");
    grants_check(reader, &effect->grants);
    effect->needs_caster = effect->on_apply.count || effect->on_tick.count ||
                           effect->on_expire.count || effect->grants.hooks.count ||
                           (reader->uses & (USES_SOURCE | USES_CASTER));
}

static const struct shape absorb_shape = {
    .size = sizeof(struct absorb_def),
    .fields = FIELDS(
        {AT(absorb_def, amount), FIELD_FORMULA,
         "The damage that it takes in its bearer's place, before it ends. Applying it again keeps "
         "the greater amount; with `intensity`, it adds them.",
         .required = true},
        {AT(absorb_def, types), FIELD_REFS, "What it absorbs. By default, everything.",
         .kind = KIND_DAMAGE_TYPE},
        {AT(absorb_def, share), FIELD_FORMULA, "How much of each hit it takes.", .fallback = "1"}),
};

const struct shape effect_shape = {
    .size = sizeof(struct effect_def),
    .check = check_effect,
    .fields = FIELDS(
        {AT(effect_def, duration), FIELD_FORMULA,
         "Seconds, worked out when it is applied. With none, it lasts until it is removed.",
         .scope = SCOPE_EFFECT, .shown = true},
        {AT(effect_def, period), FIELD_FORMULA,
         "Seconds between ticks. A tick that falls on the end comes before the expiry.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, stacking), FIELD_CHOICE,
         "What applying it again does: restart it; add the duration; add a stack and restart it; "
         "or add an instance, replacing the oldest.",
         .choices = CHOICES("refresh", "duration", "intensity", "independent"),
         .fallback = "\"refresh\"", .shown = true},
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
        GRANT_FIELDS(effect_def, SCOPE_EFFECT_STAT, SCOPE_EFFECT),
        {AT(effect_def, absorb), FIELD_OBJECT, "A shield.", .shape = &absorb_shape,
         .scope = SCOPE_EFFECT},
        {AT(effect_def, upkeep), FIELD_AMOUNTS,
         "What it takes from its bearer's pools before each tick. It ends when that cannot be "
         "paid.",
         .kind = KIND_POOL, .scope = SCOPE_EFFECT & ~(unsigned)USES_RANDOM},
        {AT(effect_def, on_apply), FIELD_ACTIONS, "Runs each time that it is applied.",
         .scope = SCOPE_EFFECT},
        {AT(effect_def, on_tick), FIELD_ACTIONS, "Runs each `period`.", .scope = SCOPE_EFFECT},
        {AT(effect_def, on_expire), FIELD_ACTIONS,
         "Runs when its time is up, but not when it is removed early.", .scope = SCOPE_EFFECT},
        {NAMED("run", effect_def, of_run), FIELD_BOOL, "It is removed when a run ends."},
        {AT(effect_def, survives_death), FIELD_BOOL, "Death does not clear it."},
        {AT(effect_def, wall_clock), FIELD_BOOL,
         "Its time also runs while the character is offline. Ticks that are missed are skipped."},
        VISIBLE_FIELD(effect_def, "public")),
};
