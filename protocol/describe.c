/* Tooltips: a definition's numbers as they are for one character. */
#include "base/number.h"
#include "base/text.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/known.h"
#include "game/actions/catalog.h"
#include "game/economy/crafting.h"
#include "game/items/equipment.h"
#include "game/items/rolling.h"

#include "game/quests/quests.h"
#include "game/scene.h"
#include "game/stats/modifiers.h"
#include "protocol/queries.h"

enum { SHOWN_DECIMALS = 4 };

struct tooltip {
    struct buffer *out;
    struct scene scene;
    unsigned
        unknown; /* what a formula cannot use here: the target of a cast that is not yet aimed */
    bool is_carried; /* by a projectile or a volume, which may well make more of itself */
};

static double value_with_luck(const struct tooltip *tooltip, const struct formula *formula,
                              const struct action *action, const void *of, enum luck luck) {
    struct scene scene = tooltip->scene;
    scene.luck = luck;
    const double value = formula_value(formula, &scene);
    return action && action->spec->show ? action->spec->show(&scene, action->arguments, of, value)
                                        : value;
}

/* A number, or {min, max} for a random one. */
static void write_range(const struct tooltip *tooltip, const char *key, double unlucky,
                        double lucky) {
    if (unlucky == lucky) {
        write_number(tooltip->out, key, lucky);
        return;
    }
    write_object(tooltip->out, key);
    write_number(tooltip->out, "min", fmin(unlucky, lucky));
    write_number(tooltip->out, "max", fmax(unlucky, lucky));
    write_object_end(tooltip->out);
}

/* `action` and `of` may be NULL. */
static void write_shown(const struct tooltip *tooltip, const char *key,
                        const struct formula *formula, const struct action *action,
                        const void *of) {
    if (!formula || (formula->uses & tooltip->unknown)) return;
    write_range(
        tooltip, key,
        number_round_to(value_with_luck(tooltip, formula, action, of, LUCK_LOWEST), SHOWN_DECIMALS),
        number_round_to(value_with_luck(tooltip, formula, action, of, LUCK_HIGHEST),
                        SHOWN_DECIMALS));
}

static void write_formula(const struct tooltip *tooltip, const char *key,
                          const struct formula *formula) {
    write_shown(tooltip, key, formula, NULL, NULL);
}

/* One of the ability's own numbers, with its modifiers. Times are in milliseconds. */
static void write_own(const struct tooltip *tooltip, const char *key, enum own_param own,
                      const struct formula *formula) {
    if (formula && (formula->uses & tooltip->unknown)) return;
    const bool is_time = own == PARAM_WINDUP || own == PARAM_RECOVERY || own == PARAM_COOLDOWN;
    struct scene scene = tooltip->scene;
    double ends[2];
    for (int i = 0; i < 2; i++) {
        scene.luck = i ? LUCK_HIGHEST : LUCK_LOWEST;
        ends[i] = is_time ? (double)ability_ms(&scene, own, formula)
                          : number_round_to(ability_number(&scene, own, formula), SHOWN_DECIMALS);
    }
    write_range(tooltip, key, ends[0], ends[1]);
}

static const void *pointer_in(const struct action *action, const struct field *field) {
    return *(const void *const *)((const char *)action->arguments + field->offset);
}

static bool names_a_secret(const struct action *action) {
    EACH_FIELD (field, action->spec->arguments.fields) {
        if (field->type == FIELD_REF && pointer_in(action, field) &&
            !definition_is_shown(field->kind, pointer_in(action, field)))
            return true;
    }
    return false;
}

static void write_actions(const struct tooltip *tooltip, const char *key,
                          const struct script *script);

/* A list that lands on actors who are not known yet. */
static void write_landing(const struct tooltip *tooltip, const char *key,
                          const struct script *script) {
    struct tooltip inner = *tooltip;
    inner.unknown |= USES_TARGET;
    if (script->count) write_actions(&inner, key, script);
}

