#include "game/stats/modifiers.h"

#include "base/number.h"
#include "game/scene.h"

struct stat_base stat_work_out_base(struct world *world, struct actor *actor,
                                    const struct stat_def *stat) {
    const struct scene scene = scene_of(world, actor);
    const struct formula *replacement = amounts_find(&actor->def->stats, stat);
    const struct formula *growth = amounts_find(&actor->def->growth, stat);
    return (struct stat_base){
        .own = formula_value(replacement ? replacement : stat->base, &scene),
        .allocated = (double)actor->allocated[stat->is.index],
        .growth = formula_or(growth, &scene, 0) * (double)(actor_level(actor) - 1),
    };
}

/* Keeps them in order of value: sums of doubles depend on their order, and arrival must not. */
static void contribute(struct world *world, struct contribution contribution) {
    uint32_t at = world->contributions.count;
    while (at && world->contributions.at[at - 1].value > contribution.value) at--;
    array_insert(&world->contributions, at, contribution);
}

static void gather(struct world *world, struct actor *actor, const struct modifier *modifier,
                   const struct grant_source *source) {
    const struct scene scene =
        source->effect ? scene_of_effect(world, actor, source->effect) : scene_of(world, actor);
    if (!formula_holds(modifier->when, &scene)) return;
    for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++) {
        if (!modifier->amounts[kind]) continue;
        const double value = formula_value(modifier->amounts[kind], &scene) *
                             (kind == MODIFIER_OVERRIDE ? 1 : scene.stacks);
        contribute(world, (struct contribution){kind, value, modifier->priority, *source});
    }
}

static bool outranks(const struct contribution *a, const struct contribution *b) {
    return !b || (a->priority != b->priority ? a->priority > b->priority
                                             : a->source.serial >= b->source.serial);
}

struct stat_working stat_work_out(struct world *world, struct actor *actor,
                                  const struct stat_def *stat) {
    world->contributions.count = 0;
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH (modifier, &source.grants->modifiers) {
            if (modifier->stat == stat) gather(world, actor, modifier, &source);
        }
    }
    struct stat_working working = {.more = 1};
    EACH (each, &world->contributions) {
        if (each->kind == MODIFIER_FLAT) working.flat += each->value;
        else if (each->kind == MODIFIER_INCREASED) working.increased += each->value;
        else if (each->kind == MODIFIER_MORE) working.more *= fmax(0, 1 + each->value);
        else if (outranks(each, working.override)) working.override = each;
    }
    working.increased = fmax(0, 1 + working.increased);
    const double product =
        (actor->values[value_of_base(stat)] + working.flat) * working.increased * working.more;
    working.modified = working.override ? working.override->value : product;

    const struct scene scene = scene_of(world, actor);
    working.limited = number_clamp(isfinite(working.modified) ? working.modified : 0,
                                   formula_or(stat->min, &scene, -INFINITY),
                                   formula_or(stat->max, &scene, INFINITY));
    working.value = number_round_to(working.limited, (int)stat->decimals) + 0.0;
    return working;
}
