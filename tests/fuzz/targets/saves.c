/* The input is an account's rows, as a journal lists them, but that a column which holds JSON may
 * be written as that JSON. They are loaded and saved, and that save must come back the same from
 * another load. Then the account's characters enter and play. */
#include "base/hash.h"
#include "base/text.h"
#include "save/snapshot.h"
#include "tests/fuzz/playing.h"

enum { ACCOUNT = 1000, IDS_USED = 1 << 24, ROWS_MAX = 100, MOVES = 6, SEED_MOVES = 400 };

/* Puts what `convert` makes of each column in its place, unless that is NULL. */
static void convert_columns(json_t *save, json_t *(*convert)(const json_t *column)) {
    const json_t *rows = json_object_get(save, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        for (size_t j = 0; j < json_array_size(row); j++) {
            json_t *converted = convert(json_array_get(row, j));
            if (converted) json_array_set_new(row, j, converted);
        }
    }
}

static json_t *fold(const json_t *column) {
    char *text = json_dumps(column, JSON_COMPACT);
    json_t *folded = json_string(text);
    free(text);
    return folded;
}

static json_t *unfold(const json_t *column) {
    return json_is_string(column) ? json_loads(json_string_value(column), 0, NULL) : NULL;
}

static bool have_one_key(const struct record *a, const struct record *b) {
    if (a->table != b->table) return false;
    EACH_COLUMN (column, a->table) {
        const void *left = (const char *)a->fields + column->offset;
        const void *right = (const char *)b->fields + column->offset;
        if (column->role == COLUMN_KEY &&
            !(column->is_text ? text_equal(*(const char *const *)left, *(const char *const *)right)
                              : *(const int64_t *)left == *(const int64_t *)right))
            return false;
    }
    return true;
}

/* The store gives the rows of one account, each key once, and no id that it has yet to hand out. */
static bool make_storable(struct records *rows) {
    EACH (row, &rows->list) {
        EACH_COLUMN (column, row->table) {
            int64_t *value = (int64_t *)((char *)row->fields + column->offset);
            if (text_equal(column->name, "account")) *value = ACCOUNT;
            if (text_equal(column->name, "id") && (*value < 1 || *value > IDS_USED)) return false;
        }
        for (const struct record *earlier = rows->list.at; earlier < row; earlier++) {
            if (have_one_key(earlier, row)) return false;
        }
    }
    return true;
}

static bool read_rows(struct span input, struct records *rows) {
    json_t *save = json_loadb(input.bytes, input.length, 0, NULL);
    convert_columns(save, fold);
    const bool ok =
        journal_read_rows(save, rows) && rows->list.count <= ROWS_MAX && make_storable(rows);
    json_decref(save);
    return ok;
}

/* Adds the account's rows to `rows`, and returns them as text to free. */
static char *save(struct stage *stage, const struct account *account, struct records *rows) {
    struct journal journal = {.room = INT64_MAX};
    snapshot_write(rows, stage->realm.world, account, &stage->realm.scratch);
    journal_note_rows(&journal, stage->realm.world, ENTRY_LOAD, account->id, rows);
    return buffer_text(&journal.unwritten);
}

static void unload(struct vault *vault, struct account *account) {
    vault_write_due(vault);
    vault_drop(vault, account);
}

static struct account *save_and_load(struct stage *stage, struct account *account) {
    struct vault *vault = stage->realm.vault;
    struct records first = {0};
    struct records second = {0};
    struct error error;
    char *before = save(stage, account, &first);
    unload(vault, account);
    account = vault_adopt(vault, ACCOUNT);
    insist(vault_read_account(vault, account, &first, &error), "%s: %s", error.message, before);
    char *after = save(stage, account, &second);
    insist(text_equal(before, after), "a save and a load changed\n%sinto\n%s", before, after);
    free(before);
    free(after);
    records_free(&first);
    records_free(&second);
    return account;
}

static void play(struct stage *stage, struct account *account, uint64_t seed) {
    struct random random = {seed};
    struct move move;
    account->holds = 1;
    playing_enter(stage, account->characters.at[0]);
    for (int count = 0; count < MOVES; count++) playing_at_random(stage, &random, &move);
    playing_wait(stage, 1000);
    vault_write_due(stage->realm.vault);
}

static bool run(struct span input) {
    struct records rows = {0};
    bool accepted = read_rows(input, &rows);
    if (accepted) {
        struct stage stage;
        struct error error = {0};
        playing_open(&stage, (struct setting){rich_game(), .ids_used = IDS_USED});
        struct account *account = vault_adopt(stage.realm.vault, ACCOUNT);
        accepted = vault_read_account(stage.realm.vault, account, &rows, &error);
        if (accepted) account = save_and_load(&stage, account);
        else insist_on_sound_error(&error);
        if (accepted && account->characters.count) play(&stage, account, rows.list.count);
        stage_close(&stage);
    }
    records_free(&rows);
    return accepted;
}

static void make_seed(uint64_t number, struct buffer *out) {
    struct stage stage;
    struct random random = {hash_scramble(number)};
    struct move move;
    struct records rows = {0};
    playing_open(&stage, (struct setting){rich_game(), .players = 1 + number % 2});
    for (uint64_t left = random_below(&random, SEED_MOVES); left; left--)
        playing_at_random(&stage, &random, &move);
    char *entry = save(&stage, stage.players.at[number % 2]->account, &rows);
    json_t *whole = json_loads(entry, 0, NULL);
    json_t *seed = json_pack("{sO}", "rows", json_object_get(whole, "rows"));
    convert_columns(seed, unfold);
    write_canonical(out, NULL, seed);
    json_decref(seed);
    json_decref(whole);
    free(entry);
    records_free(&rows);
    stage_close(&stage);
}

const struct target saves_target = {"saves", .run = run, .make_seed = make_seed, .seed_count = 120,
                                    .byte_percent = 5};
