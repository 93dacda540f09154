/* The list of queries, and preview. */
#include "protocol/queries.h"

#include "game/items/bag.h"
#include "game/items/equipment.h"

#include "game/stats/values.h"

const struct command_spec *commands_next(uint32_t *cursor) {
    static const struct command_spec *const queries[] = {&explain_command, &preview_command,
                                                         &describe_command, NULL};
    uint32_t changing = 0;
    while (game_commands[changing]) changing++;
    const uint32_t index = (*cursor)++;
    return index < changing ? game_commands[index] : queries[index - changing];
}

const struct item_def *query_item(const struct command *command, struct item_choice choice,
                                  const struct item **item) {
    *item = choice.def ? NULL : item_choose(command->actor, choice, PLACE_BAG, command->error);
    return *item ? (*item)->def : choice.def;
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

static bool handle_preview(const struct command *command, const void *given) {
    const struct preview_arguments *arguments = given;
    struct world *world = command->world;
    const struct item *item = NULL;
    const struct item_def *def = query_item(command, arguments->item, &item);
    const struct slot_def *slot =
        def ? equipment_choose_slot(command->actor, def, arguments->slot, command->error) : NULL;
    if (!slot) return false;
    const bool is_worn = item && item->place == PLACE_EQUIPPED;
    if (is_worn && !arguments->slot) slot = world->content->slots.at[item->position];

    struct actor trial = trial_begin(world, command->actor);
    if (!is_worn) equipment_try_on(world, &trial, arguments->item, def, slot);
    write_text(command->result, "slot", slot->is.id);
    write_differences(command->result, world->content, command->actor, &trial);
    trial_end(&trial);
    struct error unmet;
    write_array(command->result, "unmet");
    if (!is_worn && !equipment_check_requirement(world, command->actor, def, slot, &unmet))
        query_write_unmet(command->result, &unmet);
    write_array_end(command->result);
    return true;
}

const struct command_spec preview_command = {
    .op = {"preview", "Says what equipping an item would change.",
           .arguments = FIELDS(
               {AT(preview_arguments, item), FIELD_ITEM,
                "With a definition's id, the character need not own one.", .required = true},
               {AT(preview_arguments, slot), FIELD_REF, "As for `equip`.", .kind = KIND_SLOT}),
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
