#include "game/progression/respec.h"

#include "base/number.h"
#include "game/items/equipment.h"
#include "game/items/wallet.h"
#include "game/progression/skills.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/reach.h"

struct respec_arguments {
    enum { RESPEC_ALL, RESPEC_SKILLS, RESPEC_ATTRIBUTES } points;
};

struct quote {
    int64_t skill_points, attribute_points, price;
    bool has_skills;
};

static bool make_quote(const struct command *command, const struct respec_arguments *arguments,
                       struct quote *quote) {
    const struct content *content = command->world->content;
    struct actor *actor = command->actor;
    if (content->game.respec.policy == RESPEC_OFF)
        return refuse(command->error, ERROR_FORBIDDEN, "this game has no respec");
    quote->has_skills = arguments->points != RESPEC_ATTRIBUTES && actor->skills.count;
    quote->skill_points = quote->has_skills ? skills_spent(actor) : 0;
    for (uint32_t i = 0; arguments->points != RESPEC_SKILLS && i < content->stats.count; i++)
        quote->attribute_points =
            whole_min(quote->attribute_points + actor->allocated[i], WHOLE_MAX);
    struct scene scene = scene_of(command->world, actor);
    scene.amount = (double)(quote->skill_points + quote->attribute_points);
    quote->price = number_to_count(number_ceil(formula_or(content->game.respec.price, &scene, 0)));
    return true;
}

static void write_quote(struct buffer *out, const struct respec_def *respec,
                        const struct quote *quote) {
    write_integer(out, "skill_points", quote->skill_points);
    write_integer(out, "attribute_points", quote->attribute_points);
    write_integer(out, "price", quote->price);
    if (respec->currency) write_text(out, "currency", respec->currency->is.id);
}

static void refund_attributes(struct world *world, struct actor *actor, int64_t points) {
    EACH_POINTER (stat, &world->content->stats) {
        actor->allocated[stat->is.index] = 0;
        values_mark_stale(world, actor, value_of_base(stat));
    }
    actor->attribute_points = whole_min(actor->attribute_points + points, WHOLE_MAX);
    touch(world, actor, CHANGE_ATTRIBUTE_POINTS, VISIBLE_OWNER);
    values_pass_on(world, actor, VALUE_FACTS);
}

static bool handle_respec(const struct command *command, const void *given) {
    struct world *world = command->world;
    struct actor *actor = command->actor;
    const struct respec_def *respec = &world->content->game.respec;
    const struct scene scene = scene_of(world, actor);
    struct quote quote = {0};
    if (!make_quote(command, given, &quote)) return false;
    if (!quote.has_skills && !quote.attribute_points)
        return refuse(command->error, ERROR_WRONG_STATE, "there is nothing to take back");
    if (!reach_check_near(world, actor_keeper(actor), respec->keeper, command->error) ||
        !requirement_check(&scene, respec->requirement, "op", &(struct definition){.id = "respec"},
                           command->error) ||
        (quote.price && !wallet_check_has(actor, respec->currency, quote.price, command->error)))
        return false;

    if (quote.price) wallet_add(world, actor, respec->currency, -quote.price);
    if (quote.has_skills) skills_forget_all(world, actor);
    if (quote.attribute_points) refund_attributes(world, actor, quote.attribute_points);
    values_settle(world, actor);
    equipment_shed_unfit(world, actor);
    write_quote(command->result, respec, &quote);
    return true;
}

static bool handle_price(const struct command *command, const void *given) {
    struct quote quote = {0};
    if (!make_quote(command, given, &quote)) return false;
    write_quote(command->result, &command->world->content->game.respec, &quote);
    return true;
}

static const struct field argument_fields[] = {
    {AT(respec_arguments, points), FIELD_CHOICE, "Which kind.",
     .choices = CHOICES("all", "skills", "attributes"), .fallback = "\"all\""},
    UNIT_FIELD,
    {0},
};

static const struct field quote_fields[] = {
    {RESULT("skill_points"), FIELD_WHOLE, "How many come back.", .required = true},
    {RESULT("attribute_points"), FIELD_WHOLE, "How many come back.", .required = true},
    {RESULT("price"), FIELD_WHOLE, "What it costs.", .required = true},
    {RESULT("currency"), FIELD_TEXT, "In what, unless it is free."},
    {0},
};

const struct command_spec respec_command = {
    .op = {"respec",
           "Takes back every point that was spent. Gear whose `requires` no longer holds comes "
           "off, into the bag or overflow.",
           argument_fields, quote_fields, .keyed = true},
    .handle = handle_respec,
};

const struct command_spec respec_price_command = {
    .op = {"respec.price", "Says what `respec` would cost and give back.", argument_fields,
           quote_fields},
    .handle = handle_price,
    .when_dead = true,
    .is_query = true,
};
