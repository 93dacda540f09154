/* Runs a game's scenarios as `questd test` does, and notes what those that pass have checked. A
 * check counts for damage only if the game has just dealt some. */
#include "base/files.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "tools/audit/audit.h"
#include "tools/balance/progress.h"
#include "tools/scenario/steps.h"

enum { SCENARIO_FILE_BYTES_MAX = 16 << 20 };

struct line {
    unsigned number;
    const char *text;
};

struct hearing {
    struct audit *audit;
    struct run run;
    unsigned proofs;
    uint64_t damage_types;
    bool has_split; /* or moved a stack, which later checks may be about */
};

static bool starts_with_word(const char *text, const char *word) {
    return text_starts_with(text, word) && strchr(" \t", text[strlen(word)]);
}

static bool has_word(const char *text, const char *word) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (const char *at = text; (at = strstr(at, word)); at++) {
        const char next = at[strlen(word)];
        if ((at == text || !strchr(letters, at[-1])) && (!next || !strchr(letters, next)))
            return true;
    }
    return false;
}

static void note_type(struct hearing *hearing, const char *id, const char *check) {
    const struct damage_type_def *type =
        id ? content_find(hearing->audit->game, KIND_DAMAGE_TYPE, id) : NULL;
    const bool checks_event =
        has_word(check, "damage") && (strstr(check, " amount=") || strstr(check, " parts="));
    if (!type || !(checks_event || has_word(check, type->pool->is.id))) return;
    hearing->damage_types |= UINT64_C(1) << type->is.index;
    hearing->proofs |= 1U << PROOF_DAMAGE;
}

static void note_damage(struct hearing *hearing, const json_t *event, const char *check) {
    const char *kind = text_at(event, "ev");
    if (!kind || !text_equal(kind, "damage")) return;
    const uint64_t before = hearing->damage_types;
    const char *id = NULL;
    const json_t *amount = NULL;
    hearing->damage_types = 0;
    note_type(hearing, text_at(event, "type"), check);
    EACH_MEMBER (json_object_get(event, "parts"), id, amount) note_type(hearing, id, check);
    if (hearing->damage_types && json_is_true(json_object_get(event, "crit")))
        hearing->proofs |= 1U << PROOF_CRIT;
    hearing->damage_types |= before;
}

static void note_check(struct hearing *hearing, const char *check) {
    if (starts_with_word(check, "refused") && has_word(check, "bag_full"))
        hearing->proofs |= 1U << PROOF_FULL_BAG;
    if (!starts_with_word(check, "expect") || strstr(check, " no event ")) return;
    if (has_word(check, "overflow") && !has_word(check, "lacks"))
        hearing->proofs |= 1U << PROOF_OVERFLOW;
    if (has_word(check, "items") && has_word(check, "count") && hearing->has_split)
        hearing->proofs |= 1U << PROOF_STACKS;
    EACH_POINTER (player, &hearing->run.stage.players) {
        for (size_t i = 0; i < json_array_size(player->events); i++)
            note_damage(hearing, json_array_get(player->events, i), check);
    }
}

static bool holds_a_split_stack(const struct stage *stage) {
    EACH_POINTER (player, &stage->players) {
        const struct item_list *items = &player->character->actor->items;
        EACH (item, items) {
            if (item->def->stack == 1 || item->count < item->def->stack) continue;
            EACH (other, items) {
                if (other != item && other->def == item->def) return true;
            }
        }
    }
    return false;
}

/* A check is noted before it runs, so that one that fails is known by what it checks. */
static bool hear_lines(struct hearing *hearing, const struct line *lines, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *text = lines[i].text;
        note_check(hearing, text);
        char *copy = memory_copy_text(text);
        const bool ok = step_run(&hearing->run, copy);
        free(copy);
        const bool is_foreseen = i + 1 < count && starts_with_word(lines[i + 1].text, "refused");
        if (!ok || (hearing->run.refusal && !is_foreseen)) return false;
        hearing->has_split |= (starts_with_word(text, "do") && has_word(text, "item.split")) ||
                              holds_a_split_stack(&hearing->run.stage);
    }
    return true;
}

static void add_witness(struct witness *witness, const char *file, unsigned line) {
    if (!witness->scenarios++) snprintf(witness->first, sizeof witness->first, "%s:%u", file, line);
}

/* `lines` starts with the file's set-up, and has the scenario's title at `first`. */
static void hear_scenario(struct audit *audit, const char *file, const struct line *lines,
                          uint32_t setup, uint32_t first, uint32_t end) {
    struct testimony *testimony = &audit->testimony;
    struct hearing hearing = {audit};
    bool ok = stage_open(&hearing.run.stage, audit->game, audit->seed, &hearing.run.error) &&
              hear_lines(&hearing, lines, setup);
    hearing.run.checks = 0;
    ok = ok && hear_lines(&hearing, lines + first + 1, end - first - 1) && hearing.run.checks;
    run_free(&hearing.run);
    testimony->passed += ok;
    if (ok) testimony->damage_types |= hearing.damage_types;
    else add_witness(&testimony->failed, file, lines[first].number);
    if (!ok && hearing.damage_types)
        add_witness(&testimony->failed_damage, file, lines[first].number);
    for (enum proof proof = 0; ok && proof < PROOF_COUNT; proof++) {
        if (hearing.proofs >> proof & 1U)
            add_witness(&testimony->proofs[proof], file, lines[first].number);
    }
}

static void hear_file(struct audit *audit, const char *path, const char *name) {
    struct buffer text = {0};
    struct error error;
    ARRAY(struct line) lines = {0};
    ARRAY(uint32_t) titles = {0};
    char *rest =
        files_read_text(path, SCENARIO_FILE_BYTES_MAX, &text, &error) ? buffer_text(&text) : NULL;
    for (unsigned number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line_cut_comment(line);
        line = text_trim(line);
        if (starts_with_word(line, "scenario")) array_push(&titles, lines.count);
        if (*line) array_push(&lines, (struct line){number, line});
    }
    if (!titles.count) add_witness(&audit->testimony.failed, name, 1);
    for (uint32_t i = 0; lines.at && i < titles.count; i++)
        hear_scenario(audit, name, lines.at, titles.at[0], titles.at[i],
                      i + 1 < titles.count ? titles.at[i + 1] : lines.count);
    array_free(&titles);
    array_free(&lines);
    buffer_free(&text);
}

bool testimony_take(struct audit *audit, const char *folder, struct error *error) {
    char *tests = files_join(folder, "tests");
    struct paths files = {0};
    const bool ok = !files_is_folder(tests) || files_find(tests, ".scenario", NULL, &files, error);
    struct progress progress = progress_begin("scenario files", files.count);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        hear_file(audit, files.at[i], files.at[i] + strlen(tests) - strlen("tests"));
        progress_show(&progress, i + 1);
    }
    progress_end(&progress);
    paths_free(&files);
    free(tests);
    return ok;
}
