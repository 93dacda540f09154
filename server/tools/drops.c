/* questd drops: its options, and the scene in which a table is drawn from. */
#include <inttypes.h>

#include "base/text.h"
#include "game/scene.h"
#include "tools/balance/hero.h"
#include "tools/balance/sweep.h"
#include "tools/drops/listing.h"

enum { DRAWS_MAX = 100000000 };

enum drops_option {
    DROPS_ITEM_LEVEL = BUILD_OPTION_COUNT,
    DROPS_SWEEP,
    DROPS_DRAWS,
    DROPS_SAMPLED,
    DROPS_CSV,
    DROPS_HTML,
};

static const struct option_spec drops_options[] = {
    BUILD_OPTIONS,
    {"--item-level", "N", "the monster's level (default: its own, or else the character's)"},
    {"--sweep", "NAME=FROM..TO", "vary level, item_level, or a bonus to STAT"},
    {"--draws", "N", "how many to sample, for what has no exact odds (100000)"},
    {"--sampled", NULL, "sample everything, as a check"},
    {"--csv", "FILE", "also write the tables as CSV"},
    {"--html", "FILE", "also write a page with plots"},
    {0}};

struct drops {
    const struct invocation *invocation;
    struct ring ring;
    const struct loot_def *table;
    const struct actor_def *monster; /* NULL if only a table was named */
    uint64_t seed, draws, item_level;
    struct sweep sweep;
    struct builds builds;
    struct progress progress;
    struct listing listing;
    bool has_sampled;
    struct error error;
};

/* A monster comes before a table of the same id, unless its loot is another. */
static bool find_table(struct drops *drops, const char *id) {
    const struct content *content = &drops->ring.content;
    const struct actor_def *monster = content_find(content, KIND_ACTOR, id);
    drops->table = content_find(content, KIND_LOOT, id);
    if (monster && monster->loot && (!drops->table || drops->table == monster->loot)) {
        drops->monster = monster;
        drops->table = monster->loot;
    }
    if (drops->table) return true;
    if (monster) return refuse(&drops->error, ERROR_NOT_FOUND, "the actor '%s' has no loot", id);
    struct nearest nearest = {.wanted = id};
    EACH_POINTER (table, &content->loot) nearest_offer(&nearest, table->is.id);
    EACH_POINTER (actor, &content->actors) {
        if (actor->loot) nearest_offer(&nearest, actor->is.id);
    }
    return refuse(&drops->error, ERROR_NOT_FOUND, "unknown loot table or monster '%.80s'%s", id,
                  nearest_hint(&nearest));
}

static void summarise(struct drops *drops, const struct scene *scene) {
    struct report *report = &drops->listing.report;
    const struct actor *finder = scene->roles[ROLE_HOLDER].actor;
    const char *swept = drops->sweep.name;
    buffer_format(&report->summary, "One draw, found by %s", finder->def->is.id);
    if (!text_equal(swept, "level")) {
        buffer_format(&report->summary, " at level %" PRId64, actor_level(finder));
        write_integer(&report->members, "level", actor_level(finder));
    }
    if (!text_equal(swept, "level") && !text_equal(swept, "item_level")) {
        buffer_format(&report->summary, ", with item level %g", scene->item.level);
        write_number(&report->members, "item_level", scene->item.level);
    }
    buffer_add_char(&report->summary, '.');
}

static bool find_odds(struct drops *drops, const struct scene *scene, uint32_t point) {
    struct odds odds = {0};
    odds_work_out(&odds, scene, drops->table);
    bool is_exact = true;
    EACH (outcome, &odds.outcomes) {
        if (drops->invocation->own[DROPS_SAMPLED]) outcome->is_exact = false;
        is_exact &= outcome->is_exact;
    }
    drops->has_sampled |= !is_exact;
    /* One draw shows a table that is past the game's limits, whose exact odds would be false. */
    const bool ok = odds_sample(&odds, scene, drops->table, is_exact ? 1 : drops->draws,
                                &drops->progress, point * drops->draws, &drops->error);
    if (ok) listing_add(&drops->listing, &odds, drops->sweep.values[point]);
    EACH_POINTER (message, &scene->world->faults.messages)
        notes_add(&drops->listing.report.notes, "the game warns: %s", message);
    odds_free(&odds);
    return ok;
}

