#include "game/monsters/threat.h"

#include "game/combat/sides.h"
#include "game/monsters/encounters.h"
#include "game/monsters/rousing.h"
#include "game/scene.h"
#include "game/space/areas.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

static struct threat *find(const struct actor *monster, actor_id enemy) {
    EACH (threat, &monster->threats) {
        if (threat->of == enemy) return threat;
    }
    return NULL;
}

double threat_of(const struct actor *monster, actor_id enemy) {
    const struct threat *threat = find(monster, enemy);
    return threat ? threat->amount : 0;
}

static bool keeps_threats(const struct actor *actor) {
    return (actor->def->aggro || (actor->spawn && actor->spawn->encounter)) && !actor->dead &&
           !actor->is_returning && !actor->battle && !actor_is_character(actor);
}

/* A stray hit starts no fight within a side, and a summon takes on only those that it may attack.
 */
static bool would_fight(const struct actor *monster, const struct actor *other) {
    if (actors_are_enemies(monster, other)) return true;
    return !monster->serves_player && !actors_are_together(monster, other) &&
           (!monster->faction || monster->faction != other->faction);
}

/* False if it has no room, or no reason. */
static bool engage(struct world *world, struct actor *monster, struct actor *enemy) {
    if (!keeps_threats(monster) || enemy->dead || !enemy->present || enemy->zone != monster->zone ||
        !would_fight(monster, enemy))
        return false;
    if (find(monster, enemy->id)) return true;
    if (monster->threats.count == THREATS_MAX) return false;
    if (!monster->threats.count) rousing_meet(world, monster, enemy);
    array_push(&monster->threats, (struct threat){enemy->id});
    array_push(&enemy->hunters, monster->id);
    monster->has_fought = true;
    return true;
}

/* Those who answer do not call in their turn. */
static void call_allies(struct world *world, struct actor *monster, struct actor *enemy) {
    const struct scene scene = scene_of(world, monster);
    struct finds allies = {0};
    area_find(&scene, monster->zone,
              &(struct region){AREA_CIRCLE, actor_position(world, monster),
                               .reach = monster->def->assist},
              &(struct sieve){SIDE_ALLY}, &allies);
    EACH (ally, &allies) {
        if (!(ally->actor->spawn && ally->actor->spawn->encounter))
            engage(world, ally->actor, enemy);
    }
    array_free(&allies);
}

void threat_add(struct world *world, struct actor *monster, struct actor *enemy, double amount) {
    const bool is_new = !find(monster, enemy->id);
    const bool starts = !monster->threats.count;
    if ((is_new && amount < 0) || !engage(world, monster, enemy)) return;
    struct threat *threat = find(monster, enemy->id);
    threat->amount = fmax(0, threat->amount + amount);
    if (starts && monster->def->assist > 0) call_allies(world, monster, enemy);
    if (!is_new || !monster->spawn || !monster->spawn->encounter) return;
    encounters_note_fight(world, monster, enemy);
    EACH_POINTER (other, &monster->zone->actors) {
        if (other->spawn && other->spawn->encounter == monster->spawn->encounter)
            engage(world, other, enemy);
    }
}

static double threat_by(struct world *world, const struct formula *formula, struct actor *source,
                        struct actor *target, double amount) {
    struct scene scene = scene_of(world, source);
    scene.roles[ROLE_TARGET] = participant_of(target);
    scene.amount = amount;
    return fmax(0, formula_value(formula, &scene));
}

void threat_note_damage(struct world *world, struct actor *target, struct actor *source,
                        double amount) {
    if (!source) return;
    if (keeps_threats(target))
        threat_add(world, target, source,
                   threat_by(world, world->content->game.threat.damage, source, target, amount));
    /* A summon takes up its master's fights. */
    EACH (id, &source->summons) engage(world, actor_find(world, *id), target);
    EACH (id, &target->summons) engage(world, actor_find(world, *id), source);
}

void threat_note_healing(struct world *world, struct actor *target, struct actor *source,
                         double amount) {
    if (!source || !target->hunters.count || amount <= 0) return;
    const double threat =
        threat_by(world, world->content->game.threat.healing, source, target, amount);
    for (uint32_t i = 0, count = target->hunters.count; i < count && i < target->hunters.count; i++)
        threat_add(world, actor_find(world, target->hunters.at[i]), source, threat);
}

static void drop(struct world *world, struct actor *monster, uint32_t index) {
    struct actor *enemy = actor_find_loaded(world, monster->threats.at[index].of);
    array_remove_value(&enemy->hunters, monster->id);
    array_remove(&monster->threats, index);
    monster->gives_up_ms = 0;
}

/* Without the distance, one that never leaves its place would stay at war for ever. */
static bool is_lost(struct world *world, const struct actor *monster, const struct actor *enemy) {
    return !actor_perceives(world, monster, enemy) || actors_are_together(monster, enemy) ||
           actor_distance(world, monster, enemy) >
               monster->def->leash + monster->zone->def->view_radius;
}

struct actor *threat_top(struct world *world, struct actor *monster) {
    struct actor *top = NULL;
    double greatest = -1;
    for (uint32_t i = 0; i < monster->threats.count;) {
        const struct threat threat = monster->threats.at[i];
        struct actor *enemy = actor_find(world, threat.of);
        if (is_lost(world, monster, enemy)) {
            drop(world, monster, i);
            continue;
        }
        if (threat.amount > greatest) top = enemy;
        greatest = fmax(greatest, threat.amount);
        i++;
    }
    return top;
}

void threat_drop(struct world *world, struct actor *monster, actor_id enemy) {
    const struct threat *threat = find(monster, enemy);
    if (threat) drop(world, monster, (uint32_t)(threat - monster->threats.at));
}

void threat_clear(struct world *world, struct actor *monster) {
    while (monster->threats.count) drop(world, monster, monster->threats.count - 1);
}

void threat_forget(struct world *world, struct actor *actor) {
    threat_clear(world, actor);
    while (actor->hunters.count)
        threat_drop(world, actor_find_loaded(world, actor->hunters.at[actor->hunters.count - 1]),
                    actor->id);
}
