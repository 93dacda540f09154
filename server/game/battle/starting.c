#include "game/battle/starting.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/battle/board.h"
#include "game/battle/clock.h"
#include "game/battle/memento.h"
#include "game/logic/hooks.h"
#include "game/party/party.h"
#include "game/requirements.h"
#include "game/roster/roster.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

/* How many of the zones that battles have left are looked at, before a new one is made. */
enum { SPARE_FIELDS_SEARCHED = 64 };

static uint32_t count_fighters(const struct world *world, const struct actor *player) {
    return roster_is_active(world->content, player) + roster_count_active(player);
}

static bool has_living_fighter(const struct world *world, const struct actor *player) {
    EACH_POINTER (unit, &player->units) {
        if (unit->is_active && !unit->dead) return true;
    }
    return roster_is_active(world->content, player);
}

bool battle_check_player(struct world *world, const struct battle_def *def, struct actor *player,
                         struct error *error) {
    if (player->battle)
        return refuse(error, ERROR_WRONG_STATE, "%s is already in a battle", actor_name(player));
    if (player->dead || !player->present || player->is_leaving ||
        (def->duel && player->is_unattended))
        return refuse(error, ERROR_WRONG_STATE, "%s cannot fight now", actor_name(player));
    if (!has_living_fighter(world, player) && (def->duel || !def->spawns[0].count))
        return refuse(error, ERROR_WRONG_STATE, "%s has no living, active unit to fight with",
                      actor_name(player));
    const struct scene scene = scene_of(world, player);
    return requirement_check(&scene, def->requirement, "battle", &def->is, error);
}

static struct zone *take_field(struct world *world, const struct zone_def *def) {
    const uint32_t count = world->spare_fields.count;
    for (uint32_t i = count; i-- && count - i <= SPARE_FIELDS_SEARCHED;) {
        struct zone *zone = world->spare_fields.at[i];
        if (zone->def != def || zone->things || zone->actors.count) continue;
        array_remove(&world->spare_fields, i);
        doors_reset(zone);
        free(zone->variables);
        zone->variables = NULL;
        return zone;
    }
    if (world->battle_fields == BATTLES_MAX) return NULL;
    world->battle_fields++;
    return zone_open(world, def);
}

static void enlist(struct world *world, struct battle *battle, struct actor *actor,
                   actor_id player) {
    actor->combatant = memory_copy(&(struct combatant){actor, player}, sizeof(struct combatant));
    array_push(&battle->combatants, actor->combatant);
    sources_changed(world, actor, &battle->def->grants);
}

void battle_admit(struct world *world, struct actor *actor) {
    struct battle *battle = actor->zone->battle;
    const struct actor *master = actor_find(world, actor->master);
    actor->side = master ? master->side : 0;
    EACH (foe, &battle->def->spawns[1]) actor->side |= foe == actor->spawn;
    if (actor->spawn && !actor->spawn->level && battle->level)
        actor->values[VALUE_LEVEL] = (double)battle->level;
    actor->pos = board_nearest_free(battle, actor, actor->pos);
    actor->facing = actor->side ? number_round_to(M_PI, 4) : 0;
    actor->battle = battle;
    enlist(world, battle, actor, 0);
    battle_touch(world, battle);
}

static struct point starting_place(const struct battle *battle, unsigned side) {
    const struct point_list *places = &battle->def->places[side];
    const struct point edge = zone_point(battle->zone->def, side, 0.5);
    uint32_t taken = 0;
    EACH_POINTER (combatant, &battle->combatants)
        taken += combatant->player && combatant->actor->side == side;
    if (places->count) return places->at[whole_min(taken, places->count - 1)].at;
    return (struct point){edge.x + (side ? -0.5 : 0.5), edge.y};
}

static void bring_in(struct world *world, struct battle *battle, struct actor *actor,
                     const struct actor *player) {
    const bool fights = roster_is_active(world->content, actor);
    casting_cancel(world, actor);
    movement_stop(world, actor);
    EACH_POINTER (fiber, &actor->fibers) fiber->act.is_unawaited = true;
    clock_stop(world, actor, battle);
    actor->before_battle = memento_take(world, actor);
    actor->side = player->side;
    const struct point place =
        fights ? board_nearest_free(battle, actor, starting_place(battle, actor->side))
               : zone_point(battle->zone->def, 0.5, 0.5);
    if (fights) enlist(world, battle, actor, player->id);
    movement_teleport(world, actor, battle->zone, place);
    movement_face(world, actor, actor->side ? M_PI : 0);
}

