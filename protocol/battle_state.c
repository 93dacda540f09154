/* A battle, as one of its players sees it. */
#include "base/number.h"
#include "game/battle/turns.h"
#include "game/world/stealth.h"
#include "protocol/progress_state.h"

enum { CHARGE_DECIMALS = 2 };

SHARED_WRITER(write_clock) {
    if (patch->actor->battle) write_integer(out, name, patch->actor->paused_ms);
    else write_absent(out, patch, name);
}

static bool sees(const struct patch *patch, actor_id id) {
    const struct actor *other = actor_find(patch->world, id);
    return other && other->battle == patch->actor->battle &&
           actor_perceives((struct world *)patch->world, patch->actor, other);
}

static void write_fighters(struct buffer *out, const struct patch *patch,
                           const struct battle *battle) {
    write_array(out, "fighters");
    EACH_POINTER (combatant, &battle->combatants) {
        if (!sees(patch, combatant->actor->id)) continue;
        write_object(out, NULL);
        write_id(out, "actor", combatant->actor->id);
        write_integer(out, "side", combatant->actor->side);
        if (combatant->player) write_id(out, "player", combatant->player);
        if (battle->def->order == ORDER_CHARGE)
            write_number(out, "charge", number_round_to(combatant->charge, CHARGE_DECIMALS));
        write_object_end(out);
    }
    write_array_end(out);
    write_array(out, "next");
    EACH (id, &battle->upcoming) {
        if (sees(patch, *id) && !actor_find(patch->world, *id)->dead) write_id(out, NULL, *id);
    }
    write_array_end(out);
}

static void write_stack(struct buffer *out, const struct patch *patch,
                        const struct battle *battle) {
    write_array(out, "stack");
    EACH (stacked, &battle->stack) {
        write_object(out, NULL);
        write_text(out, "ability", stacked->cast.ability->is.id);
        write_integer(out, "side", stacked->side);
        if (sees(patch, stacked->caster)) write_id(out, "source", stacked->caster);
        if (sees(patch, stacked->cast.target)) write_id(out, "target", stacked->cast.target);
        if (stacked->cast.aim.given) write_point(out, "pos", stacked->cast.aim.at);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_flag(struct buffer *out, const struct patch *patch, const char *name,
                       bool is_set) {
    if (is_set) write_bool(out, name, true);
    else write_absent(out, patch, name);
}

static void write_turn(struct buffer *out, const struct patch *patch, const struct battle *battle) {
    const struct battle_player *player = battle_player(battle, patch->actor->id);
    const bool is_seen = sees(patch, battle->turn.of);
    const bool is_awaited = turns_await(battle, player);
    write_integer(out, "round", battle->round);
    write_integer(out, "turn", battle->turns);
    if (is_seen) write_id(out, "actor", battle->turn.of);
    else write_absent(out, patch, "actor");
    write_integer(out, "actions", is_seen ? whole_max(0, battle->turn.actions) : 0);
    write_integer(out, "moves", is_seen ? whole_max(0, battle->turn.moves) : 0);
    write_flag(out, patch, "awaited", is_awaited);
    write_flag(out, patch, "can_undo", is_awaited && battle->undo.count);
    write_flag(out, patch, "auto", player->is_auto);
    if (battle->is_waiting) write_integer(out, "ends", battle->deadline_ms);
    else write_absent(out, patch, "ends");
}

SHARED_WRITER(write_battle) {
    const struct battle *battle = patch->actor->battle;
    if (!battle) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_text(out, "def", battle->def->is.id);
    write_integer(out, "side", patch->actor->side);
    write_turn(out, patch, battle);
    write_fighters(out, patch, battle);
    write_stack(out, patch, battle);
    write_object_end(out);
}

SHARED_WRITER(write_challenges) {
    if (!patch->actor->challenges.count) {
        write_absent(out, patch, name);
        return;
    }
    write_array(out, name);
    EACH (challenge, &patch->actor->challenges) {
        write_object(out, NULL);
        write_id(out, "actor", challenge->from);
        write_text(out, "battle", challenge->battle->is.id);
        write_object_end(out);
    }
    write_array_end(out);
}
