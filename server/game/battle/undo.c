#include "game/battle/undo.h"

#include "game/battle/memento.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

static void free_step(struct undo_step *step) {
    EACH_POINTER (memento, &step->mementos) memento_free(memento);
    array_free(&step->mementos);
}

void undo_forget(struct world *world, struct battle *battle) {
    if (battle->undo.count) battle_touch(world, battle);
    EACH (step, &battle->undo) free_step(step);
    array_free(&battle->undo);
}

static struct undo_witness look(struct world *world, const struct battle *battle,
                                const struct actor *player) {
    struct undo_witness witness = {world->random.state,   world->ids.next,
                                   world->last_fiber,     world->hidings,
                                   world->shared_changes, .changes = world->changes.count};
    for (uint32_t i = 0; i < battle->combatants.count; i++)
        witness.perceived |=
            (uint64_t)actor_perceives(world, player, battle->combatants.at[i]->actor) << i;
    return witness;
}

struct undo_witness undo_begin(struct world *world, struct battle *battle,
                               const struct actor *player) {
    if (!battle->def->undo) return (struct undo_witness){0};
    struct undo_witness witness = look(world, battle, player);
    witness.step.turn = battle->turn;
    EACH_POINTER (combatant, &battle->combatants)
        array_push(&witness.step.mementos, memento_take(world, combatant->actor));
    battle->is_recording = true;
    return witness;
}

static bool can_be_restored(const struct world *world, const struct battle *battle,
                            const struct change *change) {
    switch (change->kind) {
    case CHANGE_BATTLE:
    case CHANGE_UNSEEN: return true;
    case CHANGE_POS:
    case CHANGE_FACING:
    case CHANGE_STAT:
    case CHANGE_POOL:
    case CHANGE_EFFECT:
    case CHANGE_TAG:
    case CHANGE_VARIABLE:
    case CHANGE_ABILITY:
    case CHANGE_RANK:
    case CHANGE_COOLDOWN:
    case CHANGE_CHARGES:
    case CHANGE_SHARED_COOLDOWN: {
        const struct actor *actor = actor_find(world, change->actor);
        return actor && actor->combatant && actor->battle == battle;
    }
    default: return false;
    }
}

static bool was_harmless(struct world *world, const struct battle *battle,
                         const struct actor *player, const struct undo_witness *before) {
    const struct undo_witness now = look(world, battle, player);
    if (battle->stack.count || battle->is_decided || now.random != before->random ||
        now.next_id != before->next_id || now.fibers != before->fibers ||
        now.hidings != before->hidings || now.shared_changes != before->shared_changes ||
        now.perceived != before->perceived)
        return false;
    for (uint32_t i = before->changes; i < now.changes; i++) {
        if (!can_be_restored(world, battle, &world->changes.at[i])) return false;
    }
    return true;
}

void undo_end(struct world *world, struct battle *battle, const struct actor *player,
              struct undo_witness *witness, bool is_done) {
    if (!battle->is_recording) return;
    battle->is_recording = false;
    if (!is_done || !was_harmless(world, battle, player, witness)) {
        free_step(&witness->step);
        if (is_done) undo_forget(world, battle);
        return;
    }
    if (battle->undo.count == UNDO_STEPS_MAX) {
        free_step(battle->undo.at);
        array_remove(&battle->undo, 0);
    }
    array_push(&battle->undo, witness->step);
}

void undo_last(struct world *world, struct battle *battle) {
    struct undo_step step = battle->undo.at[--battle->undo.count];
    EACH_POINTER (memento, &step.mementos) {
        struct actor *actor = actor_find(world, memento->of);
        memento_restore(world, actor, memento);
        if (point_distance(actor->pos, memento->pos) > 0)
            movement_place(world, actor, memento->pos);
        movement_face(world, actor, memento->facing);
    }
    step.turn.deeds = battle->turn.deeds;
    step.turn.left_ms = battle->turn.left_ms;
    battle->turn = step.turn;
    free_step(&step);
}
