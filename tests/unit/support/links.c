#include "tests/unit/support/links.h"

#include "game/alarms.h"
#include "game/battle/battle.h"
#include "game/battle/clock.h"
#include "game/economy/trade.h"
#include "game/monsters/rousing.h"
#include "game/party/party.h"
#include "game/roster/roster.h"
#include "game/space/projectiles.h"
#include "game/space/volumes.h"
#include "game/world/movement.h"
#include "game/world/zones.h"

#define HOLDS(array, wanted) \
    __extension__({ \
        bool is_held = false; \
        for (uint32_t k = 0; k < (array)->count; k++) is_held |= (array)->at[k] == (wanted); \
        is_held; \
    })

static void check_zone(const struct play *play, const struct zone *zone) {
    struct world *world = play_world(play);
    const char *id = zone->def->is.id;
    uint32_t moving = 0;
    uint32_t hidden = 0;
    uint32_t players = 0;
    uint32_t rousable = 0;
    EACH_POINTER (actor, &zone->actors) {
        const struct point here = actor_position(world, actor);
        require_of(play, actor,
                   actor->present && actor->zone == zone && zone_contains(zone->def, here),
                   "it is listed in %s, but is not there", id);
        zone_search(world, zone, here, here, 0);
        require_of(play, actor, HOLDS(&world->nearby, &actor->spot),
                   "the index of %s does not find it where it is", id);
        moving += actor->motion.arrival.set;
        hidden += actor->is_hidden;
        players += actor_is_character(actor);
        rousable += rousing_counts(actor);
        require_of(play, actor,
                   !zone->def->terrain || !terrain_is_solid(zone->def->terrain, &zone->doors, here),
                   "it is in a wall of %s, at [%.17g, %.17g]", id, here.x, here.y);
        require_of(play, actor,
                   (zone->is_instance || zone->battle) == zone->def->instanced && !zone->is_closed,
                   "it is in no open copy of %s", id);
    }
    play_require(play,
                 hidden == zone->hidden && players == zone->players.count &&
                     rousable == zone->rousable,
                 "%s miscounts who hides, plays or sleeps", id);
    play_require(play, moving == zone->moving, "%s miscounts who moves", id);
    zone_search(world, zone, (struct point){0}, zone->def->size.at, 0);
    play_require(play, world->nearby.count == zone->actors.count,
                 "the index of %s has %u actors, not %u", id, world->nearby.count,
                 zone->actors.count);
}

static void check_timers(const struct play *play) {
    const struct world *world = play_world(play);
    EACH (entry, &world->timers.heap) {
        const struct timer_task task = world->timers.slots.at[entry->slot].task;
        play_require(play, !task.owner || actor_find(world, task.owner),
                     "a timer of kind %u is for somebody who is not there", task.kind);
        play_require(play, entry->at_ms > world->now_ms, "a timer of kind %u is overdue",
                     task.kind);
    }
}

static void check_volume(const struct play *play, const struct volume *volume) {
    const struct world *world = play_world(play);
    const struct actor *owner = thing_owner(world, &volume->thing);
    const char *id = volume->def->is.id;
    play_require(play, owner && HOLDS(&owner->volumes, volume->thing.id), "a %s has no owner", id);
    const int64_t now_ms = volume->goes_by_turns ? owner->paused_ms - TURN_MS : world->now_ms;
    play_require(play, !volume->is_over && volume->ends_ms > now_ms, "a %s outlived its end", id);
    require_of(play, owner, !volume->is_aura || !owner->dead, "its aura %s outlived it", id);
    play_require(play, HOLDS(&volume->thing.zone->volumes, volume), "a %s is not in its zone", id);
}

static void check_things(const struct play *play) {
    const struct world *world = play_world(play);
    uint32_t listed = 0;
    EACH_POINTER (zone, &world->zones) listed += zone->things;
    play_require(play, listed == world->things.count, "the zones miscount their %u things",
                 (uint32_t)world->things.count);
    uint32_t cursor = 0;
    for (const struct thing *thing = NULL; (thing = id_map_next(&world->things, &cursor));) {
        if (thing->kind == THING_VOLUME) check_volume(play, (const struct volume *)thing);
        else if (thing->kind == THING_PROJECTILE)
            play_require(play,
                         ((const struct projectile *)thing)->ends_ms + 1 >= (double)world->now_ms,
                         "a projectile outlived its end");
    }
}

static void check_summons(const struct play *play, const struct actor *actor) {
    const struct world *world = play_world(play);
    EACH (id, &actor->summons) {
        const struct actor *summon = actor_find(world, *id);
        require_of(play, actor, summon && summon->master == actor->id,
                   "its summon %" PRIu64 " is gone", *id);
    }
    if (actor->leader) return;
    const struct actor *master = actor_find(world, actor->master);
    require_of(play, actor, !actor->master || (master && HOLDS(&master->summons, actor->id)),
               "its master %" PRIu64 " does not have it", actor->master);
}

static void check_party(const struct play *play, const struct actor *actor) {
    const struct party *party = actor->party;
    if (!party) return;
    require_of(play, actor,
               actor->present && HOLDS(&party->members, actor) &&
                   HOLDS(&party->members, actor_find(play_world(play), party->leader)) &&
                   party->members.count >= 2 &&
                   party->members.count <= play->stage->content->game.party.max,
               "its party of %u is not a proper one", party->members.count);
}

