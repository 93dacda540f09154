#include "game/combat/sides.h"

#include "game/party/party.h"
#include "game/scene.h"

static actor_id commander_of(const struct actor *actor) {
    return actor->master ? actor->master : actor->id;
}

static bool serves_party(const struct actor *summon, const struct party *party) {
    if (!summon->master || !party) return false;
    EACH_POINTER (member, &party->members) {
        if (member->id == summon->master) return true;
    }
    return false;
}

bool actors_are_together(const struct actor *a, const struct actor *b) {
    return commander_of(a) == commander_of(b) || (a->party && a->party == b->party) ||
           serves_party(a, b->party) || serves_party(b, a->party);
}

static bool is_a_players(const struct actor *actor) {
    return actor_is_character(actor) || actor->serves_player;
}

bool actors_are_enemies(const struct actor *attacker, const struct actor *other) {
    if (actors_are_together(attacker, other)) return false;
    const enum pvp pvp = attacker->zone->def->pvp;
    if (pvp != PVP_FACTIONS && is_a_players(attacker) && is_a_players(other)) return pvp == PVP_ALL;
    if (!attacker->faction) return false;
    EACH_POINTER (enemy, &attacker->faction->enemies) {
        if (enemy == other->faction) return true;
    }
    return false;
}

bool actors_are_allies(const struct actor *a, const struct actor *b) {
    return actors_are_together(a, b) || (a->faction == b->faction && !actors_are_enemies(a, b));
}

bool sieve_admits(const struct sieve *sieve, const struct actor *owner, const struct actor *other) {
    if (other->dead != sieve->dead || (other == owner && !sieve->self)) return false;
    if (sieve->side == SIDE_ANY || !owner) return true;
    return sieve->side == SIDE_ENEMY ? actors_are_enemies(owner, other)
                                     : actors_are_allies(owner, other);
}

bool sieve_passes(const struct sieve *sieve, const struct scene *scene, struct actor *other) {
    if (!sieve->filter) return true;
    struct scene about = *scene;
    about.roles[ROLE_TARGET] = participant_of(other);
    return formula_holds(sieve->filter, &about);
}
