#include "game/stats/modifiers.h"

#include "base/number.h"
#include "game/scene.h"

enum { SCOPED_DEPTH_MAX = 64 };

/* So that one scoped read works each value out once. */
struct scoped_values {
    const struct actor *actor;
    uint32_t depth;
    uint64_t stamp;
    struct {
        uint64_t stamp;
        double value;
    } known[];
};

/* What is being worked out: a stat, or a parameter. */
struct subject_of_modifiers {
    struct actor *actor;
    const struct stat_def *stat;
    const char *param;
    const struct traits *traits;
};

struct stat_base stat_work_out_base_in(const struct scene *scene, const struct stat_def *stat) {
    const struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    const struct slot_def *key_slot = scene->content->key_slot;
    const struct item_def *key = key_slot ? actor->equipment[key_slot->is.index].def : NULL;
    const struct formula *replacement = key ? amounts_find(&key->stats, stat) : NULL;
    if (!replacement) replacement = amounts_find(&actor->def->stats, stat);
    const struct formula *growth = amounts_find(&actor->def->growth, stat);
    return (struct stat_base){
        .own = formula_value(replacement ? replacement : stat->base, scene),
        .allocated = (double)actor->allocated[stat->is.index],
        .growth = formula_or(growth, scene, 0) * (double)(actor_level(actor) - 1),
    };
}

struct stat_base stat_work_out_base(struct world *world, struct actor *actor,
                                    const struct stat_def *stat, const struct traits *traits) {
    struct scene scene = scene_of(world, actor);
    if (traits) scene.traits = *traits;
    return stat_work_out_base_in(&scene, stat);
}

static bool counts_for(const struct modifier *modifier,
                       const struct subject_of_modifiers *subject) {
    const struct traits *traits = subject->traits;
    return modifier->stat == subject->stat && modifier->param == subject->param &&
           (!modifier->ability || (traits && traits->ability == modifier->ability)) &&
           (!modifier->with || (traits && traits_answer_to(traits, modifier->with)));
}

/* Keeps them in order of value: sums of doubles depend on their order, and arrival must not. */
static void contribute(struct world *world, uint32_t first, struct contribution contribution) {
    uint32_t at = world->contributions.count;
    while (at > first && world->contributions.at[at - 1].value > contribution.value) at--;
    array_insert(&world->contributions, at, contribution);
}

static void gather(struct world *world, const struct subject_of_modifiers *subject, uint32_t first,
                   const struct modifier *modifier, const struct grant_source *source) {
    struct scene scene = source_scene(world, subject->actor, source);
    if (subject->traits) scene.traits = *subject->traits;
    if (!formula_holds(modifier->when, &scene)) return;
    for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++) {
        if (!modifier->amounts[kind]) continue;
        const double value = formula_value(modifier->amounts[kind], &scene) *
                             (kind == MODIFIER_OVERRIDE ? 1 : scene.stacks);
        contribute(world, first, (struct contribution){kind, value, modifier, *source});
    }
}

static bool is_outdone(const struct contribution *all, uint32_t count,
                       const struct contribution *one) {
    for (const struct contribution *other = all; one->modifier->group && other < all + count;
         other++) {
        if (other->modifier->group != one->modifier->group || other->kind != one->kind) continue;
        if (fabs(other->value) == fabs(one->value) ? other > one
                                                   : fabs(other->value) > fabs(one->value))
            return true;
    }
    return false;
}

static bool outranks(const struct contribution *a, const struct contribution *b) {
    return !b || (a->modifier->priority != b->modifier->priority
                      ? a->modifier->priority > b->modifier->priority
                      : a->source.serial >= b->source.serial);
}

