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

void hit_begin(struct hit *hit, const struct scene *origin, const struct amounts *crit_adds) {
    hit->origin = origin;
    hit->crit_adds = crit_adds;
    hit->types = 0;
    hit->absorbed = 0;
    hit->missed = hit->crit = false;
    memset(hit->parts, 0, origin->content->damage_types.count * sizeof *hit->parts);
}

void hit_add(struct hit *hit, const struct damage_type_def *type, double amount) {
    hit->types |= UINT64_C(1) << type->is.index;
    hit->parts[type->is.index] += fmax(0, amount);
}

/* Whatever of the hit a stage concerns. */
static uint64_t types_for(const struct damage_stage *stage, const struct hit *hit) {
    uint64_t listed = stage->types.count ? 0 : UINT64_MAX;
    EACH_POINTER (type, &stage->types) listed |= UINT64_C(1) << type->is.index;
    return hit->types & listed;
}

static double sum_of(const struct hit *hit, uint64_t types) {
    double sum = 0;
    EACH_PART (part, types) sum += hit->parts[part];
    return fmin(sum, (double)WHOLE_MAX);
}

double hit_total(const struct hit *hit) {
    return sum_of(hit, hit->types);
}

/* ROLLS_MAX if there is no such roll. */
static uint32_t place_of_roll(const struct content *content, const char *name) {
    uint32_t place = 0;
    EACH (stage, &content->game.damage.stages) {
        if (stage->kind != STAGE_ROLL) continue;
        if (stage->name == name) return place;
        place++;
    }
    return ROLLS_MAX;
}

double stages_rolled(const struct scene *scene, const char *name) {
    const uint32_t place = place_of_roll(scene->content, name);
    return place < ROLLS_MAX ? scene->occasion.rolls[place] : 0;
}

static double for_part(struct scene *scene, const struct formula *formula,
                       const struct damage_type_def *type, double amount) {
    scene->amount = amount;
    scene->occasion.type = type;
    return formula ? number_clamp(formula_value(formula, scene), 0, (double)WHOLE_MAX) : amount;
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
    EACH_PART (part, passage->hit->types)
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
    const struct amounts *into = stage->into.count ? &stage->into : &type->converts;
    double shares[DAMAGE_TYPES_MAX];
    double sum = 0;
    for (uint32_t i = 0; i < into->count; i++)
        sum += shares[i] = for_part(&passage->scene, into->at[i].formula, type, amount);
    double moved = 0;
    for (uint32_t i = 0; i < into->count; i++) {
        double share = stage->extra ? shares[i] : shares[i] / fmax(1, sum);
        if (stage->whole_percents) share = number_floor(share * 100) / 100;
        double converted = make_whole(stage->round, amount * share);
        if (!stage->extra) moved += converted = fmin(converted, amount - moved);
        if (converted > 0) hit_add(passage->hit, into->at[i].of, converted);
    }
    double *rest = &passage->hit->parts[type->is.index];
    if (moved == 0) return;
    *rest = number_compare(*rest, moved) > 0 ? *rest - moved : 0;
    /* A part that was converted away stays away, even under a formula that adds to it. */
    if (*rest == 0) passage->hit->types &= ~(UINT64_C(1) << type->is.index);
}

static void convert(struct passage *passage, const struct damage_stage *stage) {
    const struct hit before = *passage->hit;
    const struct hit *from = stage->cascade ? passage->hit : &before;
    EACH_POINTER (type, &passage->scene.content->damage_types) {
        const double amount = from->parts[type->is.index];
        if (amount > 0 && (types_for(stage, from) >> type->is.index & 1U))
            convert_part(passage, stage, type, amount);
    }
}

/* Returns how much of the damage the stage's pool could pay for. */
static double pay_for(struct passage *passage, const struct damage_stage *stage, double damage) {
    const double cost = formula_or(stage->cost, &passage->scene, 1);
    if (cost <= 0) return damage;
    return -pool_add(passage->scene.world, passage->target, stage->pool, -damage * cost) / cost;
}

