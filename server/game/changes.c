#include "game/changes.h"

#include "game/world.h"

void report_change(struct world *world, const struct actor *actor, struct change change) {
    change.actor = actor->id;
    if (!actor->is_trial) array_push(&world->changes, change);
}

static int compare_changes(const void *left, const void *right) {
    const struct change *a = left;
    const struct change *b = right;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    return a->key < b->key ? -1 : a->key > b->key;
}

void changes_sort_and_merge(struct changes *changes) {
    array_sort(changes, compare_changes);
    uint32_t kept = 0;
    EACH (change, changes) {
        if (kept && compare_changes(&changes->at[kept - 1], change) == 0)
            changes->at[kept - 1].parts |= change->parts;
        else changes->at[kept++] = *change;
    }
    changes->count = kept;
}
