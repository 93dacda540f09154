#include "save/transfer.h"

#include "base/number.h"
#include "base/text.h"
#include "content/comparison.h"
#include "game/abilities/casting.h"
#include "game/alarms.h"
#include "game/battle/ending.h"
#include "game/economy/ground.h"
#include "game/economy/trade.h"
#include "game/logic/hooks.h"
#include "game/logic/variables.h"
#include "game/monsters/encounters.h"
#include "game/quests/dialogue.h"
#include "game/scene.h"
#include "game/world/doors.h"
#include "game/world/instances.h"
#include "game/world/placement.h"
#include "game/world/zones.h"
#include "save/account.h"
#include "save/items.h"

void transfer_prepare(struct world *world) {
    battles_call_off(world);
    EACH_POINTER (zone, &world->zones) {
        for (uint32_t i = 0; i < zone->actors.count; i++) {
            struct actor *actor = zone->actors.at[i];
            world_begin_step(world);
            actor->is_formed = false; /* no hook answers what a reload takes away */
            if (actor->phase != PHASE_IDLE) casting_refund(world, actor);
            if (actor_is_character(actor)) trade_withdraw(world, actor, "cancelled");
            dialogue_end(world, actor);
            actor->is_formed = true;
        }
    }
}

static double captured_as(const struct transfer *transfer, const struct capture *capture,
                          const struct value_def *wanted) {
    const struct content *old = transfer->from->content;
    for (uint32_t i = 0; i < old->captured.count; i++) {
        const struct value_def *value = &old->values.at[old->captured.at[i]];
        if (value->kind == wanted->kind &&
            content_rebind(transfer->to->content, value->of) == wanted->of)
            return capture->values[i];
    }
    return NAN;
}

void transfer_group(const struct transfer *transfer, const struct group *from, struct group *to) {
    const struct content *content = transfer->to->content;
    EACH (old, &from->effects) {
        struct effect effect = *old;
        effect.def = content_rebind(content, old->def);
        if (!effect.def) continue;
        effect.lender = to->id;
        effect.chain = NULL;
        effect.capture = old->capture && content->captured.count ? capture_new(content) : NULL;
        for (uint32_t i = 0; effect.capture && i < content->captured.count; i++)
            effect.capture->values[i] =
                captured_as(transfer, old->capture, &content->values.at[content->captured.at[i]]);
        array_push(&to->effects, effect);
    }
    EACH (old, &from->stamps) {
        const struct effect_stamp stamp = {content_rebind(content, old->def), old->wall_ms,
                                           old->node};
        if (stamp.def) array_push(&to->stamps, stamp);
    }
}

/* A door that play has left as its definition had it follows the new definition. */
static void carry_doors(const struct zone *from, struct zone *to) {
    EACH (old, &from->def->doors) {
        const bool is_open = door_is_open(from, old->word);
        for (uint32_t i = 0; is_open != old->open && i < to->def->doors.count; i++) {
            if (text_equal(to->def->doors.at[i].id, old->id))
                doors_set_open(&to->doors, i + 1, is_open);
        }
    }
}

static void carry_encounters(struct world *world, const struct zone *from, struct zone *to) {
    for (uint32_t i = 0; i < from->def->encounters.count; i++) {
        EACH (def, &to->def->encounters) {
            if (from->encounters[i].is_on && text_equal(def->id, from->def->encounters.at[i].id))
                encounters_resume(world, to, def, &from->encounters[i]);
        }
    }
}

static struct zone *carry_instance(const struct transfer *transfer, const struct zone *from,
                                   const struct zone_def *def) {
    struct world *world = transfer->to;
    struct zone *zone = zone_open(world, def);
    zone->is_instance = true;
    EACH (guest, &from->admitted) array_push(&zone->admitted, *guest);
    alarm_set(world, NULL, &zone->closing,
              from->closing.set ? from->closing.at_ms : world->now_ms + def->empty_ms,
              ALARM_INSTANCE, zone->index);
    EACH_POINTER (old, &transfer->from->content->variables) {
        const struct variable_def *variable = content_rebind(world->content, old);
        if (variable && variable_is_set(from->variables, old))
            variable_restore(world->content, &zone->variables, variable,
                             from->variables[old->is.index]);
    }
    return zone;
}

static void carry_placement(const struct zone *from, struct zone *to) {
    to->is_elsewhere = from->is_elsewhere;
    EACH (host, &from->hosts) array_push(&to->hosts, *host);
}

