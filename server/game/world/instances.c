#include "game/world/instances.h"

#include "base/text.h"
#include "game/abroad/directory.h"
#include "game/alarms.h"
#include "game/battle/memento.h"
#include "game/monsters/encounters.h"
#include "game/party/party.h"
#include "game/space/summons.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/placement.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

static struct guest *find_guest(const struct zone *zone, actor_id character) {
    EACH (guest, &zone->admitted) {
        if (guest->id == character) return guest;
    }
    return NULL;
}

static void remove_guest(struct zone *zone, const struct guest *guest) {
    array_remove(&zone->admitted, guest - zone->admitted.at);
}

static struct zone *find_admitting(const struct world *world, actor_id character,
                                   const struct zone_def *def) {
    for (uint32_t i = world->content->zones.count; i < world->zones.count; i++) {
        if (world->zones.at[i]->def == def && find_guest(world->zones.at[i], character))
            return world->zones.at[i];
    }
    return NULL;
}

static struct zone *find_occupied(const struct party *party, const struct zone_def *def) {
    EACH_POINTER (member, &party->members) {
        if (member->zone->def == def && member->zone->is_instance) return member->zone;
    }
    return NULL;
}

static struct zone *find_instance(const struct world *world, const struct actor *actor,
                                  const struct zone_def *def) {
    if (!actor->party) return find_admitting(world, actor->id, def);
    struct zone *found = find_occupied(actor->party, def);
    if (!found) found = find_admitting(world, actor->party->leader, def);
    for (struct party_cursor member = {0}; !found && party_next(actor->party, &member);)
        found = find_admitting(world, member.id, def);
    return found;
}

/* A closed one is used again once its last projectile and drop are gone. */
static struct zone *open_instance(struct world *world, const struct zone_def *def) {
    struct zone *zone = NULL;
    for (uint32_t i = world->content->zones.count; !zone && i < world->zones.count; i++) {
        struct zone *each = world->zones.at[i];
        if (each->def == def && each->is_closed && !each->things && !each->actors.count)
            zone = each;
    }
    if (!zone &&
        world->zones.count - world->content->zones.count - world->battle_fields >= INSTANCES_MAX)
        return NULL;
    if (!zone) zone = zone_open(world, def);
    zone->is_instance = true;
    zone->is_closed = false;
    EACH (spawn, &def->spawns) actor_spawn(world, zone, spawn);
    return zone;
}

static struct zone *admit(struct world *world, struct actor *actor, const struct zone_def *def,
                          struct error *error) {
    struct zone *zone = find_instance(world, actor, def);
    if (!zone) zone = open_instance(world, def);
    if (!zone) {
        world_report_limit(world, LIMIT_INSTANCES, def->is.id);
        error_set(error, ERROR_LIMIT_REACHED, NULL, "there are too many copies of %s just now",
                  def->is.id);
        return NULL;
    }
    struct zone *earlier = find_admitting(world, actor->id, def);
    if (earlier) remove_guest(earlier, find_guest(earlier, actor->id));
    array_push(&zone->admitted, (struct guest){actor->id, actor->partings});
    actor->host = world->node;
    return zone;
}

/* The node on which a member is in that zone, or for which it is bound; 0 if none is. */
static uint64_t find_host_of_party(const struct world *world, const struct party *party,
                                   const struct zone_def *def) {
    if (find_occupied(party, def)) return world->node;
    EACH_POINTER (member, &party->elsewhere) {
        if (!text_equal(member->profile.zone, def->is.id)) continue;
        EACH (host, &world_zone(world, def)->hosts) {
            if (*host == member->profile.host) return *host;
        }
    }
    return 0;
}

static uint64_t choose_host(const struct world *world, const struct actor *actor,
                            const struct zone_def *def) {
    const uint64_t host = actor->party ? find_host_of_party(world, actor->party, def) : 0;
    if (host) return host;
    if (!world->node || find_instance(world, actor, def)) return world->node;
    return placement_choose_host(world, def, actor->party ? actor->party->leader : actor->id);
}

bool instances_travel(struct world *world, struct actor *actor, const struct zone_def *def,
                      struct point to, struct error *error) {
    if (def != actor->zone->def && actor->battle)
        return refuse(error, ERROR_WRONG_STATE, "nobody leaves the zone of a battle");
    if (def != actor->zone->def && actor->leader)
        return refuse(error, ERROR_FORBIDDEN, "a unit stays in its leader's zone");
    struct zone *zone = actor->zone->def == def ? actor->zone : world_zone(world, def);
    if (def->instanced && actor->zone->def != def && actor->present) {
        if (!actor_is_character(actor))
            return refuse(error, ERROR_FORBIDDEN, "only a player can enter %s", def->is.id);
        actor->host = choose_host(world, actor, def);
        if (actor->host == world->node) zone = admit(world, actor, def, error);
    }
    if (zone && zone != actor->zone && zone->is_elsewhere && !actor_is_character(actor))
        return refuse(error, ERROR_FORBIDDEN, "only a player can go to another node's zone");
    if (zone) movement_teleport(world, actor, zone, to);
    return zone != NULL;
}

