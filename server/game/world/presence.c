#include "game/world/presence.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/abilities/cooldowns.h"
#include "game/abroad/directory.h"
#include "game/battle/ending.h"
#include "game/battle/memento.h"
#include "game/battle/starting.h"
#include "game/combat/effects.h"
#include "game/combat/groups.h"
#include "game/economy/shops.h"
#include "game/economy/trade.h"
#include "game/items/equipment.h"
#include "game/items/goods.h"
#include "game/items/refit.h"
#include "game/items/wallet.h"
#include "game/logic/hooks.h"
#include "game/logic/variables.h"
#include "game/monsters/elites.h"
#include "game/monsters/rousing.h"
#include "game/monsters/threat.h"
#include "game/party/party.h"
#include "game/progression/skills.h"
#include "game/quests/dialogue.h"
#include "game/quests/quests.h"
#include "game/roster/formation.h"
#include "game/roster/roster.h"
#include "game/scene.h"
#include "game/space/summons.h"
#include "game/space/volumes.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/reviews.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/placement.h"
#include "game/world/sites.h"
#include "game/world/zones.h"

struct actor *actor_new(struct world *world, actor_id id, const struct actor_def *def) {
    const struct content *content = world->content;
    struct actor *actor = memory_new(1, sizeof *actor);
    *actor = (struct actor){
        .id = id,
        .def = def,
        .faction = def->faction,
        .paused_ms = world->now_ms,
        .paused_wall_ms = world_wall_ms(world),
        .values = memory_new(content->values.count, sizeof *actor->values),
        .stale = memory_new(values_stale_words(content), sizeof *actor->stale),
        .regeneration = memory_new(content->pools.count, sizeof *actor->regeneration),
        .surplus = memory_new(content->pools.count, sizeof *actor->surplus),
        .allocated = memory_new(content->stats.count, sizeof *actor->allocated),
        .equipment = memory_new(content->slots.count, sizeof *actor->equipment),
        .wallet = memory_new(content->currencies.count, sizeof *actor->wallet),
    };
    actor->values[VALUE_LEVEL] = (double)def->level;
    pools_refill(world, actor);
    values_mark_all_stale(world, actor);
    id_map_put(&world->actors, id, actor);
    return actor;
}

void actor_free(struct actor *actor) {
    EACH (effect, &actor->effects) effect_release(effect);
    EACH (quest, &actor->quests) free(quest->progress);
    for (int i = 0; actor->last_hits && i < 2; i++) array_free(&actor->last_hits[i].steps);
    free(actor->last_hits);
    array_free(&actor->effects);
    array_free(&actor->diminished);
    array_free(&actor->cooldowns);
    array_free(&actor->attackers);
    item_list_free(&actor->items);
    array_free(&actor->gear_sources);
    array_free(&actor->route);
    array_free(&actor->sites);
    array_free(&actor->threats);
    array_free(&actor->hunters);
    array_free(&actor->blocked);
    array_free(&actor->trade_askers);
    shops_forget_sales(actor);
    array_free(&actor->quests);
    array_free(&actor->tags);
    array_free(&actor->learned);
    array_free(&actor->passives);
    array_free(&actor->shared_cooldowns);
    array_free(&actor->past_casts);
    array_free(&actor->volumes);
    array_free(&actor->summons);
    array_free(&actor->invitations);
    array_free(&actor->fibers);
    array_free(&actor->states);
    array_free(&actor->hook_timers);
    array_free(&actor->skills);
    array_free(&actor->masteries);
    array_free(&actor->units);
    array_free(&actor->challenges);
    memento_free(actor->before_battle);
    free(actor->variables);
    free(actor->values);
    free(actor->stale);
    free(actor->regeneration);
    free(actor->surplus);
    free(actor->allocated);
    free(actor->equipment);
    free(actor->wallet);
    free(actor->name);
    free(actor);
}