static bool draw_as(struct drops *drops, const struct hero *hero, int64_t level, uint32_t point) {
    struct world *world = ring_make_world(&drops->ring, drops->seed);
    struct spawn_def spawn = {.actor = drops->monster};
    struct actor *finder = hero_make(hero, world, &drops->error);
    bool ok = finder != NULL;
    if (ok) {
        struct actor *victim = drops->monster ? ring_spawn(world, &spawn, 1) : finder;
        if (drops->monster && level) ring_set_level(world, victim, level);
        struct scene scene = scene_of(world, finder);
        scene.roles[ROLE_TARGET] = participant_of(victim);
        scene.item.level = (double)(level ? level : actor_level(victim));
        if (!point) summarise(drops, &scene);
        ok = find_odds(drops, &scene, point);
    }
    world_destroy(world);
    return ok;
}

static bool run_point(struct drops *drops, uint32_t point) {
    const char *name = drops->sweep.name;
    const double value = drops->sweep.values[point];
    int64_t level = (int64_t)drops->item_level;
    struct hero hero;
    bool ok = hero_read(&hero, &drops->ring.content, drops->builds.list.at, &drops->error);
    if (ok && text_equal(name, "level")) ok = sweep_level(value, &hero.level, &drops->error);
    else if (ok && text_equal(name, "item_level")) ok = sweep_level(value, &level, &drops->error);
    else if (ok && *name) ok = hero_add_bonus(&hero, name, value, &drops->error);
    ok = ok && draw_as(drops, &hero, level, point);
    hero_free(&hero);
    return ok;
}

static bool run_points(struct drops *drops) {
    if (!find_table(drops, drops->invocation->operands.at[1]) ||
        !builds_read(&drops->builds, drops->invocation, NULL, &drops->error))
        return false;
    if (drops->builds.list.count > 1)
        return refuse(&drops->error, ERROR_BAD_REQUEST, "drops takes one build or class");
    bool ok = true;
    drops->progress = progress_begin("draws", drops->sweep.count * drops->draws);
    for (uint32_t i = 0; ok && i < drops->sweep.count; i++) ok = run_point(drops, i);
    progress_end(&drops->progress);
    return ok;
}

static int deliver(struct drops *drops) {
    const struct invocation *invocation = drops->invocation;
    struct report *report = &drops->listing.report;
    const char *game = drops->ring.content.game.name;
    buffer_format(&report->title, "%s%sdrops of %s", game ? game : "", game ? ": " : "",
                  invocation->operands.at[1]);
    write_text(&report->members, "table", drops->table->is.id);
    if (*drops->sweep.name) write_text(&report->members, "sweep", drops->sweep.name);
    if (drops->has_sampled) {
        buffer_format(&report->summary,
                      " Sampled from %" PRIu64 " draws, seed %" PRIu64
                      ". Ranges are 95%% confidence intervals.",
                      drops->draws, drops->seed);
        write_integer(&report->members, "draws", (int64_t)drops->draws);
    }
    return report_deliver(invocation, report, invocation->own[DROPS_CSV],
                          invocation->own[DROPS_HTML]);
}

static int run_drops(const struct invocation *invocation) {
    struct drops drops = {invocation, .seed = 1, .draws = 100000};
    uint64_t level = 0;
    if (!cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &drops.seed) ||
        !cli_own_whole_option(invocation, BUILD_LEVEL, 1, LEVEL_MAX, &level) ||
        !cli_own_whole_option(invocation, DROPS_ITEM_LEVEL, 1, LEVEL_MAX, &drops.item_level) ||
        !cli_own_whole_option(invocation, DROPS_DRAWS, 1, DRAWS_MAX, &drops.draws) ||
        !sweep_read(invocation, invocation->own[DROPS_SWEEP], &drops.sweep))
        return EXIT_WRONG_CALL;
    struct content *game = cli_load_game(invocation);
    if (!game) return EXIT_AT_FAULT;
    ring_open(&drops.ring, game);
    listing_open(&drops.listing, drops.sweep.name);
    const bool ok = run_points(&drops);
    listing_finish(&drops.listing);
    const int status = ok ? deliver(&drops) : cli_fail(invocation, &drops.error);
    report_free(&drops.listing.report);
    builds_free(&drops.builds);
    ring_close(&drops.ring);
    content_free(game);
    return status;
}

const struct subcommand drops_subcommand = {
    .name = "drops",
    .operands = "GAME TABLE",
    .summary = "print the odds of a loot table",
    .details =
        "Gives the chance of each item, currency and rarity in one draw. TABLE may also be a "
        "monster. Odds\nare exact where they can be worked out, and sampled otherwise. The "
        "finder is a build, as for sim.\n\n"
        "  questd drops GAME skeleton --item-level 10 --stats magic_find=50\n"
        "  questd drops GAME skeleton --sweep magic_find=0..300 --html skeleton.html",
    .fewest = 2,
    .most = 2,
    .options = 1U << OPTION_JSON | 1U << OPTION_SEED,
    .own_options = drops_options,
    .run = run_drops,
};
