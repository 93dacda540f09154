#include "net/realm.h"

#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "base/version.h"
#include "game/battle/ending.h"
#include "game/logic/hooks.h"
#include "game/logic/plans.h"
#include "game/party/chat.h"
#include "game/scene.h"
#include "game/world/presence.h"
#include "net/social/mail.h"
#include "net/social/wire.h"
#include "protocol/renewal.h"
#include "save/transfer.h"
#include "save/variables.h"

static bool find_origin(const struct realm_options *options, struct realm_origin *origin,
                        struct error *error) {
    struct store *store = options->store;
    *origin = (struct realm_origin){hash_scramble(options->seed) ^ hash_scramble(~store->boots),
                                    .wall_ms = whole_max(options->wall_ms, store->wall_ms),
                                    .node = store->epoch};
    if (options->origin) *origin = *options->origin;
    return options->origin ||
           store->ops->reserve_ids(store, ID_BLOCK_SIZE, &origin->first_id, error) ||
           refuse(error, error->code, "cannot write to the database: %s", error->message);
}

static struct journal start_journal(const struct world *world, const struct realm_origin *origin,
                                    int64_t bytes) {
    struct journal journal = {bytes};
    struct buffer *entry = journal_begin(&journal, world, ENTRY_START);
    if (!entry) return journal;
    write_integer(entry, "format", JOURNAL_FORMAT);
    write_text(entry, "questd", QUESTD_VERSION);
    write_id(entry, "content", world->content->hash);
    write_id(entry, "seed", origin->seed);
    write_id(entry, "id", origin->first_id);
    write_integer(entry, "wall", origin->wall_ms);
    if (origin->node) write_id(entry, "node", origin->node);
    journal_finish(&journal, world);
    return journal;
}

static struct world *create_world(const struct content *content,
                                  const struct realm_origin *origin) {
    const struct id_block ids = {origin->first_id, origin->first_id + ID_BLOCK_SIZE};
    if (!origin->node) return world_create(content, origin->seed, ids, origin->wall_ms);
    struct world *world = world_create_empty(content, origin->seed, ids, origin->wall_ms);
    placement_start(world, origin->node);
    hooks_start_game_schedules(world);
    return world;
}

bool realm_open(struct realm *realm, const struct realm_options *options, struct error *error) {
    struct realm_origin origin;
    *realm = (struct realm){0};
    if (!find_origin(options, &origin, error)) return false;
    realm->world = create_world(options->content, &origin);
    realm->views.world = realm->world;
    realm->vault = vault_open(realm->world, options->store,
                              start_journal(realm->world, &origin, options->journal_bytes),
                              options->wake, options->context, error);
    return realm->vault != NULL;
}

static void note(struct realm *realm, enum entry_kind kind, uint64_t id) {
    journal_note_id(&realm->vault->journal, realm->world, kind, id);
}

void realm_set_wall(struct realm *realm, int64_t wall_ms) {
    if (wall_ms <= world_wall_ms(realm->world)) return;
    note(realm, ENTRY_WALL, (uint64_t)wall_ms);
    world_set_wall(realm->world, wall_ms);
}

uint64_t realm_hash(struct realm *realm) {
    const uint64_t hash = world_hash(realm->world);
    note(realm, ENTRY_HASH, hash);
    return hash;
}

void realm_close(struct realm *realm) {
    views_free(&realm->views);
    if (realm->vault) vault_close(realm->vault);
    world_destroy(realm->world);
    buffer_free(&realm->scratch);
    *realm = (struct realm){0};
}

static void log_faults(const struct world *world) {
    EACH_POINTER (message, &world->faults.messages) log_warning("%s", message);
}

bool realm_advance_steps(struct realm *realm, int64_t to_ms, uint32_t steps) {
    struct world *world = realm->world;
    const bool reached = world_advance(world, to_ms, steps);
    if (!world->changes.count && !world->events.count && !world->bulletins.count &&
        !world->variable_writes.count && !world->tidings.count && !world->faults.messages.count)
        return reached;
    if (realm->observe) realm->observe(realm->observer, world);
    if (realm->mail) mail_collect(realm->mail, world);
    views_collect(&realm->views);
    vault_collect(realm->vault);
    log_faults(world);
    world_clear_reports(world);
    return reached;
}

void realm_settle(struct realm *realm) {
    realm_advance(realm, realm->world->now_ms);
}

struct viewer *realm_enter(struct realm *realm, struct character *character,
                           struct outlet *outlet) {
    note(realm, ENTRY_ENTER, character->actor->id);
    EACH_POINTER (other, &character->account->characters) {
        if (other->lingers && other != character) character_leave(realm->world, other->actor);
    }
    realm_settle(realm);
    if (character->lingers) {
        character->lingers = false;
        character_linger(realm->world, character->actor, false);
        vault_release(realm->vault, character->account);
    }
    if (!character->actor->present) character_enter(realm->world, character->actor);
    struct viewer *viewer =
        outlet ? viewer_open(&realm->views, character->actor->id, outlet) : NULL;
    realm_settle(realm);
    return viewer;
}