/* A modifier's formula may need another number worked out, so the contributions form a stack. */
static struct stat_working modify(struct world *world, const struct subject_of_modifiers *subject,
                                  double base) {
    const uint32_t first = world->contributions.count;
    struct stat_working working = {.more = 1};
    for (struct grant_source source = {0}; sources_next(world, subject->actor, &source);) {
        EACH (modifier, &source.grants->modifiers) {
            if (counts_for(modifier, subject)) gather(world, subject, first, modifier, &source);
        }
    }
    working.count = world->contributions.count - first;
    const struct contribution *override = NULL;
    for (uint32_t i = 0; i < working.count; i++) {
        struct contribution *each = &world->contributions.at[first + i];
        each->is_outdone = is_outdone(each - i, working.count, each);
        if (each->is_outdone) continue;
        if (each->kind == MODIFIER_FLAT) working.flat += each->value;
        else if (each->kind == MODIFIER_INCREASED) working.increased += each->value;
        else if (each->kind == MODIFIER_MORE) working.more *= fmax(0, 1 + each->value);
        else if (outranks(each, override)) override = each;
    }
    working.increased = fmax(0, 1 + working.increased);
    working.modified =
        override ? override->value : (base + working.flat) * working.increased * working.more;
    if (!isfinite(working.modified)) working.modified = 0;
    return working;
}

struct stat_working stat_work_out_in(const struct scene *scene, const struct stat_def *stat,
                                     const struct traits *traits) {
    struct world *world = scene->world;
    struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    const double base = scene_read(scene, (struct value_read){ROLE_HOLDER, value_of_base(stat)});
    struct stat_working working =
        modify(world, &(struct subject_of_modifiers){actor, stat, NULL, traits}, base);
    working.limited = number_clamp(working.modified, formula_or(stat->min, scene, -INFINITY),
                                   formula_or(stat->max, scene, INFINITY));
    working.value = number_round_to(working.limited, (int)stat->decimals) + 0.0;
    world->contributions.count -= working.count;
    if (working.count) working.contributions = world->contributions.at + world->contributions.count;
    return working;
}

struct stat_working stat_work_out(struct world *world, struct actor *actor,
                                  const struct stat_def *stat, const struct traits *traits) {
    struct scene scene = scene_of(world, actor);
    if (traits) scene.traits = *traits;
    return stat_work_out_in(&scene, stat, traits);
}

static double work_out_scoped(const struct scene *scene, struct actor *actor,
                              const struct value_def *value) {
    if (value->kind == VALUE_STAT)
        return stat_work_out(scene->world, actor, value->of, &scene->traits).value;
    const struct stat_base base =
        stat_work_out_base(scene->world, actor, value->of, &scene->traits);
    return base.own + base.allocated + base.growth;
}

double stat_read_scoped(const struct scene *scene, struct actor *actor, uint32_t value) {
    struct world *world = scene->world;
    if (!world->scoped)
        world->scoped = memory_new(1, sizeof *world->scoped + scene->content->values.count *
                                                                  sizeof *world->scoped->known);
    struct scoped_values *scoped = world->scoped;
    if (!scoped->depth) {
        scoped->actor = actor;
        scoped->stamp++;
    }
    if (scoped->actor != actor || scoped->depth == SCOPED_DEPTH_MAX) return actor->values[value];
    if (scoped->known[value].stamp == scoped->stamp) return scoped->known[value].value;
    scoped->known[value].stamp = scoped->stamp;
    scoped->known[value].value =
        actor->values[value]; /* for a caster's number that an old save lacks */
    scoped->depth++;
    const double result = work_out_scoped(scene, actor, &scene->content->values.at[value]);
    scoped->depth--;
    return scoped->known[value].value = result;
}

double param_modify(const struct scene *scene, const char *param, double base) {
    struct actor *actor = scene->roles[ROLE_HOLDER].actor;
    if (!scene->content->modifies_params || !actor) return base;
    const struct stat_working working = modify(
        scene->world, &(struct subject_of_modifiers){actor, NULL, param, &scene->traits}, base);
    scene->world->contributions.count -= working.count;
    return working.modified;
}
