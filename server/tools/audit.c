/* questd audit: the list of lines, and how they are printed. */
#include "tools/audit/audit.h"

#include "base/text.h"

static const struct {
    const char *key, *title;
    audit_line *judge;
    bool is_guaranteed; /* by the engine, whatever the game */
} lines[] = {
    {"damage_tested", "damage formula tested", audit_damage_tests},
    {"resistances", "five or more damage types with capped resistances", audit_resistances},
    {"crits", "crit and rounding", audit_crits},
    {"affix_tiers", "affix tiers with prefix and suffix slots", audit_affix_tiers},
    {"rarity_weights", "rarity weights hold over 10,000 drops", audit_rarities},
    {"allowed_affixes", "allowed affixes per base type", audit_affix_pools},
    {"bag_tested", "bag edge cases tested", audit_bag_tests},
    {"experience", "experience curve", audit_experience},
    {"skill_trees", "skill tree shape", audit_skill_trees},
    {"respec", "respec policy", audit_respec},
    {"save_versioning", "save versioning", audit_saves, .is_guaranteed = true},
    {"backups", "three rotating backups", audit_backups},
    {"scaling", "difficulty scaling", audit_scaling},
    {"monster_affixes", "monster affix pool", audit_elites},
};
enum { LINE_COUNT = COUNT_OF(lines) };

static const char *const verdict_names[] = {"Missing", "Partial", "Done"};

enum audit_option { AUDIT_STRICT };

struct assessment {
    enum audit_verdict verdicts[LINE_COUNT];
    struct finding findings[LINE_COUNT];
    unsigned counts[VERDICT_DONE + 1];
    struct notes gaps; /* of every line, and of the scenarios */
};

static void judge(const struct audit *audit, struct assessment *assessment) {
    const struct witness *failed = &audit->testimony.failed;
    if (failed->scenarios)
        notes_add(&assessment->gaps, "scenarios: mend those that fail: %u, the first at %s",
                  failed->scenarios, failed->first);
    for (size_t i = 0; i < LINE_COUNT; i++) {
        assessment->verdicts[i] = lines[i].judge(audit, &assessment->findings[i]);
        assessment->counts[assessment->verdicts[i]]++;
        EACH_POINTER (gap, &assessment->findings[i].gaps)
            notes_add(&assessment->gaps, "%s: %s", lines[i].title, gap);
    }
}

static void write_notes(struct buffer *out, const char *key, const struct notes *notes) {
    write_array(out, key);
    EACH_POINTER (note, notes) write_text(out, NULL, note);
    write_array_end(out);
}

static void write_json(struct buffer *out, const struct audit *audit,
                       const struct assessment *assessment) {
    write_object(out, NULL);
    write_bool(out, "ok", true);
    write_bool(out, "ready", !assessment->gaps.count);
    write_object(out, "scenarios");
    write_integer(out, "passed", audit->testimony.passed);
    write_integer(out, "failed", audit->testimony.failed.scenarios);
    write_object_end(out);
    write_array(out, "lines");
    for (size_t i = 0; i < LINE_COUNT; i++) {
        write_object(out, NULL);
        write_text(out, "key", lines[i].key);
        write_text(out, "title", lines[i].title);
        write_text(out, "status", verdict_names[assessment->verdicts[i]]);
        write_bool(out, "guaranteed", lines[i].is_guaranteed);
        write_notes(out, "evidence", &assessment->findings[i].evidence);
        write_notes(out, "gaps", &assessment->findings[i].gaps);
        write_object_end(out);
    }
    write_array_end(out);
    write_notes(out, "gaps", &assessment->gaps);
    write_object_end(out);
}

static void list_notes(struct buffer *out, const char *margin, const struct notes *notes) {
    EACH_POINTER (note, notes) {
        buffer_add_text(out, margin);
        text_add_printable(out, note);
        buffer_add_char(out, '\n');
    }
}

static void write_plain(struct buffer *out, const struct assessment *assessment) {
    for (size_t i = 0; i < LINE_COUNT; i++) {
        buffer_format(out, "%-8s %s\n", verdict_names[assessment->verdicts[i]], lines[i].title);
        list_notes(out, "           ", &assessment->findings[i].evidence);
    }
    if (assessment->gaps.count) buffer_add_text(out, "\nGaps\n");
    list_notes(out, "  - ", &assessment->gaps);
    buffer_format(out, "\n%s for a public playtest: %u done, %u partial, %u missing",
                  assessment->gaps.count ? "Not ready" : "Ready", assessment->counts[VERDICT_DONE],
                  assessment->counts[VERDICT_PARTIAL], assessment->counts[VERDICT_MISSING]);
}

static int audit_game(const struct invocation *invocation, struct audit *audit) {
    struct error error;
    if (!testimony_take(audit, invocation->operands.at[0], &error))
        return cli_fail(invocation, &error);
    struct assessment assessment = {0};
    struct buffer out = {0};
    judge(audit, &assessment);
    if (invocation->options[OPTION_JSON]) write_json(&out, audit, &assessment);
    else write_plain(&out, &assessment);
    cli_print(&out);
    const bool fails = invocation->own[AUDIT_STRICT] && assessment.gaps.count;
    for (size_t i = 0; i < LINE_COUNT; i++) {
        notes_free(&assessment.findings[i].evidence);
        notes_free(&assessment.findings[i].gaps);
    }
    notes_free(&assessment.gaps);
    return fails ? EXIT_AT_FAULT : EXIT_DONE;
}

static int run_audit(const struct invocation *invocation) {
    struct config config;
    struct ring ring;
    struct error error;
    struct audit audit = {.ring = &ring, .config = &config, .seed = 1};
    if (!cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &audit.seed))
        return EXIT_WRONG_CALL;
    struct content *game = NULL;
    int status = EXIT_AT_FAULT;
    if (config_load(&config, &invocation->config, &error)) game = cli_load_game(invocation);
    else cli_fail(invocation, &error);
    if (game) {
        audit.game = game;
        ring_open(&ring, game);
        status = audit_game(invocation, &audit);
        ring_close(&ring);
        content_free(game);
    }
    config_free(&config);
    return status;
}

const struct subcommand audit_subcommand = {
    .name = "audit",
    .operands = "GAME",
    .summary = "say whether a game is ready for a public playtest",
    .details = "Marks each of 14 lines Done, Partial or Missing, with its evidence, and then lists "
               "the gaps. It reads\nthe content, runs the scenarios, and looks for backups in the "
               "config that the server will use.",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON | 1U << OPTION_CONFIG | 1U << OPTION_SET | 1U << OPTION_SEED,
    .own_options =
        (const struct option_spec[]){{"--strict", NULL, "exit with 1 unless it is ready"}, {0}},
    .run = run_audit,
};