static double absorb(struct passage *passage, const struct damage_stage *stage,
                     const struct damage_type_def *type, double amount) {
    const double share = for_part(&passage->scene, stage->share, type, amount);
    const double offered = stage->share ? amount * fmin(1, share) : amount;
    const double taken = fmin(
        amount, stage->pool ? pay_for(passage, stage, offered)
                            : effects_absorb(passage->scene.world, passage->target, type, offered));
    passage->hit->absorbed += taken;
    return amount - taken;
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
    EACH_PART (part, passage->hit->types) {
        if (!(passage->immunities >> part & 1U)) continue;
        any |= passage->hit->parts[part] > 0;
        passage->hit->parts[part] = 0;
    }
    if (any) record(passage, "immune");
}

/* Each part gets the rounding of the sum so far, so that the whole is rounded only once. */
static void share_out(struct hit *hit, uint64_t types, double whole, enum rounding rounding) {
    double before = 0;
    EACH_PART (part, types) before += hit->parts[part];
    double sum = 0;
    double given = 0;
    EACH_PART (part, types) {
        sum += hit->parts[part];
        const double due = make_whole(rounding, before > 0 ? whole * (sum / before) : whole);
        hit->parts[part] = due - given;
        given = due;
    }
}

static void roll(struct passage *passage, const struct damage_stage *stage) {
    struct scene *scene = &passage->scene;
    const double number = make_whole(stage->round, formula_value(stage->value, scene));
    scene->occasion.rolls[place_of_roll(scene->content, stage->name)] = number;
}

static void turn_critical(struct passage *passage) {
    struct hit *hit = passage->hit;
    if (!hit->crit) {
        EACH (added, hit->crit_adds)
            hit_add(hit, added->of, formula_value(added->formula, hit->origin));
    }
    hit->crit = passage->scene.occasion.crit = true;
}

static void change_parts(struct passage *passage, const struct damage_stage *stage) {
    struct hit *hit = passage->hit;
    const uint64_t types = stage->kind == STAGE_CONVERT ? hit->types : types_for(stage, hit);
    if (stage->whole) {
        share_out(hit, types, for_part(&passage->scene, stage->value, NULL, sum_of(hit, types)),
                  stage->round);
        return;
    }
    EACH_PART (part, types)
        hit->parts[part] = make_whole(
            stage->round, pass_part(passage, stage, type_of(passage, part), hit->parts[part]));
}

static void pass(struct passage *passage, const struct damage_stage *stage) {
    struct hit *hit = passage->hit;
    if (stage->kind == STAGE_ABSORB) apply_immunities(passage); /* or they would use shields up */
    const uint64_t types = types_for(stage, hit);
    passage->scene.amount = sum_of(hit, types);
    passage->scene.occasion.type = NULL;
    if (!types || !formula_holds(stage->when, &passage->scene)) return;
    switch (stage->kind) {
    case STAGE_ROLL: roll(passage, stage); return;
    case STAGE_HIT: hit->missed = !comes_true(&passage->scene, stage->chance); break;
    case STAGE_CONVERT: convert(passage, stage); break;
    case STAGE_CRIT:
        if (!comes_true(&passage->scene, stage->chance)) return;
        turn_critical(passage);
        break;
    default: break;
    }
    if (hit->missed) share_out(hit, hit->types, 0, ROUND_NONE);
    else change_parts(passage, stage);
    record(passage, stage->name);
}

static void fit_pools(struct passage *passage) {
    bool any = false;
    EACH_PART (part, passage->hit->types) {
        double *amount = &passage->hit->parts[part];
        const double fitted = number_round_to(fmin(*amount, (double)WHOLE_MAX),
                                              (int)type_of(passage, part)->pool->decimals);
        any |= number_compare(fitted, *amount) != 0;
        *amount = fitted;
    }
    if (any) record(passage, "round");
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
    static const struct damage_stage rounding = {STAGE_FORMULA, "round", .round = ROUND_NEAREST,
                                                 .whole = true};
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
        if (hit->missed) break;
    }
    memcpy(hit->rolls, passage.scene.occasion.rolls, sizeof hit->rolls);
    if (hit->missed) return;
    if (!damage->stages.at) {
        pass(&passage, &dealt);
        pass(&passage, &taken);
    }
    apply_immunities(&passage);
    if (!damage->stages.at) pass(&passage, &rounding);
    if (!damage->lists_absorbs && has_shield(passage.target)) pass(&passage, &shields);
    fit_pools(&passage);
}
