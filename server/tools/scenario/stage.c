#include "tools/scenario/stage.h"

#include "base/text.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

enum { SAVE_WAIT_MS = 30000, WAIT_SLICES_MAX = 5000, EVENTS_KEPT_MAX = 100000 };
/* 2030-01-01, so that a scenario never depends on the day on which it is run. */
#define START_WALL_MS INT64_C(1893456000000)

static bool open_realm(struct stage *stage, int64_t wall_ms, struct error *error) {
    return realm_open(&stage->realm,
                      &(struct realm_options){.content = stage->content,
                                              .store = stage->store,
                                              .seed = stage->seed,
                                              .wall_ms = wall_ms},
                      error);
}

bool stage_open(struct stage *stage, const struct content *content, uint64_t seed,
                struct error *error) {
    *stage =
        (struct stage){.content = content, .seed = seed, .store = store_open_sqlite(NULL, error)};
    return stage->store && open_realm(stage, START_WALL_MS, error);
}

void stage_close(struct stage *stage) {
    realm_close(&stage->realm);
    if (stage->store) stage->store->ops->close(stage->store);
    EACH_POINTER (player, &stage->players) {
        json_decref(player->state);
        json_decref(player->events);
    }
    array_free(&stage->players);
    arena_free(&stage->arena);
}

static void receive(struct outlet *outlet, struct span text, bool is_first_part) {
    (void)is_first_part;
    struct player *player = (struct player *)outlet;
    json_t *frame = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_true(json_object_get(frame, "reset"))) json_object_clear(player->state);
    merge_patch(player->state, json_object_get(frame, "state"));
    if (json_array_size(player->events) < EVENTS_KEPT_MAX)
        json_array_extend(player->events, json_object_get(frame, "events"));
    json_decref(frame);
}

struct player *stage_find_player(const struct stage *stage, const char *name) {
    EACH_POINTER (player, &stage->players) {
        if (text_equal(player->name, name)) return player;
    }
    return NULL;
}

struct player *stage_add_player(struct stage *stage, const char *name,
                                const struct actor_def *class, struct error *error) {
    class = realm_choose_class(stage->content, class, error);
    if (!class) return NULL;
    if (stage_find_player(stage, name) || stage->players.count == STAGE_PLAYERS_MAX) {
        error_set(error, ERROR_BAD_REQUEST, NULL,
                  "a scenario has up to %d players, each with a name of its own",
                  STAGE_PLAYERS_MAX);
        return NULL;
    }
    struct player *player = arena_new(&stage->arena, 1, sizeof *player);
    *player = (struct player){.outlet.send = receive,
                              .name = arena_copy_text(&stage->arena, name),
                              .account = vault_create_account(stage->realm.vault, NULL),
                              .state = json_object(),
                              .events = json_array()};
    player->character =
        account_create_character(stage->realm.vault, player->account, name, name, class);
    player->account_id = player->account->id;
    player->id = player->character->actor->id;
    array_push(&stage->players, player);
    realm_settle(&stage->realm);
    return stage_enter(stage, player, error) ? player : NULL;
}

bool stage_add_spawn(struct stage *stage, struct spawn_def spawn, struct error *error) {
    const struct zone_def *start = stage->content->game.start.zone;
    if (!start) return refuse(error, ERROR_WRONG_STATE, "this game has no zone");
    struct zone *zone = stage->players.count ? stage->players.at[0]->character->actor->zone
                                             : world_zone(stage->realm.world, start);
    if (stage_find_actor(stage, spawn.id, error))
        return refuse(error, ERROR_BAD_REQUEST, "the name '%s' is in use", spawn.id);
    if (!movement_check_inside(zone->def, spawn.pos.at, error)) return false;
    spawn.id = arena_copy_text(&stage->arena, spawn.id);
    world_begin_step(stage->realm.world);
    actor_spawn(stage->realm.world, zone, arena_copy(&stage->arena, &spawn, sizeof spawn));
    realm_settle(&stage->realm);
    return true;
}

static bool answers_to(const struct actor *actor, const char *name) {
    const size_t zone_length = strlen(actor->home->def->is.id);
    const bool has_zone =
        text_starts_with(name, actor->home->def->is.id) && name[zone_length] == '.';
    return text_equal(actor->spawn->id, name) ||
           (has_zone && text_equal(actor->spawn->id, name + zone_length + 1));
}

/* Of several copies of a zone, names mean that of the first player who is in one. */
static const struct zone *instance_in_play(const struct stage *stage, const struct zone_def *def) {
    EACH_POINTER (player, &stage->players) {
        const struct zone *zone = player->character->actor->zone;
        if (zone->def == def && (zone->is_instance || zone->battle)) return zone;
    }
    EACH_POINTER (zone, &stage->realm.world->zones) {
        if (zone->def == def && zone->is_instance && !zone->is_closed) return zone;
    }
    return NULL;
}