void transfer_zones(struct transfer *transfer) {
    const struct world *old = transfer->from;
    struct world *world = transfer->to;
    transfer->zones = memory_new(old->zones.count, sizeof(struct zone *));
    EACH_POINTER (from, &old->zones) {
        const struct zone_def *def = content_rebind(world->content, from->def);
        const bool is_open = from->def->instanced ? from->is_instance && !from->is_closed : true;
        if (!def || def->instanced != from->def->instanced) continue;
        if (from == world_zone(old, from->def)) carry_placement(from, world_zone(world, def));
        if (!is_open) continue;
        struct zone *zone = transfer->zones[from->index] =
            def->instanced ? carry_instance(transfer, from, def) : world_zone(world, def);
        carry_doors(from, zone);
        carry_encounters(world, from, zone);
    }
    transfer_group(transfer, &old->everyone, &world->everyone);
    EACH_POINTER (from, &old->content->factions) {
        const struct faction_def *faction = content_rebind(world->content, from);
        if (faction)
            transfer_group(transfer, &old->factions[from->is.index],
                           &world->factions[faction->is.index]);
    }
}

static void carry_stock(const struct transfer *transfer, const struct shop_def *from,
                        const struct shop_def *to) {
    EACH (old, &from->offers) {
        for (uint32_t i = 0; old->stock && i < to->offers.count; i++) {
            const struct offer_def *offer = &to->offers.at[i];
            if (!offer->stock || !text_equal(offer->id, old->id)) continue;
            const struct shelf shelf = transfer->from->shelves[old->shelf];
            transfer->to->shelves[offer->shelf] =
                (struct shelf){whole_min(shelf.sold, offer->stock), shelf.since_ms};
        }
    }
}

static void carry_drop(const struct transfer *transfer, const struct drop *old) {
    struct world *world = transfer->to;
    const struct definition *table =
        old->cause.by ? content_find_saved(world->content, KIND_LOOT, old->cause.by) : NULL;
    struct drop drop = {.thing = old->thing,
                        .item.count = old->item.count,
                        .currency = content_rebind(world->content, old->currency),
                        .cause = {old->cause.name, table ? table->id : NULL}};
    drop.thing.zone = transfer->zones[old->thing.zone->index];
    if (drop.thing.zone &&
        (drop.currency || (old->item.def && item_rebind(world, &old->item, &drop.item))))
        ground_put_back(world, &drop, old->end.at_ms);
}

static int compare_things(const void *left, const void *right) {
    const uint64_t a = (*(const struct thing *const *)left)->id;
    const uint64_t b = (*(const struct thing *const *)right)->id;
    return a < b ? -1 : a > b;
}

void transfer_goods(const struct transfer *transfer) {
    EACH_POINTER (from, &transfer->from->content->shops) {
        const struct shop_def *shop = content_rebind(transfer->to->content, from);
        if (shop) carry_stock(transfer, from, shop);
    }
    ARRAY(const struct thing *) drops = {0};
    uint32_t cursor = 0;
    for (const struct thing *thing = NULL;
         (thing = id_map_next(&transfer->from->things, &cursor));) {
        if (thing->kind == THING_DROP) array_push(&drops, thing);
    }
    array_sort(&drops, compare_things);
    EACH_POINTER (thing, &drops) carry_drop(transfer, (const struct drop *)thing);
    array_free(&drops);
}

static int compare_accounts(const void *left, const void *right) {
    const uint64_t a = (*(const struct account *const *)left)->id;
    const uint64_t b = (*(const struct account *const *)right)->id;
    return a < b ? -1 : a > b;
}

void transfer_run(struct vault *vault, const struct content *content) {
    const struct world *old = vault->world;
    vault_write_due(vault);
    struct world *world =
        world_create_empty(content, old->random.state, old->ids, old->wall_offset_ms);
    world->now_ms = old->now_ms;
    placement_start(world, old->node);
    world->spare_ids = old->spare_ids;
    world->last_revision = old->last_revision;
    world->hidings = old->hidings + (old->hidings > 0);
    struct transfer transfer = {old, world};
    vault->world = world;
    transfer_zones(&transfer);

    ARRAY(struct account *) accounts = {0};
    uint32_t cursor = 0;
    for (struct account *account = NULL; (account = id_map_next(&vault->accounts, &cursor));) {
        if (!account->is_loading) array_push(&accounts, account);
    }
    array_sort(&accounts, compare_accounts); /* so that a replay does the same */
    EACH_POINTER (account, &accounts) account_reread(vault, account, old);
    array_free(&accounts);

    transfer_actors(&transfer);
    transfer_goods(&transfer);
    hooks_start_game_schedules(world);
    transfer_settle(&transfer);
    free(transfer.zones);
}
