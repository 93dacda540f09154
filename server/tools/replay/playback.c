#include "tools/replay/playback.h"

#include <inttypes.h>

#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "db/steward.h"
#include "game/logic/game_ops.h"
#include "protocol/patch.h"
#include "protocol/queries.h"
#include "save/rewriting.h"

enum entry_kind entry_kind_of(const json_t *entry) {
    const char *name = text_at(entry, "is");
    enum entry_kind kind = 0;
    while (kind < ENTRY_KIND_COUNT && !(name && text_equal(entry_names[kind], name))) kind++;
    return kind;
}

int64_t entry_time_ms(const json_t *entry) {
    return json_integer_value(json_object_get(entry, "t"));
}

uint64_t entry_id(const json_t *entry, const char *key) {
    const char *text = text_at(entry, key);
    char *end = NULL;
    const uint64_t id = text ? strtoull(text, &end, 10) : 0;
    return text && !*end ? id : 0;
}

static struct buffer *begin_line(struct playback *playback) {
    buffer_format(&playback->happened, "{\"t\":%" PRId64, playback->realm.world->now_ms);
    return &playback->happened;
}

static void observe(void *context, const struct world *world) {
    struct playback *playback = context;
    EACH (change, &world->changes) array_push(&playback->touched, change->actor);
    struct buffer text = {0};
    EACH (event, &world->events) {
        text.length = 0;
        event_write(&text, event);
        write_raw(begin_line(playback), NULL, (struct span){text.bytes + 1, text.length - 2});
        buffer_add_text(&playback->happened, "}\n");
    }
    buffer_free(&text);
}

bool playback_start(struct playback *playback, const json_t *entry, struct error *error) {
    const struct realm_origin origin = {entry_id(entry, "seed"), entry_id(entry, "id"),
                                        json_integer_value(json_object_get(entry, "wall")),
                                        entry_id(entry, "node")};
    if (entry_kind_of(entry) != ENTRY_START || !origin.first_id ||
        origin.first_id > (uint64_t)WHOLE_MAX || origin.wall_ms < 0 || origin.wall_ms > WHOLE_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it is not a journal");
    if (json_integer_value(json_object_get(entry, "format")) != JOURNAL_FORMAT)
        return refuse(
            error, ERROR_BAD_REQUEST,
            "it was recorded by another version of questd, whose journals this one cannot read");
    if (!playback->store) playback->store = store_open_sqlite(NULL, error);
    if (!playback->store ||
        !realm_open(&playback->realm,
                    &(struct realm_options){playback->games[0], playback->store, .origin = &origin},
                    error))
        return false;
    playback->realm.observe = observe;
    playback->realm.observer = playback;
    return true;
}

void playback_close(struct playback *playback) {
    realm_close(&playback->realm);
    if (playback->store) playback->store->ops->close(playback->store);
    buffer_free(&playback->happened);
    array_free(&playback->touched);
}

int64_t playback_next_ms(const struct playback *playback, const json_t *entry) {
    const struct timers *timers = &playback->realm.world->timers;
    const int64_t due_ms = timers_next_ms(timers);
    if (!entry || due_ms < entry_time_ms(entry)) return due_ms;
    const bool waits =
        due_ms > entry_time_ms(entry) ||
        (json_object_get(entry, "before") &&
         (!playback->is_faithful || timers->heap.at[0].sequence == entry_id(entry, "before")));
    return waits ? FOREVER : due_ms;
}

/* Nothing is ever committed. */
static void forget_saves(struct vault *vault) {
    EACH_POINTER (character, &vault->due) {
        character->is_due = false;
        array_free(&character->unsaved);
    }
    vault->due.count = vault->idle.count = 0;
    records_free(&vault->pending);
    vault->pending = (struct records){0};
}

bool playback_advance(struct playback *playback, int64_t to_ms, const json_t *entry,
                      struct error *error) {
    struct world *world = playback->realm.world;
    while (playback_next_ms(playback, entry) <= to_ms) {
        if (world_is_short_of_ids(world))
            return refuse(error, ERROR_BAD_REQUEST, "the world has run out of ids");
        realm_advance_steps(&playback->realm, to_ms, 1);
    }
    world->now_ms = whole_max(world->now_ms, to_ms);
    forget_saves(playback->realm.vault);
    return true;
}

/* Rows may hold an id that this world has yet to hand out, under changed content or after damage.
 * It must not be given a second time. */
static void pass_id(struct world *world, uint64_t id) {
    struct id_block *blocks[] = {&world->ids, &world->spare_ids};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        if (id >= blocks[i]->next && id < blocks[i]->end) blocks[i]->next = id + 1;
    }
}

