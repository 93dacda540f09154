#include "game/combat/stages.h"

#include "base/number.h"
#include "game/combat/effects.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"

struct passage {
    struct scene scene; /* its holder is the source */
    struct hit *hit;
    struct actor *target;
    uint64_t immunities;
    uint32_t stages;
};

void hit_begin(struct hit *hit, const struct content *content) {
    hit->types = 0;
    hit->absorbed = 0;
    hit->missed = hit->crit = false;
    memset(hit->parts, 0, content->damage_types.count * sizeof *hit->parts);
}

void hit_add(struct hit *hit, const struct damage_type_def *type, double amount) {
    hit->types |= UINT64_C(1) << type->is.index;
    hit->parts[type->is.index] += fmax(0, amount);
}

double hit_total(const struct hit *hit) {
    double total = 0;
    EACH_PART (part, hit) total += hit->parts[part];
    return fmin(total, (double)WHOLE_MAX);
}

static double for_part(struct scene *scene, const struct formula *formula,
                       const struct damage_type_def *type, double amount) {
    scene->amount = amount;
    scene->occasion.type = type;
    return formula ? fmax(0, formula_value(formula, scene)) : amount;
}

double stages_as_dealt(const struct scene *scene, const struct damage_type_def *type,
                       double amount) {
    struct scene dealing = *scene;
    dealing.roles[ROLE_HOLDER] = scene->roles[ROLE_SOURCE];
    dealing.occasion = (struct occasion){.traits = scene->traits};
    return for_part(&dealing, type->dealt, type, fmax(0, amount));
}

static const struct damage_type_def *type_of(const struct passage *passage, uint64_t part) {
    return passage->scene.content->damage_types.at[part];
}

static void record(struct passage *passage, const char *stage) {
    EACH_PART (part, passage->hit)
        array_push(&passage->scene.world->hit.steps,
                   (struct hit_step){stage, passage->stages, type_of(passage, part),
                                     passage->hit->parts[part]});
    passage->stages++;
}

static double make_whole(enum rounding rounding, double amount) {
    switch (rounding) {
    case ROUND_NEAREST: return number_round(amount);
    case ROUND_HALF_DOWN: return number_round_half_down(amount);
    case ROUND_FLOOR: return number_floor(amount);
    case ROUND_CEIL: return number_ceil(amount);
    default: return amount;
    }
}

/* A certain outcome draws nothing. */
static bool comes_true(const struct scene *scene, const struct formula *formula) {
    const double chance = formula_value(formula, scene);
    return chance >= 1 || (chance > 0 && random_fraction(scene->random) < chance);
}

static void convert_part(struct passage *passage, const struct damage_stage *stage,
                         const struct damage_type_def *type, double amount) {
    double shares[DAMAGE_TYPES_MAX];
    double sum = 0;
    for (uint32_t i = 0; i < type->converts.count; i++)
        sum += shares[i] = for_part(&passage->scene, type->converts.at[i].formula, type, amount);
    double moved = 0;
    for (uint32_t i = 0; i < type->converts.count; i++) {
        double share = shares[i] / fmax(1, sum);
        if (stage->whole_percents) share = number_floor(share * 100) / 100;
        const double converted = fmin(make_whole(stage->round, amount * share), amount - moved);
        if (converted > 0) hit_add(passage->hit, type->converts.at[i].of, converted);
        moved += converted;
    }
    double *rest = &passage->hit->parts[type->is.index];
    *rest = number_compare(*rest, moved) > 0 ? *rest - moved : 0;
}

static void convert(struct passage *passage, const struct damage_stage *stage) {
    const struct hit before = *passage->hit;
    EACH_POINTER (type, &passage->scene.content->damage_types) {
        const double amount = (stage->cascade ? passage->hit : &before)->parts[type->is.index];
        if (amount > 0 && type->converts.count) convert_part(passage, stage, type, amount);
    }
}

static double absorb(struct passage *passage, const struct damage_stage *stage,
                     const struct damage_type_def *type, double amount) {
    struct world *world = passage->scene.world;
    const double offered =
        amount *
        (stage->share ? fmin(1, for_part(&passage->scene, stage->share, type, amount)) : 1);
    const double taken = stage->pool ? -pool_add(world, passage->target, stage->pool, -offered)
                                     : effects_absorb(world, passage->target, type, offered);
    passage->hit->absorbed += taken;
    return fmax(0, amount - taken);
}