struct actor *stage_find_actor(const struct stage *stage, const char *name, struct error *error) {
    const struct player *named = stage_find_player(stage, name);
    if (named) return named->character->actor;
    struct nearest nearest = {.wanted = name};
    struct actor *found = NULL;
    struct actor *summon = NULL;
    uint32_t cursor = 0;
    for (struct actor *actor = NULL; (actor = id_map_next(&stage->realm.world->actors, &cursor));) {
        if (actor->master &&
            (text_equal(actor->def->is.id, name) ||
             (actor->name && text_equal(actor->name, name))) &&
            (!summon || actor->id > summon->id))
            summon = actor;
        if (!actor->master) nearest_offer(&nearest, actor->spawn ? actor->spawn->id : actor->name);
        if (!actor->spawn || !answers_to(actor, name)) continue;
        if (actor->home->def->instanced && actor->home != instance_in_play(stage, actor->home->def))
            continue;
        if (found) {
            error_set(error, ERROR_BAD_REQUEST, NULL,
                      "several zones have a spawn '%s'; write %s.%s", name, actor->home->def->is.id,
                      name);
            return NULL;
        }
        found = actor;
    }
    if (!found) found = summon;
    if (!found)
        error_set(error, ERROR_NOT_FOUND, NULL, "no player or spawn is called '%.80s'%s", name,
                  nearest_hint(&nearest));
    return found;
}

static void on_held(void *context, struct account *account, const struct error *failure) {
    (void)failure; /* it was logged */
    struct player *player = context;
    player->account = account;
    player->character = account ? account_find_character(account, player->id) : NULL;
}

static bool drain(struct stage *stage, struct error *error) {
    return vault_drain(stage->realm.vault, SAVE_WAIT_MS) ||
           refuse(error, ERROR_STORAGE_UNAVAILABLE, "saving failed");
}

static bool load(struct stage *stage, struct player *player, struct error *error) {
    vault_hold(stage->realm.vault, player->account_id, on_held, player);
    return drain(stage, error) &&
           (player->character ||
            refuse(error, ERROR_STORAGE_UNAVAILABLE, "%s could not be loaded", player->name));
}

bool stage_leave(struct stage *stage, struct player *player, struct error *error) {
    if (!player->viewer)
        return refuse(error, ERROR_WRONG_STATE, "%s has left already", player->name);
    realm_leave(&stage->realm, player->character, player->viewer);
    player->viewer = NULL;
    json_object_clear(player->state);
    vault_release(stage->realm.vault, player->account);
    return drain(stage, error) && load(stage, player, error);
}

bool stage_disconnect(struct stage *stage, struct player *player, struct error *error) {
    if (!player->viewer)
        return refuse(error, ERROR_WRONG_STATE, "%s has left already", player->name);
    realm_drop(&stage->realm, player->character, player->viewer);
    player->viewer = NULL;
    json_object_clear(player->state);
    return true;
}

bool stage_enter(struct stage *stage, struct player *player, struct error *error) {
    if (player->viewer)
        return refuse(error, ERROR_WRONG_STATE, "%s is in the world already", player->name);
    player->viewer = realm_enter(&stage->realm, player->character, &player->outlet);
    viewer_flush(&stage->realm.views, player->viewer, (struct span){0});
    return true;
}

bool stage_restart(struct stage *stage, struct error *error) {
    bool was_in[STAGE_PLAYERS_MAX] = {0};
    realm_call_off_battles(&stage->realm);
    for (uint32_t i = 0; i < stage->players.count; i++) {
        was_in[i] = stage->players.at[i]->viewer != NULL;
        if (was_in[i] && !stage_leave(stage, stage->players.at[i], error)) return false;
    }
    realm_end_lingering(&stage->realm);
    const int64_t wall_ms = world_wall_ms(stage->realm.world);
    if (!drain(stage, error)) return false;
    realm_close(&stage->realm);
    stage->store->boots++;
    if (!open_realm(stage, wall_ms, error)) return false;
    for (uint32_t i = 0; i < stage->players.count; i++) {
        if (!load(stage, stage->players.at[i], error) ||
            (was_in[i] && !stage_enter(stage, stage->players.at[i], error)))
            return false;
    }
    return true;
}

bool stage_wait(struct stage *stage, int64_t duration_ms, struct error *error) {
    const int64_t to_ms = stage->realm.world->now_ms + duration_ms;
    for (uint32_t slices = 0; !realm_advance(&stage->realm, to_ms); slices++) {
        if (slices == WAIT_SLICES_MAX)
            return refuse(error, ERROR_LIMIT_REACHED, "over %d timers fall within this wait",
                          WAIT_SLICES_MAX * STEPS_PER_SLICE);
        stage_flush(stage);
        if (!drain(stage, error)) return false;
    }
    return true;
}

void stage_forget_events(const struct stage *stage) {
    EACH_POINTER (player, &stage->players) json_array_clear(player->events);
}

void stage_flush(struct stage *stage) {
    views_tick(&stage->realm.views);
}
