#include "game/economy/ground.h"

#include <inttypes.h>

#include "base/text.h"
#include "game/alarms.h"
#include "game/items/bag.h"
#include "game/items/wallet.h"
#include "game/progression/aspects.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

/* Nobody would find what was put down in another node's zone. */
bool ground_has_room(const struct world *world, const struct actor *owner) {
    return owner->present && !owner->zone->is_elsewhere && owner->drops < DROPS_PER_ACTOR_MAX &&
           world->things.count < THINGS_MAX;
}

void ground_put(struct world *world, struct actor *owner, struct drop drop, enum visibility takers,
                struct point at) {
    struct drop *kept = memory_copy(&drop, sizeof drop);
    thing_add(world, &kept->thing, THING_DROP, owner, at, 0);
    kept->thing.visible = takers;
    owner->drops++;
    alarm_set(world, NULL, &kept->end, world->now_ms + world->content->game.loot.lasts_ms,
              ALARM_DROP, kept->thing.id);
}

void ground_put_back(struct world *world, const struct drop *drop, int64_t ends_ms) {
    struct drop *kept = memory_copy(drop, sizeof *drop);
    const struct thing *was = &drop->thing;
    kept->thing =
        (struct thing){was->id, THING_DROP, was->visible, was->zone, was->owner, was->version};
    thing_list(world, &kept->thing, was->at);
    struct actor *owner = actor_find_loaded(world, was->owner);
    if (owner) owner->drops++;
    alarm_set(world, NULL, &kept->end, ends_ms, ALARM_DROP, was->id);
}

void drop_free(struct drop *drop) {
    item_roll_free(drop->item.roll);
    free(drop);
}

void ground_on_end(struct world *world, uint64_t key) {
    struct drop *drop = id_map_get(&world->things, key);
    struct actor *owner = actor_find_loaded(world, drop->thing.owner);
    if (owner && owner->drops) owner->drops--;
    alarm_clear(world, &drop->end);
    thing_remove(world, &drop->thing);
    drop_free(drop);
}

void ground_clear(struct world *world, const struct zone *zone) {
    ARRAY(uint64_t) drops = {0};
    uint32_t cursor = 0;
    for (const struct thing *thing = NULL; (thing = id_map_next(&world->things, &cursor));) {
        if (thing->kind == THING_DROP && thing->zone == zone) array_push(&drops, thing->id);
    }
    EACH (id, &drops) ground_on_end(world, *id);
    array_free(&drops);
}

struct drop_arguments {
    struct item_choice item;
    int64_t count;
    uint64_t drop;
};

static bool handle_drop(const struct command *command, const void *given) {
    const struct drop_arguments *arguments = given;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    if (!world->content->game.loot.dropping)
        return refuse(command->error, ERROR_FORBIDDEN, "this game does not allow dropping items");
    struct item *item = item_choose(actor, arguments->item, PLACE_BAG, command->error);
    if (!item || !item_check_can_part(item, "dropped", true, command->error) ||
        !item_check_count(item, arguments->count, command->error))
        return false;
    if (!ground_has_room(world, actor))
        return refuse(command->error, ERROR_LIMIT_REACHED, "too much lies on the ground already");

    const struct drop drop = {
        .item = item_extract(world, actor, item, arguments->count ? arguments->count : item->count),
        .cause = {"item.pick_up"}};
    ground_put(world, actor, drop, VISIBLE_PUBLIC, actor_position(world, actor));
    holdings_changed(world, actor);
    return true;
}

const struct command_spec item_drop_command = {
    .op = {"item.drop",
           "Puts items on the ground, for anyone to pick up. They are lost when their time is up, "
           "or the server restarts.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(drop_arguments, item), FIELD_ITEM, "A stack in the bag.", .required = true},
               {AT(drop_arguments, count), FIELD_WHOLE, "How many. By default, all of it.",
                .min = 1})},
    .handle = handle_drop,
};

struct drop *ground_find(struct world *world, const struct actor *actor, uint64_t id) {
    struct drop *drop = id_map_get(&world->things, id);
    return drop && drop->thing.kind == THING_DROP && drop->thing.zone == actor->zone &&
                   thing_is_for(world, &drop->thing, actor)
               ? drop
               : NULL;
}

/* Of those in its view; of several as near, the oldest. */
static struct drop *find_nearest(struct world *world, const struct actor *actor) {
    const struct point here = actor_position(world, actor);
    double least = actor->zone->def->view_radius;
    struct drop *nearest = NULL;
    things_search(actor->zone, here, least, &world->nearby);
    EACH_POINTER (spot, &world->nearby) {
        const struct thing *thing = OWNER_OF_SPOT(struct thing, spot);
        const double distance = point_distance(here, thing->at);
        if (distance > least || (nearest && distance == least && thing->id > nearest->thing.id))
            continue;
        struct drop *drop = ground_find(world, actor, thing->id);
        if (!drop) continue;
        nearest = drop;
        least = distance;
    }
    return nearest;
}

static bool handle_pick_up(const struct command *command, const void *given) {
    const uint64_t id = ((const struct drop_arguments *)given)->drop;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    struct drop *drop = id ? ground_find(world, actor, id) : find_nearest(world, actor);
    if (!drop && !id) return refuse(command->error, ERROR_NOT_FOUND, "nothing lies here for you");
    if (!drop)
        return refuse(command->error, ERROR_NOT_FOUND, "there is no drop %" PRIu64 " for you here",
                      id);
    const struct definition *def = drop->currency ? &drop->currency->is : &drop->item.def->is;
    const bool is_loot = !drop->currency && text_equal(drop->cause.name, "loot");
    struct item kept = drop->item;
    if (is_loot) kept.count = aspects_count_kept(world->content, actor, kept.def, kept.count);
    if (!reach_check(world, actor, drop->thing.at, world->content->game.loot.range, "op",
                     &(struct definition){.id = "item.pick_up"}, command->error) ||
        !(drop->currency
              ? wallet_check_room(actor, drop->currency, drop->item.count, command->error)
              : bag_check_room(world, actor, &kept, command->error)))
        return false;

    write_text(command->result, "def", def->id);
    write_integer(command->result, "count", drop->item.count);
    world->cause = drop->cause;
    if (is_loot)
        drop->item.count =
            aspects_convert_duplicates(world, actor, drop->item.def, drop->item.count);
    if (drop->currency) wallet_add(world, actor, drop->currency, drop->item.count);
    else bag_receive(world, actor, drop->item);
    if (drop->item.count) drop->item.roll = NULL;
    ground_on_end(world, drop->thing.id);
    holdings_changed(world, actor);
    return true;
}

const struct command_spec item_pick_up_command = {
    .op = {"item.pick_up", "Takes all of something on the ground, or none of it.", .keyed = true,
           .arguments = FIELDS({AT(drop_arguments, drop), FIELD_ID,
                                "Its key in `drops`. By default, the nearest."}),
           .result = FIELDS({RESULT("def"), FIELD_TEXT, "The item or currency.", .required = true},
                            {RESULT("count"), FIELD_WHOLE, "How many.", .required = true})},
    .handle = handle_pick_up,
};