/* Derives its values from the sources that it was made or loaded with. */
static void form(struct world *world, struct actor *actor) {
    actor->moments = 0;
    for (struct grant_source source = {0}; sources_next(world, actor, &source);)
        actor->moments |= source.grants->moments;
    actor->reviews |= REVIEW_PASSIVES | REVIEW_TAGS;
    values_settle(world, actor);
    actor->is_formed = true;
}

static void raise_zone_entered(struct world *world, struct actor *actor) {
    actor->reported_ms = world->now_ms;
    actor->allowance = 0;
    actor->knows_height = false;
    actor->has_jumped = true;
    if (actor->zone->is_elsewhere) return; /* it enters on the node that has the zone */
    sites_note_move(world, actor);
    rousing_note_arrival(world, actor);
    if (actor->quests.count)
        quests_note(world, actor, &(struct objective_def){.zone = actor->zone->def}, 1);
    moment_raise(world, actor, &(struct happening){MOMENT_ZONE_ENTERED, .about = actor->zone->def});
}

static void leave_zone(struct world *world, struct actor *actor) {
    trade_withdraw(world, actor, "left");
    dialogue_end(world, actor);
    sites_forget(world, actor);
    threat_forget(world, actor);
    volumes_end(world, actor, NULL);
    summons_dismiss(world, actor, NULL);
    zone_quit(world, actor);
}

void actor_change_zone(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to) {
    if (actor->present) leave_zone(world, actor);
    actor->zone = zone;
    actor->pos = to;
    actor->z = 0;
    if (world->content->has_doors && actor_is_character(actor))
        touch(world, actor, CHANGE_DOORS, VISIBLE_OWNER);
    touch(world, actor, CHANGE_ZONE, VISIBLE_PUBLIC);
    variables_follow_zone(world, actor);
    if (actor->present) {
        zone_join(world, actor);
        actor->reviews |= world->content->volumes.count ? REVIEW_AURAS : 0;
        raise_zone_entered(world, actor);
        formation_gather(world, actor);
    }
    values_settle(world, actor);
}

/* The actor is present, and has joined its zone. */
static void arrive(struct world *world, struct actor *actor) {
    groups_admit(world, actor);
    reviews_note_life(world, actor);
    pools_take_back_surplus(world, actor);
    if (!(actor->leader ? actor->leader : actor)->is_in_transit)
        moment_raise(world, actor, &(struct happening){MOMENT_ENTERED});
    raise_zone_entered(world, actor);
}

void actor_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    effects_retime(world, actor, retiming);
    cooldowns_retime(world, actor, retiming);
    pools_retime(world, actor, retiming);
    hooks_retime(world, actor, retiming);
    alarm_shift(world, actor, &actor->respawn, retiming.shift_ms, ALARM_RESPAWN, 0);
}

static void retime(struct world *world, struct actor *actor, struct retiming retiming) {
    actor_retime(world, actor, retiming);
    alarm_shift(world, actor, &actor->quest_review, retiming.shift_ms, ALARM_QUEST_REVIEW, 0);
}

void character_catch_up(struct world *world, struct actor *actor) {
    const int64_t away_ms = world_wall_ms(world) - actor->paused_wall_ms;
    if (away_ms <= 0) return;
    actor->paused_wall_ms += away_ms;
    if (away_ms > TRANSIT_MS_MAX) actor->is_in_transit = false;
    retime(world, actor, (struct retiming){.away_ms = away_ms});
}

void actor_enter(struct world *world, struct actor *actor) {
    character_catch_up(world, actor);
    actor->present = true;
    actor->entered_ms = world->now_ms;
    zone_join(world, actor);
    retime(world, actor, (struct retiming){.shift_ms = world->now_ms - actor->paused_ms});
    values_pass_on(world, actor, VALUE_FACTS); /* a shared variable may have changed meanwhile */
    if (actor->estate) stash_refit(world, actor);
    if (actor->leader) actor->master_party = party_id_of(actor->leader);
    arrive(world, actor);
    levels_add_xp(world, actor, 0);
}

