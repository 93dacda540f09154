#include "tools/bench/sight.h"

#include "tools/bench/skim.h"

void sight_free(struct sight *sight) {
    json_decref(sight->self);
    json_decref(sight->others);
    json_decref(sight->items);
    json_decref(sight->quests);
}

void sight_reset(struct sight *sight) {
    sight_free(sight);
    sight->self = json_object();
    sight->others = json_object();
    sight->items = json_object();
    sight->quests = json_object();
}

static bool apply(json_t *target, struct span patch, struct arena *scratch) {
    if (span_is(patch, "null")) return json_object_clear(target) == 0;
    json_error_t problem;
    const json_t *changes = read_json(scratch, patch, &problem);
    const bool ok = json_is_object(changes);
    if (ok) merge_patch(target, changes);
    arena_reset(scratch);
    return ok;
}

/* Only these fields are kept, since most of what changes is of no use to a bot. */
static bool apply_to_other(json_t *other, struct span patch) {
    struct skim skim = skim_start(patch);
    while (skim_next(&skim)) {
        if (!span_is(skim.key, "def") && !span_is(skim.key, "pos") && !span_is(skim.key, "dead"))
            continue;
        json_t *value = json_loadb(skim.value.bytes, skim.value.length, JSON_DECODE_ANY, NULL);
        if (json_object_setn_new(other, skim.key.bytes, skim.key.length, value) != 0) return false;
    }
    return !skim.is_broken;
}

/* An actor that comes into view is sent whole, so only then does it have a `def`. */
static bool is_worth_keeping(const struct sight *sight, const struct lore *lore,
                             struct span patch) {
    if (json_object_size(sight->others) >= SIGHT_OTHERS_MAX) return false;
    const struct span id = skim_text(skim_find(patch, "def"));
    const json_t *def =
        id.bytes ? json_object_getn(member(lore->catalog, "actors"), id.bytes, id.length) : NULL;
    return def && !member(def, "playable");
}

static bool patch_other(struct sight *sight, const struct lore *lore, struct span id,
                        struct span patch) {
    json_t *other = json_object_getn(sight->others, id.bytes, id.length);
    if (span_is(patch, "null")) {
        if (other) json_object_deln(sight->others, id.bytes, id.length);
        return true;
    }
    if (!other && is_worth_keeping(sight, lore, patch)) {
        other = json_object();
        if (json_object_setn_new(sight->others, id.bytes, id.length, other) != 0) return false;
    }
    return !other || apply_to_other(other, patch);
}

static bool patch_actors(struct sight *sight, const struct lore *lore, struct span actors,
                         struct arena *scratch) {
    struct skim skim = skim_start(actors);
    while (skim_next(&skim)) {
        if (!(span_is(skim.key, sight->id) ? apply(sight->self, skim.value, scratch)
                                           : patch_other(sight, lore, skim.key, skim.value)))
            return false;
    }
    return !skim.is_broken;
}

bool sight_patch(struct sight *sight, const struct lore *lore, struct span state,
                 struct arena *scratch) {
    struct skim skim = skim_start(state);
    bool ok = true;
    while (ok && skim_next(&skim)) {
        if (span_is(skim.key, "actors")) ok = patch_actors(sight, lore, skim.value, scratch);
        else if (span_is(skim.key, "items")) ok = apply(sight->items, skim.value, scratch);
        else if (span_is(skim.key, "quests")) ok = apply(sight->quests, skim.value, scratch);
    }
    return ok && !skim.is_broken;
}
