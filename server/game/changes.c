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

/* A patch has a handful, for which qsort costs several times as much. */
static void sort_by_insertion(struct changes *changes) {
    for (uint32_t i = 1; i < changes->count; i++) {
        const struct change change = changes->at[i];
        uint32_t place = i;
        for (; place && compare_changes(&changes->at[place - 1], &change) > 0; place--)
            changes->at[place] = changes->at[place - 1];
        changes->at[place] = change;
    }
}

void changes_sort_and_merge(struct changes *changes) {
    enum { FEW = 32 };
    if (changes->count <= FEW) sort_by_insertion(changes);
    else array_sort(changes, compare_changes);
    uint32_t kept = 0;
    EACH (change, changes) {
        if (kept && compare_changes(&changes->at[kept - 1], change) == 0)
            changes->at[kept - 1].parts |= change->parts;
        else changes->at[kept++] = *change;
    }
    changes->count = kept;
}
