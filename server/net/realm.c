#include "net/realm.h"

#include "base/log.h"
#include "game/battle/ending.h"
#include "game/logic/plans.h"
#include "game/scene.h"
#include "game/world/presence.h"

bool realm_open(struct realm *realm, const struct realm_options *options, struct error *error) {
    struct store *store = options->store;
    *realm = (struct realm){0};
    uint64_t first_id = 0;
    if (!store->ops->reserve_ids(store, ID_BLOCK_SIZE, &first_id, error))
        return refuse(error, error->code, "cannot write to the database: %s", error->message);
    const uint64_t seed = hash_scramble(options->seed) ^ hash_scramble(~store->boots);
    realm->world =
        world_create(options->content, seed, (struct id_block){first_id, first_id + ID_BLOCK_SIZE},
                     options->wall_ms);
    world_set_wall(realm->world, store->wall_ms);
    realm->views.world = realm->world;
    realm->vault = vault_open(realm->world, store, options->wake, options->context, error);
    return realm->vault != NULL;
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

bool realm_advance(struct realm *realm, int64_t to_ms) {
    struct world *world = realm->world;
    const bool reached = world_advance(world, to_ms, STEPS_PER_SLICE);
    if (!world->changes.count && !world->events.count && !world->faults.messages.count)
        return reached;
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
    struct viewer *viewer = viewer_open(&realm->views, character->actor->id, outlet);
    realm_settle(realm);
    return viewer;
}

void realm_leave(struct realm *realm, struct character *character, struct viewer *viewer) {
    viewer_close(&realm->views, viewer);
    character_leave(realm->world, character->actor);
    realm_settle(realm);
}

void realm_drop(struct realm *realm, struct character *character, struct viewer *viewer) {
    if (!realm->world->content->game.linger_ms && !character->actor->battle) {
        realm_leave(realm, character, viewer);
        return;
    }
    viewer_close(&realm->views, viewer);
    character->lingers = true;
    character->account->holds++;
    character_linger(realm->world, character->actor, true);
    realm_settle(realm);
}

void realm_call_off_battles(struct realm *realm) {
    battles_call_off(realm->world);
    realm_settle(realm);
}

void realm_end_lingering(struct realm *realm) {
    uint32_t cursor = 0;
    for (const struct character *character = NULL;
         (character = id_map_next(&realm->vault->characters, &cursor));) {
        if (character->lingers && character->actor->present)
            character_leave(realm->world, character->actor);
    }
    realm_settle(realm);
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

bool realm_command(struct realm *realm, struct character *character,
                   const struct command_spec *spec, struct work *work) {
    if (!realm_check_key(realm, character->account, work, false)) return false;
    if (work->is_repeat) return true;
    actor_id unit = 0;
    memcpy(&unit, work->request->arguments + OP_UNIT_OFFSET, sizeof unit);
    const bool done = command_run(
        spec, &(struct command){realm->world, character->actor, work->result, work->error, unit},
        work->request->arguments);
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
