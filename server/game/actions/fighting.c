/* The actions on pools and effects. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/combat/damage.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"

struct damage {
    const struct damage_type_def *type;
    const struct formula *amount;
};

static void check_damage(struct reader *reader, void *value) {
    check_at_least(reader, "amount", ((const struct damage *)value)->amount, 0);
}

static void run_damage(struct act *act, const void *arguments) {
    const struct damage *damage = arguments;
    if (!act->subject->dead)
        damage_deal(act, damage->type, formula_value(damage->amount, &act->scene));
}

static double show_damage(const struct scene *scene, const void *arguments, double value) {
    return number_round(damage_as_dealt(scene, ((const struct damage *)arguments)->type, value));
}

const struct action_spec damage_action = {
    "damage",
    "Hits a living actor.",
    {.size = sizeof(struct damage),
     .check = check_damage,
     .fields = FIELDS({AT(damage, type), FIELD_REF, "How the hit is worked out.", .required = true,
                       .kind = KIND_DAMAGE_TYPE},
                      {AT(damage, amount), FIELD_FORMULA, "The hit before `dealt` and `taken`.",
                       .required = true})},
    .run = run_damage,
    .show = show_damage};

struct refill {
    const struct formula *amount;
    const struct pool_def *pool;
};

static void check_refill(struct reader *reader, void *value) {
    struct refill *refill = value;
    check_at_least(reader, "amount", refill->amount, 0);
    if (reader_has(reader, "pool")) return;
    refill->pool = reader->content->vital_pool;
    if (!refill->pool && !(reader->load && reader->load->incomplete))
        reader_error(reader, NULL, "no pool is 'vital', so this needs a 'pool'");
}

static const struct field refill_fields[] = {
    {AT(refill, amount), FIELD_FORMULA, "How much.", .required = true},
    {AT(refill, pool), FIELD_REF, "By default, the first vital pool.", .kind = KIND_POOL},
    {0},
};

static void run_heal(struct act *act, const void *arguments) {
    const struct refill *refill = arguments;
    if (!act->subject->dead)
        damage_heal(act, refill->pool, fmax(0, formula_value(refill->amount, &act->scene)));
}

const struct action_spec heal_action = {
    "heal",
    "Refills a pool of a living actor, up to its max.",
    {.size = sizeof(struct refill), .check = check_refill, .fields = refill_fields},
    .run = run_heal};

static void run_drain(struct act *act, const void *arguments) {
    const struct refill *refill = arguments;
    if (!act->subject->dead)
        damage_drain(act, refill->pool, fmax(0, formula_value(refill->amount, &act->scene)));
}

const struct action_spec drain_action = {
    "drain",
    "Takes from a pool of a living actor, with no damage type and no event.",
    {.size = sizeof(struct refill), .check = check_refill, .fields = refill_fields},
    .run = run_drain};

static void run_revive(struct act *act, const void *arguments) {
    (void)arguments;
    if (act->subject->dead) actor_revive(act->scene.world, act->subject);
}

const struct action_spec revive_action = {
    "revive",
    "Brings a dead actor back where it lies, with its pools as at the start.",
    {.size = 0},
    .run = run_revive};

struct apply {
    const struct effect_def *effect;
    const struct formula *stacks, *duration;
};

static void check_apply(struct reader *reader, void *value) {
    const struct apply *apply = value;
    check_at_least(reader, "stacks", apply->stacks, 1);
    check_at_least(reader, "duration", apply->duration, 0);
}

static void run_apply(struct act *act, const void *arguments) {
    const struct apply *apply = arguments;
    struct application application = {
        .def = apply->effect, .stacks = number_to_count(formula_value(apply->stacks, &act->scene))};
    application.has_seconds = apply->duration != NULL;
    application.seconds = formula_or(apply->duration, &act->scene, 0);
    effects_apply(act, application);
}

const struct action_spec apply_action = {
    "apply",
    "Applies an effect, with the source as its caster.",
    {.size = sizeof(struct apply),
     .check = check_apply,
     .fields =
         FIELDS({AT(apply, effect), FIELD_REF, "Which.", .required = true, .kind = KIND_EFFECT},
                {AT(apply, stacks), FIELD_FORMULA,
                 "How many stacks it adds, if it stacks by `intensity`.", .fallback = "1"},
                {AT(apply, duration), FIELD_FORMULA, "Seconds, in place of the effect's own."})},
    .run = run_apply};

struct removal {
    const struct effect_def *effect;
    const struct tag_def *tag;
    const struct formula *count;
};

static void run_remove(struct act *act, const void *arguments) {
    effects_remove(act->scene.world, act->subject,
                   (struct effect_filter){.def = ((const struct removal *)arguments)->effect},
                   INT64_MAX);
}

const struct action_spec remove_action = {
    "remove",
    "Removes every instance of an effect.",
    {.size = sizeof(struct removal),
     .fields =
         FIELDS({AT(removal, effect), FIELD_REF, "Which.", .required = true, .kind = KIND_EFFECT})},
    .run = run_remove};

static void run_dispel(struct act *act, const void *arguments) {
    const struct removal *removal = arguments;
    effects_remove(act->scene.world, act->subject, (struct effect_filter){.tag = removal->tag},
                   number_to_count(formula_or(removal->count, &act->scene, (double)WHOLE_MAX)));
}

const struct action_spec dispel_action = {
    "dispel",
    "Removes effects that have a tag, the newest first.",
    {.size = sizeof(struct removal),
     .fields = FIELDS({AT(removal, tag), FIELD_REF, "The tag, or one above it.", .required = true,
                       .kind = KIND_TAG},
                      {AT(removal, count), FIELD_FORMULA, "How many. By default, all."})},
    .run = run_dispel};