static void pass_ids_of_rows(struct world *world, const struct records *rows) {
    EACH (row, &rows->list) {
        const int64_t *id = row->fields;
        if (row->table == TABLE_CHARACTERS || row->table == TABLE_ITEMS)
            pass_id(world, (uint64_t)id[0]);
    }
}

static void pass_ids_of_units(struct world *world, const struct account *account) {
    EACH_POINTER (character, &account->characters) {
        EACH_POINTER (unit, &character->actor->units) pass_id(world, unit->id);
    }
}

static bool apply_load(struct playback *playback, const json_t *entry, struct error *error) {
    struct vault *vault = playback->realm.vault;
    const uint64_t id = entry_id(entry, "id");
    struct account *account = id_map_get(&vault->accounts, id);
    struct records rows = {0};
    bool ok = journal_read_rows(entry, &rows) && (!account || (!id && !playback->loads));
    EACH (row, &rows.list) {
        const struct character_record *record = row->fields;
        if (row->table == TABLE_CHARACTERS)
            ok &= id && record->account == (int64_t)id &&
                  !actor_find_loaded(vault->world, (actor_id)record->id);
    }
    struct error unloadable; /* as it was when it was recorded; the next entry unloads it */
    if (ok) pass_ids_of_rows(vault->world, &rows);
    ok = ok && !world_is_short_of_ids(vault->world);
    if (ok) {
        if (!account) account = vault_adopt(vault, id);
        vault_read_account(vault, account, &rows, &unloadable);
        pass_ids_of_units(vault->world, account);
    }
    playback->loads++;
    records_free(&rows);
    return ok ||
           refuse(error, ERROR_BAD_REQUEST, "the rows of account %" PRIu64 " are malformed", id);
}

static bool apply_to_account(struct playback *playback, enum entry_kind kind, const json_t *entry,
                             struct error *error) {
    struct realm *realm = &playback->realm;
    const uint64_t id = entry_id(entry, "id");
    struct account *account = id ? id_map_get(&realm->vault->accounts, id) : NULL;
    if (kind == ENTRY_UNLOAD) {
        forget_saves(realm->vault);
        if (account) vault_drop(realm->vault, account);
        return true;
    }
    if (kind == ENTRY_ACCOUNT && id && !account) {
        /* Under changed content fewer ids may have been used, and the characters must keep theirs.
         */
        if (id >= realm->world->ids.next && id < realm->world->ids.end) realm->world->ids.next = id;
        world_new_id(realm->world);
        vault_adopt(realm->vault, id);
        return true;
    }
    const char *name = text_at(entry, "name");
    const char *class = text_at(entry, "class");
    if (kind != ENTRY_CREATE || !account || !name || !class)
        return refuse(error, ERROR_BAD_REQUEST, "it does not fit account %" PRIu64, id);
    const struct actor_def *def = content_find_saved(realm->world->content, KIND_ACTOR, class);
    if (!def) return refuse(error, ERROR_NOT_FOUND, "the game has no class '%.80s'", class);
    if (!realm_choose_class(realm->world->content, def, error)) return false;
    account_create_character(realm->vault, account, name, name, def);
    realm_settle(realm);
    return true;
}

static bool apply_replace(struct playback *playback, const json_t *entry, struct error *error) {
    struct vault *vault = playback->realm.vault;
    const uint64_t id = entry_id(entry, "id");
    struct account *account = id ? id_map_get(&vault->accounts, id) : NULL;
    struct records rows = {0};
    bool ok = account && journal_read_rows(entry, &rows) && rows.list.count &&
              rows.list.count < STEP_IDS_MAX && rows.list.at[0].table == TABLE_CHARACTERS;
    if (ok) {
        const struct character_record *record = rows.list.at[0].fields;
        const struct actor *actor = actor_find_loaded(vault->world, (actor_id)record->id);
        pass_ids_of_rows(vault->world, &rows);
        ok = record->account == (int64_t)id && !world_is_short_of_ids(vault->world) &&
             (!actor || (account_find_character(account, actor->id) && !actor->present)) &&
             character_check_readable(vault->world->content, record, error);
    }
    if (ok) {
        character_replace(vault, account, &rows, "rollback");
        pass_ids_of_units(vault->world, account);
    }
    records_free(&rows);
    return ok || refuse(error, ERROR_BAD_REQUEST, "it does not fit account %" PRIu64, id);
}