void realm_leave(struct realm *realm, struct character *character, struct viewer *viewer) {
    note(realm, ENTRY_LEAVE, character->actor->id);
    if (viewer) viewer_close(&realm->views, viewer);
    character_leave(realm->world, character->actor);
    realm_settle(realm);
}

void realm_drop(struct realm *realm, struct character *character, struct viewer *viewer) {
    if (!realm->world->content->game.linger_ms && !character->actor->battle) {
        realm_leave(realm, character, viewer);
        return;
    }
    note(realm, ENTRY_DROP, character->actor->id);
    if (viewer) viewer_close(&realm->views, viewer);
    character->lingers = true;
    character->account->holds++;
    character_linger(realm->world, character->actor, true);
    realm_settle(realm);
}

void realm_depart(struct realm *realm, struct character *character, struct viewer *viewer) {
    note(realm, ENTRY_DEPART, character->actor->id);
    if (viewer) viewer_close(&realm->views, viewer);
    character_depart(realm->world, character->actor);
    realm_settle(realm);
}

void realm_place(struct realm *realm, const struct placement *placement) {
    struct buffer *entry = journal_begin(&realm->vault->journal, realm->world, ENTRY_PLACE);
    if (entry) {
        write_text(entry, "zone", placement->zone->is.id);
        write_bool(entry, "here", placement->is_here);
        write_array(entry, "hosts");
        for (uint32_t i = 0; i < placement->host_count; i++)
            write_integer(entry, NULL, (int64_t)placement->hosts[i]);
        write_array_end(entry);
        journal_finish(&realm->vault->journal, realm->world);
    }
    placement_set(realm->world, placement);
    realm_settle(realm);
}

void realm_take_variables(struct realm *realm, const struct records *rows) {
    journal_note_rows(&realm->vault->journal, realm->world, ENTRY_VARIABLES, 0, rows);
    variables_read_zone_rows(realm->world, rows, &realm->vault->pending);
}

void realm_hear(struct realm *realm, const struct tiding *tiding) {
    struct buffer *entry = journal_begin(&realm->vault->journal, realm->world, ENTRY_TIDING);
    if (entry) {
        struct tiding noted = *tiding;
        if (noted.text) noted.text = "-"; /* what a player said is left out */
        write_id(entry, "id", tiding->node);
        write_object(entry, "with");
        tiding_write_members(entry, realm->world, &noted);
        write_object_end(entry);
        journal_finish(&realm->vault->journal, realm->world);
    }
    tidings_hear(realm->world, tiding);
    realm_settle(realm);
}

void realm_hear_json(struct realm *realm, uint64_t node, const json_t *tiding) {
    struct tiding read;
    if (tiding_read(realm->world, tiding, &read)) {
        read.node = node;
        realm_hear(realm, &read);
    }
    tiding_release(&read);
}

void realm_call_off_battles(struct realm *realm) {
    note(realm, ENTRY_CALL_OFF, 0);
    battles_call_off(realm->world);
    realm_settle(realm);
}

void realm_end_lingering(struct realm *realm) {
    note(realm, ENTRY_END_LINGERING, 0);
    uint32_t cursor = 0;
    for (const struct character *character = NULL;
         (character = id_map_next(&realm->vault->characters, &cursor));) {
        if (character->lingers && character->actor->present)
            character_leave(realm->world, character->actor);
    }
    realm_settle(realm);
}

bool realm_check_reload(const struct realm *realm, const struct content *content,
                        struct error *error) {
    return !realm->vault->characters.count ||
           (content->game.start.class && content->game.start.zone) ||
           refuse(error, ERROR_WRONG_STATE,
                  "the new game has no playable class, or no zone, and players are online");
}

static void settle_fully(struct realm *realm) {
    while (!realm_advance(realm, realm->world->now_ms) && !world_is_short_of_ids(realm->world))
        continue;
}

struct world *realm_reload(struct realm *realm, const struct content *content,
                           const char *catalog_hash) {
    struct world *old = realm->world;
    note(realm, ENTRY_RELOAD, content->hash);
    transfer_prepare(old);
    settle_fully(realm);
    views_tick(&realm->views);
    transfer_run(realm->vault, content);
    struct world *world = realm->world = realm->views.world = realm->vault->world;
    if (realm->observe) realm->observe(realm->observer, world);
    if (realm->mail) mail_collect(realm->mail, world);
    vault_collect(realm->vault);
    views_renew(&realm->views, old, &(struct event){.kind = EVENT_RELOADED, .name = catalog_hash});
    log_faults(world);
    world_clear_reports(world);
    return old;
}

