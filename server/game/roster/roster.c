#include "game/roster/roster.h"

#include "game/alarms.h"
#include "game/items/equipment.h"
#include "game/items/instances.h"
#include "game/roster/formation.h"
#include "game/stats/levels.h"
#include "game/stats/values.h"
#include "game/world/presence.h"
#include "game/world/zones.h"

struct actor *roster_find(const struct actor *leader, actor_id id) {
    EACH_POINTER (unit, &leader->units) {
        if (unit->id == id) return unit;
    }
    return NULL;
}

uint32_t roster_count_active(const struct actor *leader) {
    uint32_t count = 0;
    EACH_POINTER (unit, &leader->units) count += unit->is_active;
    return count;
}

bool roster_is_active(const struct content *content, const struct actor *actor) {
    if (actor->leader) return actor->is_active;
    return actor_is_character(actor) &&
           (!content->game.roster.max || content->game.roster.leader_fights);
}

static void note_roster(struct world *world, struct actor *leader) {
    touch(world, leader, CHANGE_ROSTER, VISIBLE_OWNER);
    if (leader->present) zone_stir(world, leader->zone);
}

static void deploy(struct world *world, struct actor *unit) {
    /* All its times move, so its player is sent it anew. */
    touch(world, unit, CHANGE_LEFT, VISIBLE_PUBLIC);
    unit->zone = unit->leader->zone;
    unit->z = 0;
    unit->pos = formation_place(world, unit);
    unit->facing = unit->leader->facing;
    actor_enter(world, unit);
}

void roster_set_active(struct world *world, struct actor *unit, bool is_active) {
    struct actor *leader = unit->leader;
    unit->is_active = is_active;
    note_roster(world, leader);
    equipment_derive_sources(world, unit);
    if (is_active && leader->present && !leader->battle) deploy(world, unit);
    else if (unit->present) character_leave(world, unit);
    holdings_changed(world, leader);
}

struct actor *roster_recruit(struct world *world, struct actor *leader,
                             struct recruiting recruiting) {
    const struct roster_def *rules = &world->content->game.roster;
    if (leader->units.count >= rules->max) return NULL;
    const bool has_room = roster_count_active(leader) < rules->active;
    struct actor *unit =
        unit_blank(world, world_new_id(world), leader, recruiting.def, recruiting.name);
    unit->values[VALUE_LEVEL] = 1;
    unit->is_of_run = recruiting.is_of_run;
    levels_start_at(world, unit, recruiting.level);
    unit_restored(world, unit);
    roster_set_active(world, unit, has_room);
    return unit;
}

void roster_release(struct world *world, struct actor *unit) {
    struct actor *leader = unit->leader;
    equipment_take_all_off(world, unit);
    array_remove_value(&leader->units, unit);
    unit->leader = NULL;
    unit->is_active = false;
    note_roster(world, leader);
    holdings_changed(world, leader);
    alarm_set(world, NULL, &(struct alarm){0}, world->now_ms, ALARM_RELEASE, unit->id);
}

void roster_on_release(struct world *world, uint64_t key) {
    struct actor *unit = actor_find_loaded(world, key);
    if (!unit) return;
    touch(world, unit, CHANGE_LEFT, VISIBLE_PUBLIC);
    actor_destroy(world, unit);
}

void roster_enter(struct world *world, struct actor *leader) {
    for (uint32_t i = 0; i < leader->units.count; i++) {
        if (leader->units.at[i]->is_active && !leader->units.at[i]->present)
            deploy(world, leader->units.at[i]);
    }
}

void roster_leave(struct world *world, struct actor *leader) {
    alarm_clear(world, &leader->formation);
    EACH_POINTER (unit, &leader->units) {
        if (unit->present) character_leave(world, unit);
    }
}

void roster_pass_on(struct world *world, struct actor *leader) {
    EACH_POINTER (unit, &leader->units) {
        equipment_review_relics(world, unit);
        values_pass_on(world, unit, VALUE_FACTS);
        values_settle(world, unit);
    }
}
