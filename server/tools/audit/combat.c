/* The audit's lines on damage. */
#include "base/number.h"
#include "game/combat/stages.h"
#include "game/scene.h"
#include "tools/audit/audit.h"

enum { CAPPED_TYPES_WANTED = 5, TRIES_TO_HIT = 200 };
/* A resistance is capped if these two leave the same share of a hit, and that is not none. */
#define MUCH 1e6
#define FAR_MORE 1e9
#define PROBE_DAMAGE 1e12

enum audit_verdict audit_damage_tests(const struct audit *audit, struct finding *finding) {
    const struct testimony *testimony = &audit->testimony;
    const struct witness *passing = &testimony->proofs[PROOF_DAMAGE];
    if (testimony->failed_damage.scenarios)
        notes_add(&finding->gaps,
                  "mend the scenarios that check damage and fail: %u, the first at %s",
                  testimony->failed_damage.scenarios, testimony->failed_damage.first);
    if (!passing->scenarios)
        return missing(finding, "no scenario that passes checks the amount of a hit",
                       "write a scenario with 'expect event damage amount=N'");
    struct sample checked = {0};
    struct sample unchecked = {0};
    EACH_POINTER (type, &audit->game->damage_types)
        sample_add(testimony->damage_types >> type->is.index & 1U ? &checked : &unchecked,
                   type->is.id);
    notes_add(&finding->evidence, "scenarios that check a hit's amount: %u, the first at %s",
              passing->scenarios, passing->first);
    notes_add(&finding->evidence, "types checked: %s", checked.text);
    if (unchecked.count) notes_add(&finding->gaps, "check a hit of %s", unchecked.text);
    return verdict_by_gaps(finding);
}

/* What the stages leave of a very large hit, with the same luck each time. NaN if none lands. */
static double probe(const struct scene *scene, const struct damage_type_def *type,
                    const struct stat_def *stat, double amount) {
    static const struct amounts no_extras = {0};
    struct world *world = scene->world;
    struct actor *target = scene->roles[ROLE_TARGET].actor;
    struct bonus bonus;
    bonus_open(&bonus, world->content, stat, amount);
    world_begin_step(world);
    bonus_give(world, target, &bonus);
    double *values = memory_copy(target->values, world->content->values.count * sizeof *values);
    struct hit hit = {.missed = true};
    for (uint64_t seed = 0; hit.missed && seed < TRIES_TO_HIT; seed++) {
        world->random.state = seed;
        hit_begin(&hit, scene, &no_extras);
        hit_add(&hit, type, PROBE_DAMAGE);
        stages_run(scene, &hit);
    }
    /* A stage may have used up a pool. */
    memcpy(target->values, values, world->content->values.count * sizeof *values);
    free(values);
    bonus_take(world, target, &bonus);
    bonus_close(&bonus);
    return hit.missed ? NAN : hit_total(&hit) + hit.absorbed;
}

static void mark_stats(const struct content *game, const struct formula *formula, bool *is_read) {
    if (!formula) return;
    EACH (read, &formula->reads) {
        const struct value_def *value = &game->values.at[read->value];
        if (value->kind == VALUE_STAT)
            is_read[((const struct stat_def *)value->of)->is.index] = true;
    }
}

/* True if some stat resists the type, up to a cap. */
static bool judge_type(const struct scene *scene, const struct damage_type_def *type,
                       struct finding *finding) {
    const struct content *game = scene->content;
    bool *is_read = memory_new(game->stats.count, sizeof *is_read);
    mark_stats(game, type->taken, is_read);
    EACH (stage, &game->game.damage.stages) mark_stats(game, stage->value, is_read);
    const struct stat_def *uncapped = NULL;
    const struct stat_def *capped = NULL;
    double cap = 0;
    EACH_POINTER (stat, &game->stats) {
        if (!is_read[stat->is.index] || capped) continue;
        const double plain = probe(scene, type, stat, 0);
        const double least = probe(scene, type, stat, FAR_MORE);
        if (!(least < plain)) continue;
        if (least > 1 && probe(scene, type, stat, MUCH) == least) capped = stat;
        else uncapped = stat;
        cap = 1 - least / plain;
    }
    free(is_read);
    if (capped)
        notes_add(&finding->evidence, "%s: %s stops at most %g%%", type->is.id, capped->is.id,
                  number_round_to(cap * 100, 1));
    else if (uncapped)
        notes_add(&finding->evidence, "%s: %s has no cap", type->is.id, uncapped->is.id);
    else notes_add(&finding->evidence, "%s: no stat resists it", type->is.id);
    return capped != NULL;
}

enum audit_verdict audit_resistances(const struct audit *audit, struct finding *finding) {
    struct world *world = ring_make_world(audit->ring, audit->seed);
    struct scene scene = scene_of(world, sample_character(world));
    struct actor *target = sample_character(world);
    scene.roles[ROLE_TARGET] = (struct participant){target->id, target, target->values};
    uint32_t capped = 0;
    EACH_POINTER (type, &audit->game->damage_types) capped += judge_type(&scene, type, finding);
    world_destroy(world);
    if (!audit->game->damage_types.count) notes_add(&finding->evidence, "there is no damage type");
    if (capped >= CAPPED_TYPES_WANTED) return VERDICT_DONE;
    notes_add(&finding->gaps,
              "give %u more damage types a resistance that stops short of immunity, such as "
              "\"taken\": \"amount * (1 - min(resistance, 75) / 100)\"",
              CAPPED_TYPES_WANTED - capped);
    return capped ? VERDICT_PARTIAL : VERDICT_MISSING;
}

enum audit_verdict audit_crits(const struct audit *audit, struct finding *finding) {
    const struct damage_stage *crit = NULL;
    const struct damage_stage *rounding = NULL;
    EACH (stage, &audit->game->game.damage.stages) {
        double chance = 1;
        if (stage->kind == STAGE_CRIT && !crit &&
            !(formula_is_literal(stage->chance, &chance) && chance <= 0))
            crit = stage;
        if (crit && stage->round != ROUND_NONE) rounding = stage;
    }
    if (!crit)
        return missing(finding, "no stage of a hit can make it critical",
                       "add a 'crit' stage to game.damage.stages");
    const struct witness *tested = &audit->testimony.proofs[PROOF_CRIT];
    notes_add(&finding->evidence, "the chance of a crit is %s", crit->chance->text);
    if (rounding) notes_add(&finding->evidence, "the stage '%s' rounds", rounding->name);
    else
        notes_add(&finding->gaps,
                  "say how a crit is rounded: give it, or a later stage, a 'round'");
    if (tested->scenarios)
        notes_add(&finding->evidence, "scenarios that check a crit's amount: %u, the first at %s",
                  tested->scenarios, tested->first);
    else
        notes_add(&finding->gaps, "write a scenario with 'expect event damage crit=true amount=N'");
    return verdict_by_gaps(finding);
}