static bool apply_rename_or_delete(struct playback *playback, enum entry_kind kind,
                                   const json_t *entry, struct error *error) {
    struct realm *realm = &playback->realm;
    const actor_id id = entry_id(entry, "id");
    const char *name = text_at(entry, "name");
    struct character *character = id_map_get(&realm->vault->characters, id);
    if (!character || (kind == ENTRY_RENAME ? !name : character->actor->present))
        return refuse(error, ERROR_BAD_REQUEST, "it does not fit character %" PRIu64, id);
    if (kind == ENTRY_DELETE) {
        character_delete(realm->vault, character, "character.delete");
        return true;
    }
    character_rename(realm->vault, character, name, name);
    realm_settle(realm);
    return true;
}

static const struct command_spec *find_command(const char *name) {
    uint32_t cursor = 0;
    const struct command_spec *spec = NULL;
    while ((spec = commands_next(&cursor)) && !text_equal(spec->op.name, name)) continue;
    return spec;
}

static void write_outcome(struct playback *playback, const json_t *entry, const char *op, bool ok,
                          const struct work *work) {
    struct buffer *out = begin_line(playback);
    write_text(out, "op", op);
    write_id(out, "actor", entry_id(entry, "id"));
    write_object(out, ok ? "result" : "error");
    if (!ok) error_write_members(out, work->error);
    else if (work->result) buffer_add(out, work->result->bytes, work->result->length);
    buffer_add_text(out, "}}\n");
}

static bool apply_command(struct playback *playback, struct character *character,
                          const json_t *entry, struct error *error) {
    const struct content *content = playback->realm.world->content;
    const char *name = text_at(entry, "op");
    struct request request = {.body = json_object_get(entry, "with")};
    if (!name || !json_is_object(request.body))
        return refuse(error, ERROR_BAD_REQUEST, "it is not a command");
    const struct op_spec *op = request_choose_game_op(&request, content, name);
    const struct command_spec *spec = op ? &game_op_command : find_command(name);
    struct buffer result = {0};
    struct error refusal;
    struct work work = {&request, op || !spec ? op : &spec->op, &result, &refusal};
    const bool ok = (spec || refuse(&refusal, ERROR_UNKNOWN_OP, "unknown op '%.80s'", name)) &&
                    request_read_arguments(&request, work.op, content, &refusal) &&
                    realm_command(&playback->realm, character, spec, &work);
    write_outcome(playback, entry, name, ok, &work);
    buffer_free(&result);
    return true;
}

static bool apply_to_character(struct playback *playback, enum entry_kind kind, const json_t *entry,
                               struct error *error) {
    struct realm *realm = &playback->realm;
    const actor_id id = entry_id(entry, "id");
    struct character *character = id_map_get(&realm->vault->characters, id);
    if (!character || (kind != ENTRY_ENTER && !character->actor->present))
        return refuse(error, ERROR_NOT_FOUND, "character %" PRIu64 " is not in the world", id);
    character->account->holds = UINT16_MAX; /* the journal says when it goes */
    if (kind == ENTRY_COMMAND) return apply_command(playback, character, entry, error);
    if (kind == ENTRY_ENTER) realm_enter(realm, character, NULL);
    else if (kind == ENTRY_DEPART) realm_depart(realm, character, NULL);
    else (kind == ENTRY_LEAVE ? realm_leave : realm_drop)(realm, character, NULL);
    return true;
}

static bool apply_run(struct playback *playback, const json_t *entry) {
    struct realm *realm = &playback->realm;
    const actor_id id = entry_id(entry, "id");
    struct actor *actor = actor_find_loaded(realm->world, id);
    struct error refusal;
    const bool ok = actor ? realm_run(realm, actor, id_map_get(&realm->vault->characters, id),
                                      json_object_get(entry, "actions"), &refusal)
                          : refuse(&refusal, ERROR_NOT_FOUND, "there is no actor %" PRIu64, id);
    write_outcome(playback, entry, "run", ok, &(struct work){.error = &refusal});
    return true;
}

