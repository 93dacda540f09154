/* The list of queries, and preview. */
#include "protocol/queries.h"

#include "game/economy/ground.h"
#include "game/economy/trade.h"
#include "game/items/bag.h"
#include "game/items/equipment.h"
#include "game/progression/aspects.h"
#include "game/stats/values.h"

const struct command_spec *commands_next(uint32_t *cursor) {
    static const struct command_spec *const queries[] = {&explain_command,
                                                         &preview_command,
                                                         &describe_command,
                                                         &shop_list_command,
                                                         &skill_options_command,
                                                         &battle_options_command,
                                                         NULL};
    uint32_t changing = 0;
    while (game_commands[changing]) changing++;
    const uint32_t index = (*cursor)++;
    return index < changing ? game_commands[index] : queries[index - changing];
}

static const struct item *find_shown(const struct command *command, uint64_t id) {
    const struct actor *actor = actor_keeper(command->actor);
    const struct drop *drop = ground_find(command->world, actor, id);
    if (drop && drop->item.def) return &drop->item;
    EACH (sale, &actor->sales) {
        if (sale->item.id == id) return &sale->item;
    }
    const struct trade_side *other = actor->trade ? trade_side_of(actor, false) : NULL;
    for (uint32_t i = 0; other && i < other->offer.count; i++) {
        if (other->offer.items[i].id == id) return item_find(other->actor, id);
    }
    return NULL;
}

bool query_item(const struct command *command, struct item_choice choice, struct item *item) {
    const struct item *found = item_choose(command->actor, choice, PLACE_BAG, command->error);
    if (!found && choice.id) found = find_shown(command, choice.id);
    *item = found ? *found : (struct item){.def = choice.def, .count = 1};
    return item->def != NULL;
}

void query_write_unmet(struct buffer *out, const struct error *error) {
    write_object(out, NULL);
    error_write_members(out, error);
    write_object_end(out);
}

static void write_differences(struct buffer *out, const struct content *content,
                              const struct actor *now, const struct actor *then) {
    write_object(out, "stats");
    EACH_POINTER (stat, &content->stats) {
        const uint32_t value = value_of_stat(stat);
        if (stat->visible == VISIBLE_SERVER || now->values[value] == then->values[value]) continue;
        write_object(out, stat->is.id);
        write_number(out, "from", now->values[value]);
        write_number(out, "to", then->values[value]);
        write_object_end(out);
    }
    write_object_end(out);
}

struct preview_arguments {
    struct item_choice item;
    const struct slot_def *slot;
};

bool query_write_preview(const struct command *command, const struct item *item,
                         const struct slot_def *slot) {
    struct world *world = command->world;
    const bool is_worn =
        item->place == PLACE_EQUIPPED && item_wearer(command->actor, item) == command->actor;
    slot = is_worn && !slot ? world->content->slots.at[item->position]
                            : equipment_choose_slot(command->world, command->actor, item->def, slot,
                                                    command->error);
    if (!slot) return false;

    struct actor trial = trial_begin(world, command->actor);
    if (!is_worn) equipment_try_on(world, &trial, item, slot);
    write_text(command->result, "slot", slot->is.id);
    write_differences(command->result, world->content, command->actor, &trial);
    trial_end(&trial);
    struct error unmet;
    write_array(command->result, "unmet");
    if (!is_worn &&
        !(aspects_check_not_worn(world->content, command->actor, item->def, slot, &unmet) &&
          equipment_check_requirement(world, command->actor, item, slot, &unmet)))
        query_write_unmet(command->result, &unmet);
    write_array_end(command->result);
    return true;
}

static bool handle_preview(const struct command *command, const void *given) {
    const struct preview_arguments *arguments = given;
    struct item item;
    return query_item(command, arguments->item, &item) &&
           query_write_preview(command, &item, arguments->slot);
}

const struct command_spec preview_command = {
    .op = {"preview", "Says what equipping an item would change.",
           .arguments = FIELDS(
               {AT(preview_arguments, item), FIELD_ITEM,
                "Its own, one offered to it in a trade, or a drop's id. With a definition's id, it "
                "need not own one.",
                .required = true},
               {AT(preview_arguments, slot), FIELD_REF, "As for `equip`.", .kind = KIND_SLOT},
               UNIT_FIELD),
           .result =
               FIELDS({RESULT("slot"), FIELD_TEXT, "Where it would go.", .required = true},
                      {RESULT("stats"), FIELD_JSON, "`{from, to}` for each stat that would change.",
                       .required = true},
                      {RESULT("unmet"), FIELD_JSON,
                       "A list of errors: the requirements that do not hold.", .required = true})},
    .handle = handle_preview,
    .when_dead = true,
    .is_query = true,
};