static double take(struct passage *passage, const struct damage_type_def *type, double amount) {
    struct participant *roles = passage->scene.roles;
    roles[ROLE_HOLDER] = roles[ROLE_TARGET];
    amount = for_part(&passage->scene, type->taken, type, amount);
    roles[ROLE_HOLDER] = roles[ROLE_SOURCE];
    return amount;
}

static double pass_part(struct passage *passage, const struct damage_stage *stage,
                        const struct damage_type_def *type, double amount) {
    switch (stage->kind) {
    case STAGE_DEALT: return for_part(&passage->scene, type->dealt, type, amount);
    case STAGE_TAKEN: return take(passage, type, amount);
    case STAGE_ABSORB: return absorb(passage, stage, type, amount);
    default: return for_part(&passage->scene, stage->value, type, amount);
    }
}

static void apply_immunities(struct passage *passage) {
    bool any = false;
    EACH_PART (part, passage->hit) {
        if (!(passage->immunities >> part & 1U)) continue;
        any |= passage->hit->parts[part] > 0;
        passage->hit->parts[part] = 0;
    }
    if (any) record(passage, "immune");
}

static void pass(struct passage *passage, const struct damage_stage *stage) {
    struct hit *hit = passage->hit;
    if (stage->kind == STAGE_ABSORB) apply_immunities(passage); /* or they would use shields up */
    passage->scene.amount = hit_total(hit);
    passage->scene.occasion.type = NULL;
    if (!formula_holds(stage->when, &passage->scene)) return;
    if (stage->kind == STAGE_HIT) hit->missed = !comes_true(&passage->scene, stage->chance);
    if (stage->kind == STAGE_CRIT && !comes_true(&passage->scene, stage->chance)) return;
    if (stage->kind == STAGE_CRIT) hit->crit = passage->scene.occasion.crit = true;
    if (stage->kind == STAGE_CONVERT) convert(passage, stage);
    EACH_PART (part, hit) {
        /* A part that was converted away stays away, even under a formula that adds to it. */
        if (stage->kind == STAGE_CONVERT && hit->parts[part] == 0 && hit_total(hit) > 0)
            hit->types &= ~(UINT64_C(1) << part);
        hit->parts[part] =
            hit->missed ? 0
                        : make_whole(stage->round, pass_part(passage, stage, type_of(passage, part),
                                                             hit->parts[part]));
    }
    record(passage, stage->name);
}

/* Each part gets the rounding of the sum so far, so that the whole hit is rounded only once. */
static void round_once(struct passage *passage) {
    double sum = 0;
    EACH_PART (part, passage->hit) {
        const double before = number_round(sum);
        sum += passage->hit->parts[part];
        passage->hit->parts[part] = number_round(sum) - before;
    }
    record(passage, "round");
}

static bool has_shield(const struct actor *actor) {
    EACH (effect, &actor->effects) {
        if (effect->absorb > 0) return true;
    }
    return false;
}

void stages_run(const struct scene *scene, struct hit *hit) {
    static const struct damage_stage dealt = {STAGE_DEALT, "dealt"};
    static const struct damage_stage taken = {STAGE_TAKEN, "taken"};
    static const struct damage_stage shields = {STAGE_ABSORB, "absorb"};
    const struct damage_def *damage = &scene->content->game.damage;
    struct passage passage = {
        .scene = *scene, .hit = hit, .target = scene->roles[ROLE_TARGET].actor};
    passage.scene.roles[ROLE_HOLDER] = scene->roles[ROLE_SOURCE];
    passage.scene.occasion = (struct occasion){.traits = scene->traits};
    passage.immunities = actor_damage_immunities(scene->world, passage.target);
    scene->world->hit.steps.count = 0;
    record(&passage, "base");
    EACH (stage, &damage->stages) {
        pass(&passage, stage);
        if (hit->missed) return;
    }
    if (!damage->stages.at) {
        pass(&passage, &dealt);
        pass(&passage, &taken);
    }
    apply_immunities(&passage);
    if (!damage->stages.at) round_once(&passage);
    if (!damage->lists_absorbs && has_shield(passage.target)) pass(&passage, &shields);
}