static bool apply_reload(struct playback *playback, const json_t *entry, struct error *error) {
    for (uint32_t i = 0; i < playback->game_count; i++) {
        if (playback->is_faithful && playback->games[i]->hash != entry_id(entry, "id")) continue;
        if (!realm_check_reload(&playback->realm, playback->games[i], error)) return false;
        world_destroy(realm_reload(&playback->realm, playback->games[i], ""));
        return true;
    }
    return refuse(error, ERROR_NOT_FOUND,
                  "the server reloaded its game here; to go on, also name a folder that has the "
                  "game as it was then");
}

static bool apply_place(struct realm *realm, const json_t *entry, struct error *error) {
    const char *id = text_at(entry, "zone");
    const json_t *hosts = json_object_get(entry, "hosts");
    uint64_t epochs[NODES_MAX];
    if (!id || !realm->world->node || json_array_size(hosts) > NODES_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it places no zone");
    const struct placement placement = {content_find_saved(realm->world->content, KIND_ZONE, id),
                                        json_is_true(json_object_get(entry, "here")), epochs,
                                        (uint32_t)json_array_size(hosts)};
    for (uint32_t i = 0; i < placement.host_count; i++)
        epochs[i] = (uint64_t)json_integer_value(json_array_get(hosts, i));
    if (placement.zone) realm_place(realm, &placement);
    return true;
}

static bool apply_variables(struct realm *realm, const json_t *entry, struct error *error) {
    struct records rows = {0};
    const bool ok = journal_read_rows(entry, &rows);
    if (ok) realm_take_variables(realm, &rows);
    records_free(&rows);
    return ok || refuse(error, ERROR_BAD_REQUEST, "its rows are malformed");
}

bool playback_apply(struct playback *playback, const json_t *entry, struct error *error) {
    struct realm *realm = &playback->realm;
    const enum entry_kind kind = entry_kind_of(entry);
    const uint64_t number = entry_id(entry, "id");
    if (world_is_short_of_ids(realm->world) && kind != ENTRY_IDS)
        return refuse(error, ERROR_BAD_REQUEST, "the world has run out of ids");
    switch (kind) {
    case ENTRY_WALL: realm_set_wall(realm, (int64_t)(number % (uint64_t)WHOLE_MAX)); return true;
    case ENTRY_IDS:
        realm->world->spare_ids = (struct id_block){number, number + ID_BLOCK_SIZE};
        return true;
    case ENTRY_LOAD: return apply_load(playback, entry, error);
    case ENTRY_ACCOUNT:
    case ENTRY_UNLOAD:
    case ENTRY_CREATE: return apply_to_account(playback, kind, entry, error);
    case ENTRY_REPLACE: return apply_replace(playback, entry, error);
    case ENTRY_RENAME:
    case ENTRY_DELETE: return apply_rename_or_delete(playback, kind, entry, error);
    case ENTRY_ENTER:
    case ENTRY_LEAVE:
    case ENTRY_DROP:
    case ENTRY_DEPART:
    case ENTRY_COMMAND: return apply_to_character(playback, kind, entry, error);
    case ENTRY_RUN: return apply_run(playback, entry);
    case ENTRY_CALL_OFF: realm_call_off_battles(realm); return true;
    case ENTRY_END_LINGERING: realm_end_lingering(realm); return true;
    case ENTRY_RELOAD: return apply_reload(playback, entry, error);
    case ENTRY_PLACE: return apply_place(&playback->realm, entry, error);
    case ENTRY_VARIABLES: return apply_variables(realm, entry, error);
    case ENTRY_TIDING:
        if (!realm->world->node || !number)
            return refuse(error, ERROR_BAD_REQUEST, "it is from no other node");
        realm_hear_json(realm, number, json_object_get(entry, "with"));
        return true;
    case ENTRY_HASH:
    case ENTRY_END: return true;
    default: return refuse(error, ERROR_BAD_REQUEST, "it is no entry of a journal");
    }
}