void character_enter(struct world *world, struct actor *actor) {
    world_begin_step(world);
    if (actor->is_in_transit) character_catch_up(world, actor);
    directory_note_entering(world, actor);
    instances_readmit(world, actor);
    actor_enter(world, actor);
    directory_note_entered(world, actor);
    roster_pass_on(world, actor);
    roster_enter(world, actor);
    actor->is_in_transit = false;
    world_end_step(world);
}

static void count_play_time(const struct world *world, struct actor *character) {
    character->estate->played_ms += world->now_ms - character->entered_ms;
    character->played_ms += world->now_ms - character->entered_ms;
}

void character_leave(struct world *world, struct actor *actor) {
    actor->is_leaving = true; /* nothing that this sets off may take it into a battle */
    if (actor->battle) battle_withdraw(world, actor);
    roster_leave(world, actor);
    actor->is_unattended = false;
    array_free(&actor->challenges);
    if (actor->estate) count_play_time(world, actor);
    actor->is_formed = false; /* no hook answers what leaving takes away */
    casting_cancel(world, actor);
    fibers_cancel(world, actor);
    movement_stop(world, actor);
    shops_forget_sales(actor);
    if (actor_is_character(actor)) directory_note_leaving(world, actor);
    effects_recall(world, actor, ANY_LENDER, NULL);
    variables_clear_blackboard(world, actor);
    array_free(&actor->attackers);
    array_free(&actor->past_casts);
    leave_zone(world, actor);
    form(world, actor); /* as a load would: it forgets what it used to listen for */
    alarm_clear(world, &actor->review);
    alarm_clear(world, &actor->dismissal);
    alarm_clear(world, &actor->crossing);
    alarm_clear(world, &actor->formation);
    actor->present = actor->is_leaving = false;
    actor->zone = world_zone(world, actor->zone->def);
    actor->paused_ms = world->now_ms;
    actor->paused_wall_ms = world_wall_ms(world);
    retime(world, actor, (struct retiming){0});
    touch(world, actor, CHANGE_LEFT, VISIBLE_PUBLIC);
}

void character_linger(struct world *world, struct actor *actor, bool lingers) {
    alarm_clear(world, &actor->dismissal);
    actor->is_unattended = lingers;
    if (!lingers || actor->battle) return;
    if (actor->push.given) movement_stop(world, actor);
    trade_withdraw(world, actor, "left");
    alarm_set(world, actor, &actor->dismissal, world->now_ms + world->content->game.linger_ms,
              ALARM_LINGERING, 0);
}

void character_on_lingering_over(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    character_leave(world, actor);
}

void actor_destroy(struct world *world, struct actor *actor) {
    if (actor->present) character_leave(world, actor);
    EACH_POINTER (unit, &actor->units) {
        touch(world, unit, CHANGE_LEFT, VISIBLE_PUBLIC);
        id_map_remove(&world->actors, unit->id);
        actor_free(unit);
    }
    id_map_remove(&world->actors, actor->id);
    actor_free(actor);
}

static void appear(struct world *world, struct actor *actor) {
    if (actor->zone->battle) battle_admit(world, actor);
    actor->present = true;
    zone_join(world, actor);
    form(world, actor);
    arrive(world, actor);
}

struct actor *actor_spawn(struct world *world, struct zone *zone, const struct spawn_def *spawn) {
    struct actor *actor = actor_new(world, world_new_id(world), spawn->actor);
    actor->spawn = spawn;
    actor->home = actor->zone = zone;
    actor->pos = spawn->pos.at;
    actor->facing = number_round_to(spawn->facing * RADIANS_PER_DEGREE, 4);
    if (spawn->level) actor->values[VALUE_LEVEL] = (double)spawn->level;
    appear(world, actor);
    elites_roll(world, actor);
    return actor;
}