static struct destination way_back(const struct content *content, const struct zone_def *from,
                                   bool may_stay) {
    const bool is_usable = from->return_to.zone && (may_stay || !from->return_to.zone->instanced);
    return is_usable ? from->return_to
                     : (struct destination){content->game.start.zone, content->game.start.pos};
}

void instances_send_back(struct world *world, struct actor *actor) {
    const struct destination back = way_back(world->content, actor->zone->def, true);
    struct error never;
    instances_travel(world, actor, back.zone, back.pos.at, &never);
}

void instances_return(struct world *world, struct actor *actor, const struct zone_def *def,
                      struct point to) {
    struct zone *zone =
        def->instanced ? find_admitting(world, actor->id, def) : world_zone(world, def);
    const struct destination back = way_back(world->content, def, false);
    movement_teleport(world, actor, zone ? zone : world_zone(world, back.zone),
                      zone ? to : back.pos.at);
}

void instances_evacuate(struct world *world, const struct zone_def *def) {
    const struct destination back = way_back(world->content, def, false);
    for (uint32_t i = world->content->zones.count; i < world->zones.count; i++) {
        const struct zone *zone = world->zones.at[i];
        if (zone->def != def || !zone->is_instance || zone->battle) continue;
        for (uint32_t left = zone->players.count; left && zone->players.count; left--) {
            world_begin_step(world);
            movement_teleport(world, zone->players.at[0], world_zone(world, back.zone),
                              back.pos.at);
        }
    }
}

/* From the copies that admitted it before its latest parting. */
static void part(struct world *world, const struct actor *actor) {
    for (uint32_t i = world->content->zones.count; i < world->zones.count; i++) {
        const struct guest *guest = find_guest(world->zones.at[i], actor->id);
        if (guest && guest->partings != actor->partings) remove_guest(world->zones.at[i], guest);
    }
}

void instances_forget(struct world *world, struct actor *actor) {
    struct guest *stays = find_guest(actor->zone, actor->id);
    actor->partings++;
    if (stays) stays->partings = actor->partings;
    part(world, actor);
}

void instances_readmit(struct world *world, struct actor *actor) {
    const struct zone_def *def = actor->zone->def;
    struct error full; /* then it is sent back */
    if (world->node && actor->partings) part(world, actor);
    if (def->instanced)
        actor->zone = actor->is_in_transit ? admit(world, actor, def, &full)
                                           : find_admitting(world, actor->id, def);
    if (!actor->zone) {
        const struct destination back = way_back(world->content, def, false);
        actor->zone = world_zone(world, back.zone);
        actor->pos = back.pos.at;
        actor->z = 0;
    }
    actor->pos = movement_nearest_free(actor->zone, actor->pos, actor->def->radius);
}

void instances_note_players(struct world *world, struct zone *zone) {
    if (!zone->is_instance) return;
    if (zone->players.count) alarm_clear(world, &zone->closing);
    else
        alarm_set(world, NULL, &zone->closing, world->now_ms + zone->def->empty_ms, ALARM_INSTANCE,
                  zone->index);
}

static bool awaits_fighter(const struct world *world, const struct zone *zone) {
    EACH (guest, &zone->admitted) {
        const struct actor *player = actor_find(world, guest->id);
        if (player && player->before_battle && player->before_battle->zone == zone->def)
            return true;
    }
    return false;
}

void instances_on_empty(struct world *world, uint64_t key) {
    enum { BATTLE_LOOK_MS = 60000 };
    struct zone *zone = world->zones.at[key];
    if (awaits_fighter(world, zone)) {
        alarm_set(world, NULL, &zone->closing, world->now_ms + BATTLE_LOOK_MS, ALARM_INSTANCE, key);
        return;
    }
    alarm_clear(world, &zone->closing);
    zone->is_closed = true;
    array_free(&zone->admitted);
    encounters_clear(world, zone);
    while (zone->actors.count) {
        struct actor *actor = zone->actors.at[zone->actors.count - 1];
        if (actor->master) summons_on_dismissal(world, actor, 0);
        else actor_destroy(world, actor);
    }
    doors_reset(zone);
    free(zone->variables);
    zone->variables = NULL;
}
