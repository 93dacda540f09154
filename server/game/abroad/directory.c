#include "game/abroad/directory.h"

#include "base/hash.h"
#include "base/text.h"
#include "game/party/party.h"
#include "game/world/placement.h"

static uint64_t key_of(const char *name) {
    return hash_bytes(HASH_START, name, strlen(name));
}

struct foreigner *foreigner_find_named(const struct world *world, const char *name) {
    struct foreigner *found = id_map_get(&world->abroad.names, key_of(name));
    return found && text_equal(found->profile.name, name) ? found : NULL;
}

static void free_held(const struct tiding *tiding) {
    free((char *)tiding->name);
    free((char *)tiding->text);
}

void foreigner_hold(struct foreigner *foreigner, struct tiding tiding) {
    if (foreigner->held.count == TIDINGS_HELD_MAX) {
        free_held(&foreigner->held.at[0]);
        array_remove(&foreigner->held, 0);
    }
    if (tiding.name) tiding.name = memory_copy_text(tiding.name);
    if (tiding.text) tiding.text = memory_copy_text(tiding.text);
    array_push(&foreigner->held, tiding);
}

static void foreigner_free(struct foreigner *foreigner) {
    EACH (tiding, &foreigner->held) free_held(tiding);
    array_free(&foreigner->held);
    free((char *)foreigner->profile.name);
    free((char *)foreigner->profile.zone);
    free(foreigner);
}

static void await(struct world *world, const struct foreigner *foreigner) {
    if (foreigner->profile.is_in_transit)
        alarm_set(world, NULL, &(struct alarm){0}, foreigner->due_ms, ALARM_OVERDUE,
                  foreigner->profile.id);
}

/* It is in no party's list yet. */
static struct foreigner *list(struct world *world, uint64_t node, const struct profile *profile,
                              int64_t due_ms) {
    struct foreigner *foreigner =
        memory_copy(&(struct foreigner){*profile, node, due_ms}, sizeof *foreigner);
    foreigner->profile.name = memory_copy_text(profile->name);
    foreigner->profile.zone = memory_copy_text(profile->zone);
    id_map_put(&world->abroad.foreigners, profile->id, foreigner);
    id_map_put(&world->abroad.names, key_of(profile->name), foreigner);
    await(world, foreigner);
    return foreigner;
}

static void unlist(struct world *world, const struct foreigner *foreigner) {
    const uint64_t key = key_of(foreigner->profile.name);
    id_map_remove(&world->abroad.foreigners, foreigner->profile.id);
    if (id_map_get(&world->abroad.names, key) == foreigner)
        id_map_remove(&world->abroad.names, key);
}

/* For one that is unlisted: what waited for it goes wherever the character is now. */
static void retire(struct world *world, struct foreigner *foreigner) {
    party_remove_foreigner(world, foreigner);
    EACH (tiding, &foreigner->held) tidings_deliver(world, *tiding);
    foreigner_free(foreigner);
}

/* The new entry joins its party before the old one leaves, so that a party of two goes on. */
static void replace(struct world *world, uint64_t node, const struct profile *profile) {
    struct foreigner *earlier = foreigner_find(world, profile->id);
    if (earlier) unlist(world, earlier);
    if (world->abroad.foreigners.count < FOREIGNERS_MAX)
        party_add_foreigner(world, list(world, node, profile, world->now_ms + TRANSIT_MS_MAX));
    if (earlier) retire(world, earlier);
}

void directory_put(struct world *world, uint64_t node, const struct profile *profile) {
    if (!actor_find(world, profile->id)) replace(world, node, profile);
}

void directory_remove(struct world *world, uint64_t node, actor_id id) {
    struct foreigner *foreigner = foreigner_find(world, id);
    if (!foreigner || foreigner->node != node) return;
    unlist(world, foreigner);
    retire(world, foreigner);
}

void directory_on_overdue(struct world *world, uint64_t key) {
    const struct foreigner *foreigner = foreigner_find(world, key);
    if (foreigner && foreigner->profile.is_in_transit && foreigner->due_ms <= world->now_ms)
        directory_remove(world, foreigner->node, key);
}

static struct profile profile_of(const struct actor *character) {
    return (struct profile){character->id,          character->name, character->zone->def->is.id,
                            actor_level(character), character->host, character->seat,
                            character->is_departing};
}

void directory_announce(struct world *world, const struct actor *character) {
    if (world->abroad.peers.count)
        tidings_send(world, (struct tiding){TIDING_PROFILE, .profile = profile_of(character)});
}

