#include "game/combat/sides.h"

#include "game/party/party.h"
#include "game/scene.h"

static actor_id commander_of(const struct actor *actor) {
    return actor->master ? actor->master : actor->id;
}

bool actors_are_together(const struct actor *a, const struct actor *b) {
    if (a->battle && a->battle == b->battle) return a->side == b->side;
    return commander_of(a) == commander_of(b) ||
           (party_id_of(a) && party_id_of(a) == party_id_of(b));
}

static bool is_a_players(const struct actor *actor) {
    return actor_is_character(actor) || actor->serves_player;
}

bool actors_are_enemies(const struct actor *attacker, const struct actor *other) {
    if (attacker->battle || other->battle)
        return attacker->battle == other->battle && other->combatant &&
               attacker->side != other->side;
    if (actors_are_together(attacker, other)) return false;
    const enum pvp pvp = other->zone->def->pvp; /* a safe zone protects from afar too */
    if (pvp != PVP_FACTIONS && is_a_players(attacker) && is_a_players(other)) return pvp == PVP_ALL;
    for (uint32_t i = 0; attacker->faction && i < attacker->faction->enemies.count; i++) {
        if (attacker->faction->enemies.at[i] == other->faction) return true;
    }
    /* So that a peaceful beast can bite back. */
    EACH (threat, &attacker->threats) {
        if (threat->of == other->id) return true;
    }
    return false;
}

bool actors_are_allies(const struct actor *a, const struct actor *b) {
    if (a->battle && a->battle == b->battle) return a->side == b->side;
    return actors_are_together(a, b) || (a->faction == b->faction && !actors_are_enemies(a, b));
}

bool sieve_admits(const struct sieve *sieve, const struct actor *owner, const struct actor *other) {
    if (other->dead != sieve->dead || actor_is_onlooker(other) || (other == owner && !sieve->self))
        return false;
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