struct actor *actor_summon(struct world *world, const struct actor_def *def,
                           const struct actor *master, struct point pos, int64_t level) {
    struct actor *actor = actor_new(world, world_new_id(world), def);
    actor->master = master->id;
    actor->serves_player = actor_is_played(master);
    actor->master_party = party_id_of(master);
    actor->faction = master->faction;
    actor->zone = master->zone;
    actor->pos = pos;
    actor->values[VALUE_LEVEL] = (double)level;
    appear(world, actor);
    return actor;
}

struct actor *character_blank(struct world *world, actor_id id, uint64_t account, const char *name,
                              const struct actor_def *class) {
    struct actor *actor = actor_new(world, id, class);
    actor->account = account;
    actor->estate = world_estate(world, account);
    actor->name = memory_copy_text(name);
    actor->zone = world_zone(world, world->content->game.start.zone);
    actor->pos = world->content->game.start.pos.at;
    return actor;
}

struct actor *unit_blank(struct world *world, actor_id id, struct actor *leader,
                         const struct actor_def *def, const char *name) {
    struct actor *unit = actor_new(world, id, def);
    unit->leader = leader;
    unit->master = leader->id;
    unit->serves_player = true;
    unit->faction = leader->faction;
    unit->name = name ? memory_copy_text(name) : NULL;
    unit->zone = world_zone(world, leader->zone->def);
    unit->pos = leader->pos;
    array_push(&leader->units, unit);
    return unit;
}

void unit_restored(struct world *world, struct actor *unit) {
    skills_restored(world, unit);
    equipment_restored(world, unit);
    retime(world, unit, (struct retiming){0});
    form(world, unit);
}

struct actor *character_create(struct world *world, uint64_t account, const char *name,
                               const struct actor_def *class) {
    world_begin_step(world);
    struct actor *actor = character_blank(world, world_new_id(world), account, name, class);
    skills_restored(world, actor);
    form(world, actor);
    world->cause = (struct ledger_cause){"character.create", class->is.id};
    const struct scene scene = scene_of(world, actor);
    EACH (item, &class->items) {
        if (world->work_left > 0)
            goods_give(&scene, actor, &(struct goods){item->of},
                       number_to_count(formula_value(item->formula, &scene)));
    }
    EACH (money, &class->wallet)
        wallet_add(world, actor, money->of, number_to_count(formula_value(money->formula, &scene)));
    touch(world, actor, CHANGE_IDENTITY, VISIBLE_PUBLIC);
    moment_raise(world, actor, &(struct happening){MOMENT_CHARACTER_CREATED});
    world_end_step(world);
    return actor;
}

void character_restored(struct world *world, struct actor *actor) {
    world_begin_step(world);
    if (!zone_is_walkable(actor->zone->def, actor->pos)) {
        actor->zone = world_zone(world, world->content->game.start.zone);
        actor->pos = world->content->game.start.pos.at;
        actor->z = 0;
    }
    world->cause.name = "content";
    bag_refit(world, actor);
    equipment_restored(world, actor);
    skills_restored(world, actor);
    quests_restored(world, actor);
    retime(world, actor, (struct retiming){0});
    form(world, actor);
    EACH_POINTER (unit, &actor->units) unit_restored(world, unit);
}

void actor_resume(struct world *world, struct actor *actor) {
    if (!actor->is_formed) form(world, actor);
    actor->is_formed = false; /* no hook answers its coming back */
    actor->present = true;
    actor->entered_ms = actor->reported_ms = world->now_ms;
    zone_join(world, actor);
    retime(world, actor, (struct retiming){.shift_ms = world->now_ms - actor->paused_ms});
    values_pass_on(world, actor, VALUE_FACTS);
    if (actor->estate) stash_refit(world, actor);
    groups_admit(world, actor);
    if (actor->party) group_lend_all(world, &actor->party->group, actor);
    reviews_note_life(world, actor);
    pools_take_back_surplus(world, actor);
    sites_resume(world, actor);
    rousing_note_arrival(world, actor);
    actor->is_formed = true;
}
