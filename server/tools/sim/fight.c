#include "tools/sim/fight.h"

#include "base/number.h"
#include "game/combat/death.h"
#include "game/monsters/threat.h"
#include "game/world/movement.h"
#include "tools/sim/pilot.h"

struct fight {
    const struct corner *corner;
    struct pilot pilot;
    struct spawn_def spawns[FOES_MAX];
    actor_id hero, foes[FOES_MAX];
    struct id_map strikers; /* the definition of each, since a summon may go as it strikes */
};

bool corner_open(struct corner *corner, const struct bout *bout, struct error *error) {
    const struct content *content = &bout->ring->content;
    *corner = (struct corner){bout};
    if (!hero_read(&corner->hero, content, bout->build, error) ||
        (bout->stat && !hero_add_bonus(&corner->hero, bout->stat, bout->amount, error)))
        return false;
    if (bout->level) corner->hero.level = bout->level;
    if (!bout->foe_stat) return true;
    const struct stat_def *stat = ring_find(content, KIND_STAT, bout->foe_stat, error);
    if (stat) bonus_open(&corner->foe_bonus, content, stat, bout->amount);
    return stat != NULL;
}

void corner_close(struct corner *corner) {
    hero_free(&corner->hero);
    bonus_close(&corner->foe_bonus);
}

/* With the hero noted as its attacker, a foe that scales keeps the level that it has. */
static void bring_foe(struct fight *fight, uint32_t index) {
    struct world *world = fight->pilot.world;
    const struct corner *corner = fight->corner;
    struct spawn_def *spawn = &fight->spawns[index];
    *spawn = corner->bout->foes[index];
    struct actor *foe = ring_spawn(world, spawn, corner->bout->distance);
    fight->foes[index] = foe->id;
    world_begin_step(world);
    threat_add(world, foe, fight->pilot.actor, 0);
    death_note_attacker(world, foe, fight->pilot.actor->id);
    const int64_t level = spawn->level ? spawn->level : actor_level(foe);
    if (corner->foe_bonus.stat) bonus_give(world, foe, &corner->foe_bonus);
    if (corner->foe_bonus.stat || level != actor_level(foe)) ring_set_level(world, foe, level);
    if (!index) fight->pilot.tally->foe_level = level;
    world_end_step(world);
}

/* The first that still stands, or NULL. */
static struct actor *find_target(const struct fight *fight) {
    for (uint32_t i = 0; i < fight->corner->bout->foe_count; i++) {
        struct actor *foe = actor_find(fight->pilot.world, fight->foes[i]);
        if (foe && !foe->dead) return foe;
    }
    return NULL;
}

static const char *striker_of(struct fight *fight, actor_id id) {
    if (!id || id == fight->hero) return NULL;
    const struct actor *actor = actor_find(fight->pilot.world, id);
    const struct actor_def *def = actor ? actor->def : id_map_get(&fight->strikers, id);
    if (def) id_map_put(&fight->strikers, id, (void *)def);
    return def ? def->is.id : NULL;
}

static void note_event(struct fight *fight, const struct event *event) {
    const struct world *world = fight->pilot.world;
    const struct actor *target = actor_find(world, event->target);
    enum flow flow = event->target == fight->hero ? FLOW_TAKEN : FLOW_DEALT;
    if (event->kind == EVENT_HEAL) {
        const struct pool_def *pool = world->content->vital_pool;
        if (event->target != fight->hero || !pool || event->name != pool->is.id) return;
        flow = FLOW_HEALED;
    } else if (target && target->master == fight->hero) {
        return;
    }
    const char *name = event->effect ? event->effect : event->ability;
    struct deed *deed =
        tally_deed(fight->pilot.tally, flow, striker_of(fight, event->source), name);
    deed->hits += event->kind != EVENT_MISS;
    deed->misses += event->kind == EVENT_MISS;
    deed->crits += event->crit;
    deed->in_this_fight += event->amount - (event->kind == EVENT_DAMAGE ? event->excess : 0);
}

static void take_reports(struct fight *fight, bool counts) {
    struct world *world = fight->pilot.world;
    EACH (event, &world->events) {
        if (counts &&
            (event->kind == EVENT_DAMAGE || event->kind == EVENT_MISS || event->kind == EVENT_HEAL))
            note_event(fight, event);
    }
    EACH_POINTER (message, &world->faults.messages)
        notes_add(&fight->pilot.tally->warnings, "%s", message);
    world_clear_reports(world);
}

/* The pilot gets a turn after all that is due at each millisecond. */
static void play(struct fight *fight) {
    struct world *world = fight->pilot.world;
    struct tally *tally = fight->pilot.tally;
    const struct actor *hero = fight->pilot.actor;
    const int64_t start_ms = world->now_ms;
    const int64_t end_ms = start_ms + fight->corner->bout->limit_ms;
    double health = health_share(world, hero);
    for (struct actor *target = NULL; !hero->dead && (target = find_target(fight));) {
        health = health_share(world, hero);
        pilot_act(&fight->pilot, target);
        world_advance(world, world->now_ms, UINT32_MAX);
        take_reports(fight, true);
        if (hero->dead || !find_target(fight) || world->now_ms == end_ms) break;
        const int64_t next_ms = whole_min(end_ms, world->now_ms + PILOT_PACE_MS);
        world_advance(world, whole_min(next_ms, timers_next_ms(&world->timers)), UINT32_MAX);
        take_reports(fight, true);
    }
    const double seconds = (double)(world->now_ms - start_ms) / 1000;
    tally->fights++;
    tally->seconds += seconds;
    tally->losses += hero->dead;
    EACH (deed, &tally->deeds) {
        sums_add(&deed->amount, deed->in_this_fight);
        deed->in_this_fight = 0;
    }
    if (hero->dead || find_target(fight)) return;
    tally->wins++;
    sums_add(&tally->kill_seconds, seconds);
    array_push(&tally->kill_times, seconds);
    /* The kill's own rewards, such as a level that heals, do not count. */
    sums_add(&tally->health_left, fmin(health, health_share(world, hero)));
}

bool fight_run(const struct corner *corner, uint64_t seed, struct tally *tally,
               struct error *error) {
    struct world *world = ring_make_world(corner->bout->ring, seed);
    struct fight fight;
    fight.corner = corner;
    fight.strikers = (struct id_map){0};
    fight.pilot = (struct pilot){world, hero_make(&corner->hero, world, error), tally};
    const bool ok = fight.pilot.actor && pilot_open(&fight.pilot, &corner->hero.habits, error);
    if (ok) {
        fight.hero = fight.pilot.actor->id;
        tally->class = corner->hero.class;
        tally->level = actor_level(fight.pilot.actor);
        tally->unspent = fight.pilot.actor->attribute_points;
        take_reports(&fight, false);
        for (uint32_t i = 0; i < corner->bout->foe_count; i++) bring_foe(&fight, i);
        play(&fight);
    }
    pilot_close(&fight.pilot);
    id_map_free(&fight.strikers);
    world_destroy(world);
    return ok;
}