static void add_player(struct world *world, struct battle *battle, struct actor *player,
                       unsigned side) {
    array_push(&battle->players, (struct battle_player){player, side});
    player->side = side;
    alarm_clear(world, &player->formation);
    if (player->is_unattended) alarm_clear(world, &player->dismissal);
    if (player->challenges.count) touch(world, player, CHANGE_CHALLENGES, VISIBLE_OWNER);
    array_free(&player->challenges);
    if (roster_is_active(world->content, player)) bring_in(world, battle, player, player);
    EACH_POINTER (unit, &player->units) {
        if (unit->present && !unit->is_leaving) bring_in(world, battle, unit, player);
    }
    if (!player->battle) bring_in(world, battle, player, player);
}

typedef ARRAY(struct actor *) player_list;

static player_list find_mates(struct world *world, const struct battle_def *def,
                              const struct actor *player) {
    player_list mates = {0};
    uint32_t fighters = def->spawns[0].count + def->spawns[1].count + count_fighters(world, player);
    for (uint32_t i = 0; def->party && player->party && i < player->party->members.count; i++) {
        struct actor *mate = player->party->members.at[i];
        struct error busy;
        if (mate == player ||
            actor_distance(world, mate, player) > world->content->game.party.range ||
            fighters + count_fighters(world, mate) > COMBATANTS_MAX ||
            !battle_check_player(world, def, mate, &busy))
            continue;
        fighters += count_fighters(world, mate);
        array_push(&mates, mate);
    }
    return mates;
}

static void add_players(struct world *world, struct battle *battle,
                        const struct battle_entry *entry) {
    player_list mates = find_mates(world, battle->def, entry->player);
    add_player(world, battle, entry->player, 0);
    battle->players.at[0].is_for_run = entry->is_for_run;
    EACH_POINTER (mate, &mates) add_player(world, battle, mate, 0);
    if (entry->rival) add_player(world, battle, entry->rival, 1);
    array_free(&mates);
}

static bool check_entry(struct world *world, const struct battle_def *def,
                        const struct battle_entry *entry, struct error *error) {
    if (def->duel != (entry->rival != NULL))
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("battle", def->is.id)),
                           "%s is %s duel", def->is.id, def->duel ? "a" : "not a");
    uint32_t fighters = def->spawns[0].count + def->spawns[1].count;
    struct actor *const players[] = {entry->player, entry->rival};
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        if (players[i] && !battle_check_player(world, def, players[i], error)) return false;
        fighters += players[i] ? count_fighters(world, players[i]) : 0;
    }
    return fighters <= COMBATANTS_MAX ||
           refuse(error, ERROR_LIMIT_REACHED, "a battle has at most %d fighters", COMBATANTS_MAX);
}

bool battle_start(struct world *world, const struct battle_def *def,
                  const struct battle_entry *entry, struct error *error) {
    if (!check_entry(world, def, entry, error)) return false;
    struct zone *field = take_field(world, def->zone);
    if (!field) return refuse(error, ERROR_LIMIT_REACHED, "there are too many battles just now");

    struct battle *battle = field->battle = memory_new(1, sizeof *battle);
    const struct scene scene = scene_of(world, entry->player);
    *battle = (struct battle){.def = def, .zone = field, .group.id = world_new_id(world)};
    if (def->level)
        battle->level =
            (int64_t)number_clamp(number_floor(formula_value(def->level, &scene)), 1, LEVEL_MAX);
    world->battles++;
    /* The battle's own first, since their cells are fixed. */
    for (unsigned side = 0; side < 2; side++) {
        EACH (spawn, &def->spawns[side]) actor_spawn(world, field, spawn);
    }
    if (entry->player) add_players(world, battle, entry);
    EACH_POINTER (combatant, &battle->combatants)
        moment_raise(world, combatant->actor, &(struct happening){MOMENT_BATTLE_START});
    EACH (player, &battle->players)
        moments_defer(&(struct act){.scene = scene_of(world, player->actor), .origin = &def->is},
                      &def->on_start);
    battle_touch(world, battle);
    /* Time passes between battles that start each other. */
    alarm_set(world, NULL, &battle->alarm, world->now_ms + (world->generation > 0), ALARM_BATTLE,
              field->index);
    return true;
}