void directory_announce_changes(struct world *world) {
    EACH (change, &world->changes) {
        if (change->kind != CHANGE_IDENTITY && change->kind != CHANGE_ZONE &&
            change->kind != CHANGE_LEVEL)
            continue;
        const struct actor *actor = actor_find(world, change->actor);
        if (actor && actor_is_character(actor) &&
            (change->kind == CHANGE_IDENTITY || (actor->party && actor->party->elsewhere.count)))
            directory_announce(world, actor);
    }
}

void directory_note_entering(struct world *world, struct actor *character) {
    if (!character->is_in_transit || !world->node) {
        character->seat = (struct seat){0};
        array_free(&character->invitations);
    }
    party_resume(world, character);
}

void directory_note_entered(struct world *world, struct actor *character) {
    struct foreigner *earlier = foreigner_find(world, character->id);
    const bool was_expected = earlier && earlier->profile.is_in_transit;
    if (character->party) party_note_arrival(world, character);
    directory_announce(world, character);
    if (earlier) {
        unlist(world, earlier);
        retire(world, earlier);
    }
    if (character->party && !was_expected) party_await_news(world, character->party);
}

void directory_note_leaving(struct world *world, struct actor *character) {
    if (!character->is_departing) {
        party_leave(world, character);
        array_free(&character->invitations);
        tidings_send(world, (struct tiding){TIDING_GONE, .from = character->id});
        return;
    }
    const struct profile profile = profile_of(character);
    replace(world, world->node, &profile);
    party_note_departure(world, character);
    directory_announce(world, character);
}

bool directory_is_eldest(const struct world *world) {
    EACH (peer, &world->abroad.peers) {
        if (*peer < world->node) return false;
    }
    return !world->node || world->abroad.knows_peers;
}

static int compare_ids(const void *left, const void *right) {
    const actor_id a = *(const actor_id *)left;
    const actor_id b = *(const actor_id *)right;
    return a < b ? -1 : a > b;
}

typedef ARRAY(actor_id) id_list;

/* In order, since the table has none. A `node` of 0 is any. The caller frees it. */
static id_list list_ids(const struct world *world, uint64_t node) {
    id_list ids = {0};
    uint32_t cursor = 0;
    for (const struct foreigner *each = NULL;
         (each = id_map_next(&world->abroad.foreigners, &cursor));) {
        if (!node || each->node == node) array_push(&ids, each->profile.id);
    }
    array_sort(&ids, compare_ids);
    return ids;
}

bool directory_add_node(struct world *world, uint64_t node) {
    bool is_known = node == world->node;
    world->abroad.knows_peers |= is_known;
    EACH (peer, &world->abroad.peers) is_known |= *peer == node;
    if (is_known) return false;
    array_push(&world->abroad.peers, node);
    EACH_POINTER (zone, &world->zones) {
        EACH_POINTER (player, &zone->players)
            tidings_send(world,
                         (struct tiding){TIDING_PROFILE, node, .profile = profile_of(player)});
    }
    id_list departed = list_ids(world, world->node);
    EACH (id, &departed) {
        const struct profile profile = foreigner_find(world, *id)->profile;
        tidings_send(world, (struct tiding){TIDING_PROFILE, node, .profile = profile});
    }
    array_free(&departed);
    return true;
}

void directory_remove_node(struct world *world, uint64_t node) {
    array_remove_value(&world->abroad.peers, node);
    id_list ids = list_ids(world, node);
    EACH (id, &ids) {
        const struct foreigner *foreigner = foreigner_find(world, *id);
        if (foreigner && !foreigner->profile.is_in_transit) directory_remove(world, node, *id);
    }
    array_free(&ids);
}

void directory_copy(const struct world *from, struct world *to) {
    EACH (peer, &from->abroad.peers) array_push(&to->abroad.peers, *peer);
    to->abroad.knows_peers = from->abroad.knows_peers;
    id_list ids = list_ids(from, 0);
    EACH (id, &ids) {
        const struct foreigner *old = foreigner_find(from, *id);
        struct foreigner *foreigner = list(to, old->node, &old->profile, old->due_ms);
        EACH (tiding, &old->held) foreigner_hold(foreigner, *tiding);
    }
    array_free(&ids);
}

void directory_free(struct world *world) {
    uint32_t cursor = 0;
    for (struct foreigner *each = NULL; (each = id_map_next(&world->abroad.foreigners, &cursor));)
        foreigner_free(each);
    id_map_free(&world->abroad.foreigners);
    id_map_free(&world->abroad.names);
    array_free(&world->abroad.peers);
    array_free(&world->abroad.echoed_ms);
}