/* What a projectile or a volume will do, beside the action that makes it. */
static void write_carried(const struct tooltip *tooltip, enum kind kind, const void *def) {
    if (tooltip->is_carried) return;
    struct tooltip inner = *tooltip;
    inner.is_carried = true;
    inner.unknown |= USES_AMOUNT | USES_TARGET;
    if (kind == KIND_PROJECTILE) {
        const struct projectile_def *projectile = def;
        write_landing(&inner, "on_hit", &projectile->on_hit);
        write_landing(&inner, "on_end", &projectile->on_end);
    }
    if (kind == KIND_VOLUME) {
        const struct volume_def *volume = def;
        write_formula(&inner, "radius", volume->area.radius);
        write_formula(&inner, "duration", volume->duration);
        write_formula(&inner, "period", volume->period);
        write_landing(&inner, "on_enter", &volume->on_enter);
        write_landing(&inner, "on_tick", &volume->on_tick);
        write_landing(&inner, "on_leave", &volume->on_leave);
        write_landing(&inner, "on_end", &volume->on_end);
    }
}

/* These are worked out for each candidate of a search, so no one number stands for them. */
static bool is_for_each_candidate(const struct field *field) {
    return text_equal(field->name, "filter") || text_equal(field->name, "sort");
}

static void write_argument(const struct tooltip *tooltip, const struct action *action,
                           const struct field *field) {
    const void *value = (const char *)action->arguments + field->offset;
    const struct amounts *amounts = value;
    if (field->type == FIELD_CHOICE && (*(const int *)value || field->required))
        write_text(tooltip->out, field->name, field->choices[*(const int *)value]);
    if (field->type == FIELD_FORMULA && !is_for_each_candidate(field))
        write_shown(tooltip, field->name, pointer_in(action, field), action, NULL);
    if (field->type == FIELD_TEXT && pointer_in(action, field))
        write_text(tooltip->out, field->name, pointer_in(action, field));
    if (field->type == FIELD_REF && pointer_in(action, field)) {
        const struct definition *named = pointer_in(action, field);
        write_text(tooltip->out, field->name, named->id);
        if (action->spec != &clear_action) write_carried(tooltip, field->kind, named);
    }
    if (field->type == FIELD_ACTIONS && ((const struct script *)value)->count) {
        if (field->adds & LANDS_ON_TARGET) write_landing(tooltip, field->name, value);
        else write_actions(tooltip, field->name, value);
    }
    if (field->type != FIELD_AMOUNTS || !amounts->count) return;
    write_object(tooltip->out, field->name);
    EACH (amount, amounts)
        write_shown(tooltip, ((const struct definition *)amount->of)->id, amount->formula, action,
                    amount->of);
    write_object_end(tooltip->out);
}

static void write_actions(const struct tooltip *tooltip, const char *key,
                          const struct script *script) {
    struct buffer *out = tooltip->out;
    struct tooltip rest = *tooltip;
    write_array(out, key);
    EACH (action, script) {
        if (names_a_secret(action)) continue;
        write_object(out, NULL);
        write_text(out, "do", action->spec->name);
        write_text(out, "on", role_names[action->on]);
        if (action->when) write_bool(out, "conditional", true);
        EACH_FIELD (field, action->spec->arguments.fields) write_argument(&rest, action, field);
        write_object_end(out);
        if (action->spec == &pick_action) rest.unknown |= USES_TARGET;
    }
    write_array_end(out);
}

static void write_heading(struct buffer *out, const struct definition *definition) {
    write_text(out, "def", definition->id);
    write_text(out, "name", definition_label(definition));
    if (definition->description) write_text(out, "description", definition->description);
}