bool realm_check_key(struct realm *realm, struct account *account, struct work *work,
                     bool from_operator) {
    if (!work->request->key) return true;
    realm->scratch.length = 0;
    request_write_canonical(&realm->scratch, work->request, work->op);
    work->key = request_key_make(work->request->key, from_operator, buffer_span(&realm->scratch));
    const char *first = NULL;
    if (!request_keys_check(&account->keys, &work->key, world_wall_ms(realm->world), &first,
                            work->error))
        return false;
    work->is_repeat = first != NULL;
    if (first) buffer_add_text(work->result, first);
    return true;
}

void realm_remember_key(struct realm *realm, struct account *account, const struct work *work) {
    if (work->request->key)
        account_remember(realm->vault, account, &work->key, buffer_text(work->result));
}

/* What a player said is left out. So is a message that was refused, which changed nothing. */
static struct buffer *begin_command_entry(struct realm *realm, const struct character *character,
                                          const struct command_spec *spec,
                                          const struct work *work) {
    struct buffer *entry =
        spec->is_query ? NULL : journal_begin(&realm->vault->journal, realm->world, ENTRY_COMMAND);
    if (!entry) return NULL;
    write_id(entry, "id", character->actor->id);
    write_text(entry, "op", work->op->name);
    write_object(entry, "with");
    EACH_FIELD (field, work->op->arguments) {
        const json_t *value = json_object_get(work->request->body, field->name);
        if (value && spec == &chat_command && text_equal(field->name, "text"))
            write_text(entry, field->name, "-");
        else if (value) write_canonical(entry, field->name, value);
    }
    write_object_end(entry);
    return entry;
}

bool realm_command(struct realm *realm, struct character *character,
                   const struct command_spec *spec, struct work *work) {
    if (!realm_check_key(realm, character->account, work, false)) return false;
    if (work->is_repeat) return true;
    actor_id unit = 0;
    memcpy(&unit, work->request->arguments + OP_UNIT_OFFSET, sizeof unit);
    const struct buffer *entry = begin_command_entry(realm, character, spec, work);
    const bool done = command_run(
        spec, &(struct command){realm->world, character->actor, work->result, work->error, unit},
        work->request->arguments);
    if (entry && !done && spec == &chat_command) journal_cancel(&realm->vault->journal);
    else if (entry) journal_finish(&realm->vault->journal, realm->world);
    realm_settle(realm);
    if (!done) return false;
    if (work->result->length > RESULT_BYTES_MAX)
        return refuse(work->error, ERROR_LIMIT_REACHED, "the answer would be over %d bytes long",
                      RESULT_BYTES_MAX);
    if (work->request->key)
        vault_save(realm->vault, character); /* whatever it changed is committed with its key */
    realm_remember_key(realm, character->account, work);
    return true;
}

bool realm_run(struct realm *realm, struct actor *actor, struct character *character,
               const json_t *actions, struct error *error) {
    struct snippet *snippet = snippet_of_actions(realm->world->content, actions, error);
    struct buffer *entry =
        snippet ? journal_begin(&realm->vault->journal, realm->world, ENTRY_RUN) : NULL;
    if (entry) {
        write_id(entry, "id", actor->id);
        write_canonical(entry, "actions", actions);
        journal_finish(&realm->vault->journal, realm->world);
    }
    const bool done = snippet && actions_run_snippet(realm->world, actor, snippet, error);
    snippet_release(snippet);
    realm_settle(realm);
    if (done && character) vault_save(realm->vault, character);
    return done;
}

bool realm_eval(struct world *world, struct actor *actor, const json_t *formula,
                struct random *random, double *value, struct error *error) {
    struct snippet *snippet =
        snippet_of_formula(world->content, formula, actor ? SCOPE_ACTION : USES_RANDOM, error);
    if (!snippet) return false;
    struct scene scene = scene_of(world, actor);
    scene.random = random;
    *value = formula_value(snippet->formula, &scene);
    snippet_release(snippet);
    log_faults(world);
    world_clear_reports(world);
    return true;
}

const struct actor_def *realm_choose_class(const struct content *content,
                                           const struct actor_def *asked, struct error *error) {
    const struct actor_def *class = asked ? asked : content->game.start.class;
    if (!class || !content->game.start.zone)
        error_set(error, ERROR_WRONG_STATE, NULL, "this game has no playable class, or no zone");
    else if (!class->playable)
        error_set(error, ERROR_FORBIDDEN, DETAILS(TEXT_DETAIL("class", class->is.id)),
                  "%s is not a playable class", class->is.id);
    else return class;
    return NULL;
}
