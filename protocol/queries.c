/* explain and preview. */
#include "protocol/queries.h"

#include "base/number.h"
#include "game/items/bag.h"
#include "game/items/equipment.h"
#include "game/stats/modifiers.h"
#include "game/stats/values.h"

enum { SHOWN_DECIMALS = 9 };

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

static void write_shown(struct buffer *out, const char *key, double number) {
    write_number(out, key, number_round_to(number, SHOWN_DECIMALS));
}

static void write_contribution(struct buffer *out, const struct contribution *contribution) {
    static const char *const source_names[] = {
        [SOURCE_ACTOR] = "actor", [SOURCE_ITEM] = "item", [SOURCE_EFFECT] = "effect"};
    const struct grant_source *source = &contribution->source;
    const bool hidden = source->effect && source->effect->def->visible == VISIBLE_SERVER;
    write_object(out, NULL);
    write_text(out, "from", hidden ? "hidden" : source_names[source->kind]);
    write_text(out, "source", hidden ? "hidden" : source->def->id);
    if (source->instance && !hidden) write_id(out, "instance", source->instance);
    write_text(out, "kind", modifier_kind_names[contribution->kind]);
    write_shown(out, "value", contribution->value);
    write_object_end(out);
}

/* Leaves out a step that changes nothing, but for the first. */
static void write_step(struct buffer *out, const char *name, double *running, double value,
                       bool always) {
    if (!always && number_compare(value, *running) == 0) return;
    write_object(out, NULL);
    write_text(out, "step", name);
    write_shown(out, "change", value - *running);
    write_shown(out, "value", value);
    write_object_end(out);
    *running = value;
}

static void write_steps(struct buffer *out, struct stat_base base,
                        const struct stat_working *working) {
    const double flat = base.own + base.allocated + base.growth + working->flat;
    double running = 0;
    write_array(out, "steps");
    write_step(out, "base", &running, base.own, true);
    write_step(out, "allocated", &running, base.own + base.allocated, false);
    write_step(out, "growth", &running, base.own + base.allocated + base.growth, false);
    write_step(out, "flat", &running, flat, false);
    write_step(out, "increased", &running, flat * working->increased, false);
    write_step(out, "more", &running, flat * working->increased * working->more, false);
    write_step(out, "override", &running, working->modified, false);
    write_step(out, working->limited < running ? "max" : "min", &running, working->limited, false);
    write_step(out, "round", &running, working->value, false);
    write_array_end(out);
}

struct explain_arguments {
    const struct stat_def *stat;
};

static bool handle_explain(const struct command *command, const void *given) {
    const struct stat_def *stat = ((const struct explain_arguments *)given)->stat;
    const struct stat_base base = stat_work_out_base(command->world, command->actor, stat);
    const struct stat_working working = stat_work_out(command->world, command->actor, stat);
    struct buffer *out = command->result;
    write_number(out, "value", working.value);
    write_shown(out, "base", command->actor->values[value_of_base(stat)]);
    write_array(out, "modifiers");
    for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++) {
        EACH (contribution, &command->world->contributions) {
            if (contribution->kind == kind) write_contribution(out, contribution);
        }
    }
    write_array_end(out);
    write_steps(out, base, &working);
    return true;
}

const struct command_spec explain_command = {
    .op = {"explain", "Says how one of the character's stats comes about.",
           .arguments = FIELDS({AT(explain_arguments, stat), FIELD_REF, "Which.", .required = true,
                                .kind = KIND_STAT}),
           .result =
               FIELDS({RESULT("value"), FIELD_NUMBER, "The stat.", .required = true},
                      {RESULT("base"), FIELD_NUMBER,
                       "Before modifiers, with allocated points and growth.", .required = true},
                      {RESULT("modifiers"), FIELD_JSON,
                       "A list of `from` (`actor`, `item`, `effect` or `hidden`), `source` (its "
                       "definition), `instance`, `kind` and `value`.",
                       .required = true},
                      {RESULT("steps"), FIELD_JSON,
                       "A list of `step`, `change` and the `value` after it. The changes add up to "
                       "the stat.",
                       .required = true})},
    .handle = handle_explain,
    .when_dead = true,
    .is_query = true,
};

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