static void write_grants(const struct tooltip *tooltip, const struct grants *grants) {
    struct buffer *out = tooltip->out;
    write_array(out, "modifiers");
    EACH (modifier, &grants->modifiers) {
        if (modifier->stat && modifier->stat->visible == VISIBLE_SERVER) continue;
        write_object(out, NULL);
        if (modifier->stat) write_text(out, "stat", modifier->stat->is.id);
        else write_text(out, "param", modifier->param);
        if (modifier->ability) write_text(out, "ability", modifier->ability->is.id);
        if (modifier->with && modifier->with->visible != VISIBLE_SERVER)
            write_text(out, "with", modifier->with->is.id);
        for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++)
            write_formula(tooltip, modifier_kind_names[kind], modifier->amounts[kind]);
        if (modifier->when) write_bool(out, "conditional", true);
        write_object_end(out);
    }
    write_array_end(out);
    write_array(out, "abilities");
    EACH_POINTER (ability, &grants->abilities) write_text(out, NULL, ability->is.id);
    write_array_end(out);
}

static void write_affixes(const struct tooltip *tooltip, const struct item_roll *roll) {
    struct buffer *out = tooltip->out;
    struct tooltip rolled = *tooltip;
    write_integer(out, "level", roll->level);
    write_array(out, "affixes");
    for (const struct rolled_affix *affix = roll->affixes; affix < roll->affixes + roll->count;
         affix++) {
        write_object(out, NULL);
        write_heading(out, &affix->def->is);
        write_text(out, "kind", affix->def->kind == AFFIX_PREFIX ? "prefix" : "suffix");
        write_integer(out, "tier", affix->tier);
        write_number(out, "value", rolled.scene.amount = affix->value);
        if (affix->tier <= affix->def->tiers.count)
            write_point(out, "range", affix->def->tiers.at[affix->tier - 1].range.at);
        write_grants(&rolled, &affix->def->grants);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_set(const struct tooltip *tooltip, const struct actor *actor,
                      const struct set_def *set) {
    struct buffer *out = tooltip->out;
    write_object(out, "set");
    write_heading(out, &set->is);
    write_array(out, "bonuses");
    EACH (bonus, &set->bonuses) {
        write_object(out, NULL);
        write_integer(out, "pieces", bonus->pieces);
        EACH (source, &actor->gear_sources) {
            if (source->grants == &bonus->grants) write_bool(out, "active", true);
        }
        write_grants(tooltip, &bonus->grants);
        write_object_end(out);
    }
    write_array_end(out);
    write_object_end(out);
}

static bool describe_item(const struct command *command, const struct tooltip *tooltip,
                          struct item_choice choice) {
    struct buffer *out = tooltip->out;
    struct item item;
    if (!query_item(command, choice, &item)) return false;
    const struct item_def *def = item.def;
    write_heading(out, &def->is);
    if (def->slot) write_text(out, "slot", def->slot);
    write_integer(out, "stack", def->stack);
    if (def->binds) write_text(out, "binds", binding_names[def->binds]);
    if (def->is_key) write_bool(out, "key", true);
    if (item_rarity(&item)) write_text(out, "rarity", item_rarity(&item)->is.id);
    if (item.roll) write_affixes(tooltip, item.roll);
    if (def->set) write_set(tooltip, command->actor, def->set);
    write_grants(tooltip, &def->grants);
    write_actions(tooltip, "on_use", &def->on_use);
    struct error unmet;
    const struct slot_def *slot =
        item.place == PLACE_EQUIPPED
            ? command->world->content->slots.at[item.position]
            : equipment_choose_slot(command->world, command->actor, def, NULL, &unmet);
    write_array(out, "unmet");
    if (!equipment_check_requirement(command->world, command->actor, &item, slot, &unmet))
        query_write_unmet(out, &unmet);
    write_array_end(out);
    return true;
}

static void write_amounts(const struct tooltip *tooltip, const char *key,
                          const struct amounts *amounts) {
    write_object(tooltip->out, key);
    EACH (amount, amounts)
        write_integer(tooltip->out, ((const struct definition *)amount->of)->id,
                      number_to_count(formula_value(amount->formula, &tooltip->scene)));
    write_object_end(tooltip->out);
}

static void describe_recipe(const struct command *command, const struct tooltip *tooltip,
                            const struct recipe_def *def) {
    write_heading(tooltip->out, &def->is);
    write_amounts(tooltip, "takes", &def->takes);
    write_amounts(tooltip, "costs", &def->costs);
    write_amounts(tooltip, "gives", &def->gives);
    write_actions(tooltip, "actions", &def->actions);
    write_array(tooltip->out, "unmet");
    if (!crafting_check(command, def)) query_write_unmet(tooltip->out, command->error);
    write_array_end(tooltip->out);
}

static void write_unmet_by_cast(const struct command *command, const struct tooltip *tooltip,
                                const struct ability_def *def) {
    struct buffer *out = tooltip->out;
    struct error unmet;
    unsigned cost_uses = 0;
    EACH (cost, &def->cost) cost_uses |= cost->formula->uses;
    write_array(out, "unmet");
    if (!cast_check_known(command->world, command->actor, def, &unmet))
        query_write_unmet(out, &unmet);
    if (!cast_check_combo(&tooltip->scene, &unmet)) query_write_unmet(out, &unmet);
    if (!(def->requirement && (def->requirement->uses & tooltip->unknown)) &&
        !cast_check_requirement(&tooltip->scene, &unmet))
        query_write_unmet(out, &unmet);
    if (!cast_check_cooldown(&tooltip->scene, &unmet)) query_write_unmet(out, &unmet);
    if (!(cost_uses & tooltip->unknown) && !cast_check_cost(&tooltip->scene, &unmet))
        query_write_unmet(out, &unmet);
    write_array_end(out);
}

static void write_params(const struct tooltip *tooltip, const struct ability_def *def) {
    write_object(tooltip->out, "params");
    EACH (param, &def->params) {
        if (param->formula->uses & tooltip->unknown) continue;
        write_number(tooltip->out, param->name,
                     number_round_to(param_modify(&tooltip->scene, param->name,
                                                  formula_value(param->formula, &tooltip->scene)),
                                     SHOWN_DECIMALS));
    }
    write_object_end(tooltip->out);
}

static void write_costs(const struct tooltip *tooltip, const struct amounts *costs) {
    write_object(tooltip->out, "cost");
    EACH (cost, costs) {
        if (definition_is_shown(KIND_POOL, cost->of))
            write_own(tooltip, ((const struct definition *)cost->of)->id, PARAM_COST,
                      cost->formula);
    }
    write_object_end(tooltip->out);
}

static void write_channel(const struct tooltip *tooltip, const struct channel_def *channel) {
    write_object(tooltip->out, "channel");
    write_formula(tooltip, "duration", channel->duration);
    write_formula(tooltip, "period", channel->period);
    write_costs(tooltip, &channel->cost);
    write_actions(tooltip, "on_tick", &channel->on_tick);
    write_actions(tooltip, "on_end", &channel->on_end);
    write_object_end(tooltip->out);
}

static void describe_ability(const struct command *command, struct tooltip *tooltip,
                             const struct ability_def *def) {
    struct buffer *out = tooltip->out;
    tooltip->scene = ability_scene(command->world, command->actor, def);
    if (def->target != TARGET_SELF) tooltip->unknown |= USES_TARGET;
    write_heading(out, &def->is);
    write_text(out, "target", targeting_names[def->target]);
    if (def->range) write_own(tooltip, "range", PARAM_RANGE, def->range);
    write_own(tooltip, "windup_ms", PARAM_WINDUP, def->windup);
    write_own(tooltip, "recovery_ms", PARAM_RECOVERY, def->recovery);
    write_own(tooltip, "cooldown_ms", PARAM_COOLDOWN, def->cooldown);
    if (def->charges) write_own(tooltip, "charges", PARAM_CHARGES, def->charges);
    if (def->max_rank > 1) write_number(out, "rank", tooltip->scene.rank);
    if (def->has_passive) write_grants(tooltip, &def->passive);
    if (def->params.count) write_params(tooltip, def);
    if (def->channel.duration) write_channel(tooltip, &def->channel);
    if (def->toggle && definition_is_shown(KIND_EFFECT, def->toggle))
        write_text(out, "toggle", def->toggle->is.id);
    write_costs(tooltip, &def->cost);
    write_actions(tooltip, "actions", &def->actions);
    write_unmet_by_cast(command, tooltip, def);
}

static void write_objective(struct buffer *out, const struct objective_def *objective,
                            int64_t progress) {
    write_object(out, objective->id);
    if (objective->kill) write_text(out, "kill", objective->kill->is.id);
    if (objective->collect) write_text(out, "collect", objective->collect->is.id);
    if (objective->talk) write_text(out, "talk", objective->talk->is.id);
    if (objective->use) write_text(out, "use", objective->use->is.id);
    if (objective->reach) write_text(out, "reach", objective->reach);
    if (objective->zone) write_text(out, "zone", objective->zone->is.id);
    if (objective->stage > 1) write_integer(out, "stage", objective->stage);
    if (objective->description) write_text(out, "description", objective->description);
    write_integer(out, "count", objective->count);
    write_integer(out, "progress", progress);
    write_object_end(out);
}

static void describe_quest(const struct command *command, const struct tooltip *tooltip,
                           const struct quest_def *def) {
    struct buffer *out = tooltip->out;
    const struct quest *quest = quest_find(actor_keeper(command->actor), def);
    write_heading(out, &def->is);
    write_text(out, "title", def->title ? def->title : definition_label(&def->is));
    if (quest) write_text(out, "status", quest_status_names[quest->status]);
    if (def->repeat) write_text(out, "repeat", repetition_names[def->repeat]);
    if (def->giver) write_text(out, "giver", def->giver->is.id);
    if (def->turn_in) write_text(out, "turn_in", def->turn_in->is.id);
    write_object(out, "objectives");
    for (uint32_t i = 0; i < def->objectives.count; i++)
        write_objective(out, &def->objectives.at[i], quest ? quest->progress[i] : 0);
    write_object_end(out);
    write_actions(tooltip, "rewards", &def->rewards);
    struct error unmet;
    write_array(out, "unmet");
    if ((!quest || (quest->status == QUEST_DONE && def->repeat)) &&
        !quest_check_available(command->world, actor_keeper(command->actor), def, &unmet))
        query_write_unmet(out, &unmet);
    write_array_end(out);
}

struct describe_arguments {
    struct item_choice item;
    const struct ability_def *ability;
    const struct quest_def *quest;
    const struct recipe_def *recipe;
};

static bool handle_describe(const struct command *command, const void *given) {
    const struct describe_arguments *arguments = given;
    const bool has_item = arguments->item.id || arguments->item.def;
    if (has_item + (arguments->ability != NULL) + (arguments->quest != NULL) +
            (arguments->recipe != NULL) !=
        1)
        return refuse(command->error, ERROR_BAD_REQUEST,
                      "describe needs exactly one of 'item', 'ability', 'quest' and 'recipe'");
    struct tooltip tooltip = {.out = command->result,
                              .unknown = USES_RESULT,
                              .scene = scene_of(command->world, command->actor)};
    if (has_item) return describe_item(command, &tooltip, arguments->item);
    if (arguments->ability) describe_ability(command, &tooltip, arguments->ability);
    else if (arguments->recipe) describe_recipe(command, &tooltip, arguments->recipe);
    else describe_quest(command, &tooltip, arguments->quest);
    return true;
}

const struct command_spec describe_command = {
    .op = {"describe",
           "Gives a tooltip for one item, ability, quest or recipe, with its numbers as they are "
           "for this character. A random number is `{min, max}`; one that depends on a target is "
           "left out.",
           .arguments = FIELDS(
               {AT(describe_arguments, item), FIELD_ITEM, "As for `preview`."},
               {AT(describe_arguments, ability), FIELD_REF, "Or an ability.", .kind = KIND_ABILITY},
               {AT(describe_arguments, quest), FIELD_REF, "Or a quest.", .kind = KIND_QUEST},
               {AT(describe_arguments, recipe), FIELD_REF, "Or a recipe.", .kind = KIND_RECIPE},
               UNIT_FIELD),
           .result = FIELDS(
               {RESULT("def"), FIELD_TEXT, "Its id.", .required = true},
               {RESULT("name"), FIELD_TEXT, "Its name, or its id if it has none.",
                .required = true},
               {RESULT("description"), FIELD_TEXT, "As the game wrote it."},
               {RESULT("unmet"), FIELD_JSON,
                "A list of errors: why it cannot be equipped, used, cast or accepted now.",
                .required = true},
               {RESULT("slot"), FIELD_TEXT, "Item: where it is worn."},
               {RESULT("stack"), FIELD_WHOLE, "Item: how many share a cell."},
               {RESULT("modifiers"), FIELD_JSON,
                "Item, or passive ability: a list, shaped as in content."},
               {RESULT("abilities"), FIELD_JSON, "Item: the ids of those that it grants."},
               {RESULT("on_use"), FIELD_JSON, "Item: a list of actions, shaped as in content."},
               {RESULT("binds"), FIELD_TEXT, "Item: if it does."},
               {RESULT("key"), FIELD_BOOL, "Item: it is a key item."},
               {RESULT("rarity"), FIELD_TEXT, "Item: if it has one."},
               {RESULT("level"), FIELD_WHOLE, "Rolled item."},
               {RESULT("affixes"), FIELD_JSON,
                "Rolled item: a list of `def`, `name`, `kind`, `tier`, `value`, the tier's "
                "`range`, and the `modifiers` and `abilities` that this comes to."},
               {RESULT("set"), FIELD_JSON,
                "Item: its set's `def`, `name` and `bonuses`, each with `pieces` and perhaps "
                "`active`."},
               {RESULT("takes"), FIELD_JSON,
                "Recipe: a count for each item; `costs` and `gives` are alike."},
               {RESULT("target"), FIELD_TEXT, "Ability: what it is aimed at."},
               {RESULT("range"), FIELD_NUMBER, "Ability: absent if it has none."},
               {RESULT("windup_ms"), FIELD_JSON, "Ability."},
               {RESULT("recovery_ms"), FIELD_JSON, "Ability."},
               {RESULT("cooldown_ms"), FIELD_JSON, "Ability."},
               {RESULT("charges"), FIELD_NUMBER, "Ability: how many it holds."},
               {RESULT("rank"), FIELD_NUMBER, "Ability: if it has several."},
               {RESULT("params"), FIELD_JSON, "Ability: a number for each."},
               {RESULT("cost"), FIELD_JSON, "Ability: a number for each pool."},
               {RESULT("channel"), FIELD_JSON, "Ability: shaped as in content."},
               {RESULT("toggle"), FIELD_TEXT, "Ability: the effect that it switches."},
               {RESULT("actions"), FIELD_JSON,
                "Ability: a list of actions. Damage is as dealt, before the target's defences. "
                "A `launch` or a `place` also has the lists of what it makes."},
               {RESULT("title"), FIELD_TEXT, "Quest."},
               {RESULT("status"), FIELD_TEXT, "Quest: absent until it is accepted."},
               {RESULT("repeat"), FIELD_TEXT, "Quest: if it can be done again."},
               {RESULT("giver"), FIELD_TEXT, "Quest: an actor's definition."},
               {RESULT("turn_in"), FIELD_TEXT, "Quest: an actor's definition."},
               {RESULT("objectives"), FIELD_JSON,
                "Quest: shaped as in content, each with its `progress`."},
               {RESULT("rewards"), FIELD_JSON, "Quest: a list of actions."})},
    .handle = handle_describe,
    .when_dead = true,
    .is_query = true,
};
