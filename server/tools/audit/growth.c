/* The audit's lines on how characters and monsters grow. */
#include <inttypes.h>

#include "base/text.h"
#include "tools/audit/audit.h"

enum { LEVELS_APART = 10, ELITE_AFFIXES_WANTED = 3 };

static bool gives_xp(const struct script *script) {
    EACH (action, script) {
        if (text_equal(action->spec->name, "xp")) return true;
    }
    return false;
}

static void find_experience(const struct content *game, struct finding *finding) {
    struct sample sources = {0};
    EACH_POINTER (actor, &game->actors) {
        double amount = 1;
        if ((actor->xp && !(formula_is_literal(actor->xp, &amount) && amount <= 0)) ||
            gives_xp(&actor->rewards))
            sample_add(&sources, actor->is.id);
    }
    EACH_POINTER (quest, &game->quests) {
        if (gives_xp(&quest->rewards)) sample_add(&sources, quest->is.id);
    }
    if (sources.count) notes_add(&finding->evidence, "experience comes from %s", sources.text);
    else notes_add(&finding->gaps, "give a monster 'xp', or a quest a reward of it");
}

enum audit_verdict audit_experience(const struct audit *audit, struct finding *finding) {
    const int64_t max = audit->game->game.levels.max;
    if (max < 2)
        return missing(finding, "there is only one level",
                       "set game.levels.max, and an 'xp_to_next' that rises with 'level'");
    struct world *world = ring_make_world(audit->ring, audit->seed);
    struct actor *actor = sample_character(world);
    double first = 0;
    double last = 0;
    double total = 0;
    int64_t dip = 0;
    for (int64_t level = 1; level < max; level++) {
        world_begin_step(world);
        ring_set_level(world, actor, level);
        world_clear_reports(world);
        const double cost = actor->values[VALUE_XP_TO_NEXT];
        if (level == 1) first = cost;
        if (cost < last && !dip) dip = level + 1;
        total += last = cost;
    }
    world_destroy(world);
    notes_add(&finding->evidence,
              "level 2 costs %.0f, level %" PRId64 " costs %.0f, and all cost %.0f", first, max,
              last, total);
    if (dip) notes_add(&finding->gaps, "level %" PRId64 " costs less than the one before", dip);
    else if (last == first) notes_add(&finding->gaps, "make 'xp_to_next' rise with 'level'");
    find_experience(audit->game, finding);
    return verdict_by_gaps(finding);
}

static bool grows(const struct audit *audit, const struct actor_def *def) {
    const struct content *game = audit->game;
    struct world *world = ring_make_world(audit->ring, audit->seed);
    struct spawn_def spawns[] = {{.actor = def, .level = 1},
                                 {.actor = def, .level = 1 + LEVELS_APART}};
    const struct actor *low = ring_spawn(world, &spawns[0], 0);
    const struct actor *high = ring_spawn(world, &spawns[1], 1);
    bool has_grown = false;
    for (uint32_t i = VALUE_STAT_BASE; i < game->values.count; i++)
        has_grown |= high->values[i] > low->values[i];
    world_destroy(world);
    return has_grown;
}

struct appearance {
    int64_t level; /* 0 if no zone has it */
    bool varies;
};

static bool is_monster(const struct actor_def *def) {
    return def->aggro || def->xp || def->loot || def->scaling;
}

static void note_appearances(const struct content *game, struct appearance *appearances) {
    EACH_POINTER (zone, &game->zones) {
        EACH (spawn, &zone->spawns) {
            struct appearance *seen = &appearances[spawn->actor->is.index];
            const int64_t level = spawn->level ? spawn->level : spawn->actor->level;
            seen->varies |= spawn->actor->scaling || (seen->level && seen->level != level);
            seen->level = level;
        }
    }
}

enum audit_verdict audit_scaling(const struct audit *audit, struct finding *finding) {
    struct appearance *appearances = memory_new(audit->game->actors.count, sizeof *appearances);
    note_appearances(audit->game, appearances);
    struct sample scaled = {0};
    struct sample hollow = {0};
    struct sample fixed = {0};
    EACH_POINTER (def, &audit->game->actors) {
        const struct appearance seen = appearances[def->is.index];
        if (!seen.level || !is_monster(def)) continue;
        if (grows(audit, def)) sample_add(seen.varies ? &scaled : &fixed, def->is.id);
        else if (seen.varies) sample_add(&hollow, def->is.id);
    }
    free(appearances);
    if (!scaled.count && !hollow.count && !fixed.count)
        return missing(finding, "no monster in a zone gets stronger with its level",
                       "give monsters 'growth', and 'scaling' or spawns at several levels");
    if (scaled.count)
        notes_add(&finding->evidence, "stronger with level, and met at several: %s", scaled.text);
    if (fixed.count)
        notes_add(&finding->evidence, "stronger with level, but met at only one: %s", fixed.text);
    if (hollow.count) {
        notes_add(&finding->evidence, "met at several levels, but no stronger: %s", hollow.text);
        notes_add(&finding->gaps, "give 'growth' to %s", hollow.text);
    } else if (!scaled.count) {
        notes_add(&finding->gaps, "give a monster 'scaling', or spawn it at several levels");
    }
    return verdict_by_gaps(finding);
}

static uint32_t count_spawns(const struct content *game, const struct elite_def *elite) {
    uint32_t count = 0;
    EACH_POINTER (zone, &game->zones) {
        EACH (spawn, &zone->spawns) count += spawn->elite == elite && spawn->elite_chance > 0;
    }
    return count;
}

enum audit_verdict audit_elites(const struct audit *audit, struct finding *finding) {
    bool has_pool = false;
    bool is_used = false;
    EACH_POINTER (elite, &audit->game->elites) {
        uint32_t affixes = 0;
        EACH (affix, &elite->affixes) affixes += affix->weight > 0;
        if (!affixes) continue;
        const uint32_t spawns = count_spawns(audit->game, elite);
        notes_add(&finding->evidence, "%s: affixes %u, spawns %u", elite->is.id, affixes, spawns);
        has_pool |= affixes >= ELITE_AFFIXES_WANTED;
        is_used |= affixes >= ELITE_AFFIXES_WANTED && spawns;
    }
    if (!finding->evidence.count)
        return missing(
            finding, "no kind of elite has affixes",
            "add 'elites' with three or more 'affixes', and name one in a spawn's 'elite'");
    if (!has_pool) notes_add(&finding->gaps, "give a kind of elite three or more 'affixes'");
    else if (!is_used) notes_add(&finding->gaps, "name that kind of elite in a spawn's 'elite'");
    return verdict_by_gaps(finding);
}
