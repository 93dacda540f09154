#include "game/progression/aspects.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/items/equipment.h"
#include "game/items/instances.h"
#include "game/items/wallet.h"
#include "game/requirements.h"
#include "game/scene.h"

static struct mastery *find(const struct actor *character, const struct item_def *def) {
    EACH (mastery, &character->masteries) {
        if (mastery->def == def) return mastery;
    }
    return NULL;
}

struct mastery aspects_mastery(const struct actor *actor, const struct item_def *def) {
    const struct mastery *mastery = find(actor_keeper(actor), def);
    return mastery ? *mastery : (struct mastery){0};
}

static void set_mastery(struct world *world, struct actor *character, struct mastery mastery) {
    if (!find(character, mastery.def)) array_push(&character->masteries, mastery);
    *find(character, mastery.def) = mastery;
    touch_key(world, character, CHANGE_ASPECT, VISIBLE_OWNER, mastery.def->is.index);
}

void aspects_add_xp(struct world *world, struct actor *actor, const struct item_def *def,
                    int64_t xp) {
    const struct mastery before = aspects_mastery(actor, def);
    if (xp && !actor->is_trial)
        set_mastery(world, actor_keeper(actor),
                    (struct mastery){def, before.tier, whole_min(before.xp + xp, WHOLE_MAX)});
}

void aspects_forget(struct world *world, struct actor *character, const struct item_def *def) {
    const struct mastery *mastery = find(character, def);
    if (!mastery) return;
    array_remove(&character->masteries, mastery - character->masteries.at);
    touch_key(world, character, CHANGE_ASPECT, VISIBLE_OWNER, def->is.index);
}

static bool wears(const struct content *content, const struct actor *actor,
                  const struct item_def *def) {
    for (uint32_t i = 0; i < content->slots.count; i++) {
        if (actor->equipment[i].def == def) return true;
    }
    return false;
}

bool aspects_have_synergy(const struct content *content, const struct actor *actor,
                          const struct synergy_def *synergy) {
    return wears(content, actor, synergy->pair.at[0]) && wears(content, actor, synergy->pair.at[1]);
}

void aspects_add_sources(struct world *world, struct actor *actor) {
    const struct content *content = world->content;
    for (uint32_t i = 0; i < content->slots.count; i++) {
        const struct worn *worn = &actor->equipment[i];
        if (!worn->def) continue;
        const int64_t reached = aspects_mastery(actor, worn->def).tier;
        for (uint32_t tier = 0; tier < worn->def->tiers.count && tier <= reached; tier++)
            array_push(&actor->gear_sources,
                       (struct gear_source){&worn->def->is, &worn->def->tiers.at[tier].grants,
                                            worn->item, worn->serial});
    }
    EACH_POINTER (synergy, &content->synergies) {
        if (aspects_have_synergy(content, actor, synergy))
            array_push(&actor->gear_sources, (struct gear_source){&synergy->is, &synergy->grants});
    }
    if (content->synergies.count) touch(world, actor, CHANGE_SYNERGIES, VISIBLE_OWNER);
}

bool aspects_check_not_worn(const struct content *content, const struct actor *actor,
                            const struct item_def *def, const struct slot_def *slot,
                            struct error *error) {
    return !def->aspect || actor->equipment[slot->is.index].def == def ||
           !wears(content, actor, def) ||
           refuse_with(error, ERROR_FORBIDDEN,
                       DETAILS(TEXT_DETAIL("item", def->is.id), TEXT_DETAIL("reason", "duplicate")),
                       "%s already has the aspect %s", actor_name(actor), def->is.id);
}

static bool owns(const struct actor *character, const struct item_def *def) {
    EACH (item, &character->items) {
        if (item->def == def) return true;
    }
    return false;
}

int64_t aspects_count_kept(const struct content *content, const struct actor *actor,
                           const struct item_def *def, int64_t count) {
    if (!def->aspect || content->game.aspects.duplicate == DUPLICATE_KEPT || !count) return count;
    return !owns(actor_keeper(actor), def);
}

