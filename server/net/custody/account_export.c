/* All that is kept of an account, for people to read. */
#include "base/text.h"
#include "net/custody/ops.h"
#include "save/snapshot.h"

enum { ACCOUNT_EXPORT_VERSION = 1 };

struct exporter {
    struct buffer *out;
    const struct content *content;
    bool is_for_player;
    struct arena arena;
};

static const json_t *parse(struct exporter *exporter, const char *text) {
    json_error_t problem;
    return read_json(&exporter->arena, text_span(text), &problem);
}

/* The rest of a save may hold what the game hides, such as a run's seed or a secret effect. */
static void write_shown_members(struct buffer *out, const json_t *state) {
    static const char *const shown[] = {"def",    "name",      "level",   "xp",      "zone",
                                        "pos",    "played",    "muted",   "blocked", "skills",
                                        "points", "allocated", "learned", "aspects"};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const json_t *value = json_object_get(state, shown[i]);
        if (value) write_canonical(out, shown[i], value);
    }
}

static void write_state(struct exporter *exporter, const json_t *state) {
    struct buffer *out = exporter->out;
    if (!exporter->is_for_player) {
        write_canonical(out, "state", state);
        return;
    }
    const json_t *units = json_object_get(state, "units");
    write_object(out, "state");
    write_shown_members(out, state);
    if (units) write_array(out, "units");
    for (size_t i = 0; i < json_array_size(units); i++) {
        write_object(out, NULL);
        write_shown_members(out, json_array_get(units, i));
        write_object_end(out);
    }
    if (units) write_array_end(out);
    write_object_end(out);
}

static void write_item(struct exporter *exporter, const void *fields) {
    const struct item_record *item = fields;
    struct buffer *out = exporter->out;
    write_object(out, NULL);
    write_id(out, "item", (uint64_t)item->id);
    write_text(out, "def", item->def);
    write_integer(out, "count", item->count);
    write_text(out, "place", item->place);
    if (item->slot) write_text(out, "slot", item->slot);
    if (item->bound) write_bool(out, "bound", true);
    if (item->roll) write_canonical(out, "roll", parse(exporter, item->roll));
    write_object_end(out);
}

static void write_wallet(struct exporter *exporter, const void *fields) {
    const struct wallet_record *wallet = fields;
    write_object(exporter->out, NULL);
    write_text(exporter->out, "currency", wallet->currency);
    write_integer(exporter->out, "amount", wallet->amount);
    write_object_end(exporter->out);
}

static void write_quest(struct exporter *exporter, const void *fields) {
    const struct quest_record *quest = fields;
    write_object(exporter->out, NULL);
    write_text(exporter->out, "quest", quest->quest);
    write_text(exporter->out, "status", quest->status);
    write_canonical(exporter->out, "progress", parse(exporter, quest->progress));
    write_object_end(exporter->out);
}

static void write_variable(struct exporter *exporter, const void *fields) {
    const struct variable_record *variable = fields;
    const struct variable_def *def = content_find(exporter->content, KIND_VARIABLE, variable->name);
    const bool is_honor =
        text_equal(variable->scope, "unlock") || text_equal(variable->scope, "achievement");
    if (exporter->is_for_player && !is_honor && (!def || def->visible == VISIBLE_SERVER)) return;
    write_object(exporter->out, NULL);
    write_text(exporter->out, "scope", variable->scope);
    write_text(exporter->out, "name", variable->name);
    write_number(exporter->out, "value", strtod(variable->value, NULL));
    write_object_end(exporter->out);
}

static void write_rows(struct exporter *exporter, const char *key, const struct records *rows,
                       enum table table, void (*write)(struct exporter *, const void *fields)) {
    write_array(exporter->out, key);
    EACH (row, &rows->list) {
        if (row->table == table) write(exporter, row->fields);
    }
    write_array_end(exporter->out);
}

static void write_character(struct exporter *exporter, const struct records *rows) {
    const struct character_record *character = rows->list.at[0].fields;
    struct buffer *out = exporter->out;
    write_object(out, NULL);
    write_id(out, "character", (uint64_t)character->id);
    write_text(out, "name", character->name);
    write_text(out, "class", character->class);
    write_integer(out, "level", character->level);
    write_integer(out, "xp", character->xp);
    write_integer(out, "last_played", character->saved_ms);
    write_state(exporter, parse(exporter, character->state));
    write_rows(exporter, "items", rows, TABLE_ITEMS, write_item);
    write_rows(exporter, "wallet", rows, TABLE_WALLETS, write_wallet);
    write_rows(exporter, "quests", rows, TABLE_QUESTS, write_quest);
    write_rows(exporter, "variables", rows, TABLE_VARIABLES, write_variable);
    write_object_end(out);
}

static void write_login(struct buffer *out, const struct credentials *credentials) {
    write_object(out, "login");
    if (credentials->name) write_text(out, "name", credentials->name);
    if (credentials->subject) write_text(out, "subject", credentials->subject);
    write_bool(out, "has_password", credentials->password_hash != NULL);
    write_bool(out, "has_device", credentials->device_hash != NULL);
    write_array(out, "sessions_expire");
    EACH (session, &credentials->sessions) write_integer(out, NULL, session->expires_ms);
    write_array_end(out);
    write_object_end(out);
}

static void write_standing(struct buffer *out, const struct standing *standing) {
    write_object(out, "standing");
    if (standing->banned_until_ms) write_integer(out, "banned_until", standing->banned_until_ms);
    if (standing->ban_reason) write_text(out, "ban_reason", standing->ban_reason);
    if (standing->muted_until_ms) write_integer(out, "muted_until", standing->muted_until_ms);
    if (standing->is_staff) write_bool(out, "staff", true);
    write_array(out, "grants");
    EACH (receipt, &standing->receipts) {
        if (receipt->number < 0) continue; /* for grants from before its time */
        write_object(out, NULL);
        write_id(out, "grant", (uint64_t)receipt->number);
        if (receipt->character) write_id(out, "character", (uint64_t)receipt->character);
        write_integer(out, "time", receipt->wall_ms);
        write_object_end(out);
    }
    write_array_end(out);
    write_object_end(out);
}

void account_export_write(struct buffer *out, struct vault *vault, const struct account *account,
                          bool is_for_player) {
    struct exporter exporter = {out, vault->world->content, is_for_player};
    struct records all = {0};
    struct records own = {0};
    snapshot_write(&all, vault->world, account, &vault->scratch);
    write_text(out, "format", "questd.account");
    write_integer(out, "version", ACCOUNT_EXPORT_VERSION);
    write_id(out, "account", account->id);
    write_integer(out, "created", account->created_ms);
    write_login(out, &account->credentials);
    write_standing(out, &account->standing);
    write_array(out, "characters");
    EACH_POINTER (character, &account->characters) {
        snapshot_select(&own, &all, character->actor->id);
        write_character(&exporter, &own);
        own.list.count = 0;
    }
    write_array_end(out);
    snapshot_select(&own, &all, 0);
    write_rows(&exporter, "stash", &own, TABLE_ITEMS, write_item);
    write_rows(&exporter, "variables", &own, TABLE_VARIABLES, write_variable);
    records_free(&own);
    records_free(&all);
    arena_free(&exporter.arena);
}
