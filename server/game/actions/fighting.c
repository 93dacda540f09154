/* The actions on pools and effects. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/combat/damage.h"
#include "game/combat/death.h"
#include "game/combat/groups.h"
#include "game/stats/pools.h"

struct damage {
    const struct damage_type_def *type;
    const struct formula *amount;
    struct amounts parts, crit_adds;
    struct tag_list tags;
};

static void check_damage(struct reader *reader, void *value) {
    const struct damage *damage = value;
    check_at_least(reader, "amount", damage->amount, 0);
    EACH (part, &damage->parts) check_at_least(reader, "parts", part->formula, 0);
    EACH (part, &damage->crit_adds) check_at_least(reader, "crit_adds", part->formula, 0);
    tags_note_granted(reader, &damage->tags);
    const bool has_parts = json_object_size(json_object_get(reader->object, "parts"));
    if (has_parts && (reader_has(reader, "type") || reader_has(reader, "amount")))
        reader_error(reader, "parts", "give 'type' and 'amount', or 'parts', not both");
    if (!has_parts && !reader_has(reader, "type")) reader_error(reader, NULL, "'type' is missing");
    if (!has_parts && !reader_has(reader, "amount"))
        reader_error(reader, NULL, "'amount' is missing");
}

static void run_damage(struct act *act, const void *arguments) {
    const struct damage *damage = arguments;
    struct scene scene = act->scene;
    act->scene.result = 0;
    if (act->subject->dead) return;
    scene.traits.tags = damage->tags.count ? &damage->tags : NULL;
    struct hit hit;
    hit_begin(&hit, &scene, &damage->crit_adds);
    if (damage->type) hit_add(&hit, damage->type, formula_value(damage->amount, &scene));
    EACH (part, &damage->parts) hit_add(&hit, part->of, formula_value(part->formula, &scene));
    damage_deal(act, &hit, &damage->tags);
}

static double show_damage(const struct scene *scene, const void *arguments, const void *of,
                          double value) {
    return number_round(
        stages_as_dealt(scene, of ? of : ((const struct damage *)arguments)->type, value));
}

const struct action_spec damage_action = {
    "damage",
    "Hits a living actor. `result()` is then what it took.",
    {.size = sizeof(struct damage),
     .check = check_damage,
     .fields =
         FIELDS({AT(damage, type), FIELD_REF, "The type of a hit with one part.",
                 .kind = KIND_DAMAGE_TYPE},
                {AT(damage, amount), FIELD_FORMULA, "That part, before the first stage."},
                {AT(damage, parts), FIELD_AMOUNTS, "In place of those two: several parts.",
                 .kind = KIND_DAMAGE_TYPE},
                {AT(damage, crit_adds), FIELD_AMOUNTS,
                 "What the parts gain if a `crit` stage comes true, such as the dice again.",
                 .kind = KIND_DAMAGE_TYPE},
                {AT(damage, tags), FIELD_REFS,
                 "The hit's own, besides those of its ability or effect.", .kind = KIND_TAG})},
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

static void run_kill(struct act *act, const void *arguments) {
    (void)arguments;
    if (act->subject->dead && !act->subject->downed) return;
    struct world *world = act->scene.world;
    death_note_attacker(world, act->subject, act_doer(act)->id);
    if (world->content->vital_pool)
        pool_add(world, act->subject, world->content->vital_pool, -INFINITY);
    actor_die(
        world, act->subject,
        &(struct happening){.source = act_doer(act)->id, .occasion.traits = act->scene.traits});
}

const struct action_spec kill_action = {
    "kill",
    "Kills an actor outright, or finishes off one that is downed.",
    {.size = 0},
    .run = run_kill};

static void run_revive(struct act *act, const void *arguments) {
    const struct formula *amount = ((const struct refill *)arguments)->amount;
    if (act->subject->dead)
        actor_revive(act->scene.world, act->subject,
                     amount ? fmax(0, formula_value(amount, &act->scene)) : REVIVE_AS_NEW);
}

const struct action_spec revive_action = {
    "revive",
    "Brings a dead or downed actor back where it lies.",
    {.size = sizeof(struct refill),
     .fields = FIELDS({AT(refill, amount), FIELD_FORMULA,
                       "What its first vital pool gets: at least enough to live. By default, all "
                       "its pools are as at the start."})},
    .run = run_revive};

#define GROUP_FIELD(type, text) \
    { \
        AT(type, group), FIELD_CHOICE, (text), \
            .choices = CHOICES("actor", "party", "faction", "world", "battle"), \
            .fallback = "\"actor\"" \
    }

struct apply {
    const struct effect_def *effect;
    const struct formula *stacks, *duration, *amount;
    enum group_level group;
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
    application.amount = formula_or(apply->amount, &act->scene, 0);
    groups_apply(act, apply->group, application);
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
                {AT(apply, duration), FIELD_FORMULA, "Seconds, in place of the effect's own."},
                {AT(apply, amount), FIELD_FORMULA,
                 "A number for the effect to keep, which its formulas read as `amount`."},
                GROUP_FIELD(apply, "What bears it: the actor, or its party, its faction, the world "
                                   "or its battle, for whoever is a member."))},
    .run = run_apply,
    .anywhere = true,
    .lands = true};

struct removal {
    const struct effect_def *effect;
    const struct tag_def *tag;
    const struct formula *count;
    enum group_level group;
};

static void check_remove(struct reader *reader, void *value) {
    const struct removal *removal = value;
    check_at_least(reader, "stacks", removal->count, 1);
    if (removal->count && removal->group != GROUP_OF_ACTOR)
        reader_error(reader, "stacks", "a group's effect is removed whole");
}

static void run_remove(struct act *act, const void *arguments) {
    const struct removal *removal = arguments;
    if (!removal->count) groups_remove(act, removal->group, removal->effect);
    else if (act->subject)
        effects_take_stacks(act->scene.world, act->subject, removal->effect,
                            number_to_count(formula_value(removal->count, &act->scene)));
}

const struct action_spec remove_action = {
    "remove",
    "Removes every instance of an effect, or some of its stacks.",
    {.size = sizeof(struct removal),
     .check = check_remove,
     .fields = FIELDS(
         {AT(removal, effect), FIELD_REF, "Which.", .required = true, .kind = KIND_EFFECT},
         {NAMED("stacks", removal, count), FIELD_FORMULA,
          "Only this many, from the newest instance first. Those that stay keep their time."},
         GROUP_FIELD(removal, "What bears it, as for `apply`."))},
    .run = run_remove,
    .anywhere = true,
    .lands = true};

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