int64_t aspects_convert_duplicates(struct world *world, struct actor *actor,
                                   const struct item_def *def, int64_t count) {
    const struct aspects_def *rules = &world->content->game.aspects;
    struct actor *character = actor_keeper(actor);
    const int64_t duplicates = count - aspects_count_kept(world->content, actor, def, count);
    if (!duplicates || actor->is_trial) return count - duplicates;
    struct scene scene = scene_of(world, character);
    scene.item.level = 1;
    scene.item.value = formula_or(def->value, &scene, 0);
    const int64_t amount =
        number_to_count(number_floor(formula_value(rules->amount, &scene)) * (double)duplicates);
    if (rules->currency) wallet_add(world, character, rules->currency, amount);
    else aspects_add_xp(world, character, def, amount);
    report_event(world, (struct event){.kind = EVENT_DUPLICATE,
                                       .visible = VISIBLE_OWNER,
                                       .target = character->id,
                                       .name = def->is.id,
                                       .amount = (double)amount});
    return count - duplicates;
}

struct upgrade_arguments {
    const struct item_def *aspect;
};

static bool check_upgrade(const struct scene *scene, const struct actor *actor,
                          const struct item_def *def, struct error *error) {
    const struct mastery mastery = aspects_mastery(actor, def);
    const char *id = def->is.id;
    if (!def->aspect)
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("item", id)),
                           "%s is not an aspect", id);
    if (!owns(actor, def))
        return refuse_with(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("item", id)),
                           "you have no %s", id);
    if (mastery.tier + 1 >= def->tiers.count)
        return refuse_with(error, ERROR_LIMIT_REACHED,
                           DETAILS(TEXT_DETAIL("item", id), NUMBER_DETAIL("max", mastery.tier)),
                           "%s is at its highest tier", id);
    const struct aspect_tier *next = &def->tiers.at[mastery.tier + 1];
    if (mastery.xp < next->xp)
        return refuse_with(error, ERROR_NOT_ENOUGH,
                           DETAILS(TEXT_DETAIL("item", id), NUMBER_DETAIL("need", next->xp),
                                   NUMBER_DETAIL("have", mastery.xp)),
                           "the next tier of %s needs %" PRId64 " experience; it has %" PRId64, id,
                           next->xp, mastery.xp);
    EACH (cost, &next->costs) {
        if (!wallet_check_has(actor, cost->of, number_to_count(formula_value(cost->formula, scene)),
                              error))
            return false;
    }
    return requirement_check(scene, next->requirement, "item", &def->is, error);
}

static bool handle_upgrade(const struct command *command, const void *given) {
    const struct item_def *def = ((const struct upgrade_arguments *)given)->aspect;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    const struct scene scene = scene_of(world, actor);
    if (!check_upgrade(&scene, actor, def, command->error)) return false;

    const struct mastery before = aspects_mastery(actor, def);
    const struct aspect_tier *next = &def->tiers.at[before.tier + 1];
    ARRAY(int64_t) prices = {0}; /* all are worked out before any is paid, as they were checked */
    EACH (cost, &next->costs)
        array_push(&prices, number_to_count(formula_value(cost->formula, &scene)));
    world->cause.by = def->is.id;
    for (uint32_t i = 0; i < prices.count; i++)
        wallet_add(world, actor, next->costs.at[i].of, -prices.at[i]);
    array_free(&prices);
    set_mastery(world, actor, (struct mastery){def, before.tier + 1, before.xp - next->xp});
    equipment_derive_sources(world, actor);
    EACH_POINTER (unit, &actor->units) equipment_derive_sources(world, unit);
    holdings_changed(world, actor);
    write_integer(command->result, "tier", before.tier + 1);
    return true;
}

const struct command_spec aspect_upgrade_command = {
    .op = {"aspect.upgrade", "Raises an aspect to its next tier, for whoever wears it.",
           .keyed = true,
           .arguments = FIELDS({AT(upgrade_arguments, aspect), FIELD_REF, "Its definition.",
                                .required = true, .kind = KIND_ITEM}),
           .result = FIELDS({RESULT("tier"), FIELD_WHOLE, "Its tier now.", .required = true})},
    .handle = handle_upgrade,
    .when_dead = true,
};