static void check_dealings(const struct play *play, const struct actor *actor) {
    EACH (threat, &actor->threats) {
        const struct actor *prey = actor_find(play_world(play), threat->of);
        require_of(play, actor,
                   prey && prey->zone == actor->zone && HOLDS(&prey->hunters, actor->id),
                   "it hunts %" PRIu64 ", who is gone", threat->of);
    }
    if (!actor->trade) return;
    const struct actor *other = trade_side_of(actor, false)->actor;
    require_of(play, actor,
               other->trade == actor->trade && other->present && other->zone == actor->zone &&
                   !other->dead,
               "it trades with %s, who cannot", actor_name(other));
}

static bool is_still_lent(const struct world *world, const struct actor *actor, uint64_t lender) {
    const struct volume *volume = id_map_get(&world->things, lender);
    if (volume) return HOLDS(&volume->inside, actor->id);
    const struct party *party = actor_keeper(actor)->party;
    return lender == world->everyone.id || (actor->battle && lender == actor->battle->group.id) ||
           (party && lender == party->group.id) ||
           (actor->faction && lender == world->factions[actor->faction->is.index].id);
}

static void check_borrowed(const struct play *play, const struct actor *actor) {
    EACH (effect, &actor->effects)
        require_of(play, actor,
                   !effect->lender ||
                       (actor->present && is_still_lent(play_world(play), actor, effect->lender)),
                   "it keeps %s, which nothing lends it", effect->def->is.id);
    require_of(play, actor, actor->present || !(actor->fibers.count + actor->states.count),
               "it has %u waiting lists and %u states while away", actor->fibers.count,
               actor->states.count);
}

static void check_roster(const struct play *play, const struct actor *actor) {
    const struct roster_def *rules = &play->stage->content->game.roster;
    require_of(play, actor,
               actor->units.count <= rules->max && roster_count_active(actor) <= rules->active,
               "it has too many units: %u", actor->units.count);
    const struct actor *leader = actor->leader;
    if (!leader) return;
    const bool should_be_present = leader->present && actor->is_active;
    /* One that is recruited in mid-battle waits for its end. */
    const bool is_in_place = actor->present ? should_be_present && actor->battle == leader->battle
                                            : !should_be_present || leader->battle;
    require_of(play, actor, HOLDS(&leader->units, actor) && is_in_place,
               "it has strayed from its leader %s", actor_name(leader));
}

static void check_fighter(const struct play *play, const struct actor *actor) {
    const struct battle *battle = actor->battle;
    require_of(play, actor, battle == (actor->present ? actor->zone->battle : NULL),
               "its battle is not that of %s", actor->zone->def->is.id);
    const bool is_listed = !battle            ? !actor->combatant
                           : actor->combatant ? HOLDS(&battle->combatants, actor->combatant)
                                              : battle_player(battle, actor->id) != NULL;
    require_of(play, actor, is_listed, "%s", "its battle does not list it");
    require_of(play, actor, (actor->before_battle != NULL) == (battle && actor_is_played(actor)),
               "%s", "it has a memento and no battle, or the reverse");
}

static enum alarm_kind kind_of(struct timer_task task) {
    return (uint8_t)task.kind; /* the rest is its generation */
}

/* Each battle has one timer, and nothing that counts turns has any. */
static void check_battle_timers(const struct play *play) {
    const struct world *world = play_world(play);
    uint32_t timers = 0;
    EACH (entry, &world->timers.heap) {
        const struct timer_task task = world->timers.slots.at[entry->slot].task;
        const enum alarm_kind kind = kind_of(task);
        const bool counts_turns = kind == ALARM_REGENERATION || kind == ALARM_EFFECT ||
                                  kind == ALARM_COOLDOWN || kind == ALARM_SHARED_COOLDOWN ||
                                  kind == ALARM_HOOK || kind == ALARM_RESPAWN;
        play_require(play, !counts_turns || !actor_find(world, task.owner)->battle,
                     "a fighter has a timer of kind %u in real time", kind);
        if (kind != ALARM_BATTLE) continue;
        const struct battle *battle = world->zones.at[task.key]->battle;
        play_require(play, battle && battle->alarm.at_ms == entry->at_ms, "%s",
                     "a battle's timer is stale");
        timers++;
    }
    play_require(play, timers == world->battles, "%u battles have %u timers",
                 (uint32_t)world->battles, timers);
}

static void check_battle(const struct play *play, const struct battle *battle) {
    play_require(play, battle->alarm.set && !battle->is_over, "%s has stalled", battle->def->is.id);
    EACH_POINTER (combatant, &battle->combatants)
        require_of(play, combatant->actor,
                   combatant->actor->battle == battle && combatant->actor->combatant == combatant,
                   "%s lists it wrongly", battle->def->is.id);
    EACH (player, &battle->players)
        require_of(play, player->actor, player->actor->battle == battle, "%s lists it wrongly",
                   battle->def->is.id);
}

void play_require_sound_links(const struct play *play) {
    const struct world *world = play_world(play);
    play_require(play, !world->firings.count && !world->depth && !world->chain,
                 "a step was left unfinished");
    EACH_POINTER (zone, &world->zones) check_zone(play, zone);
    check_timers(play);
    check_battle_timers(play);
    EACH_POINTER (zone, &world->zones) {
        if (zone->battle) check_battle(play, zone->battle);
    }
    check_things(play);
    uint32_t cursor = 0;
    for (const struct actor *actor = NULL; (actor = id_map_next(&world->actors, &cursor));) {
        check_summons(play, actor);
        check_party(play, actor);
        check_roster(play, actor);
        check_fighter(play, actor);
        check_dealings(play, actor);
        check_borrowed(play, actor);
    }
}
