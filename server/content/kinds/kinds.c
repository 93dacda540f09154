#include "content/kinds.h"
#include "content/kinds/shapes.h"

const char *const visibility_names[] = {"public", "party", "owner", "server", NULL};

const struct kind_spec kind_specs[KIND_COUNT] = {
    [KIND_FUNCTION] = {"functions", "function",
                       "A formula with a name, for other formulas to call.",
                       .shape = &function_shape, .is_word = true},
    [KIND_TABLE] =
        {"tables", "table",
         "Numbers for `table('id', key)` to look up. A key outside the table gets the nearest end.",
         .shape = &table_shape},
    [KIND_TAG] = {"tags", "tag",
                  "A counted, dotted mark on an actor: `cc.stun` answers to `cc`. A tag needs a "
                  "definition only to be hidden or named.",
                  .shape = &tag_shape, .shown = SHOWN},
    [KIND_STAT] = {"stats", "stat", "A number that is derived from its base and its modifiers.",
                   .shape = &stat_shape, .shown = SHOWN, .is_word = true},
    [KIND_POOL] = {"pools", "pool", "A number that is spent and refilled, between 0 and a maximum.",
                   .shape = &pool_shape, .shown = SHOWN, .is_word = true},
    [KIND_VARIABLE] = {"variables", "variable",
                       "A number that `set` changes and `var('id')` reads.",
                       .shape = &variable_shape, .shown = SHOWN},
    [KIND_COOLDOWN] = {"cooldowns", "shared cooldown",
                       "A cooldown that several abilities start and wait for.",
                       .shape = &cooldown_shape, .shown = SHOWN},
    [KIND_PROJECTILE] = {"projectiles", "projectile",
                         "Something that `launch` sends flying. In its formulas the holder and the "
                         "source are its owner.",
                         .shape = &projectile_shape, .shown = SHOWN},
    [KIND_VOLUME] = {"volumes", "volume",
                     "An area that lasts: `place` puts one down, and an aura is one that follows. "
                     "In its formulas the holder and the source are its owner.",
                     .shape = &volume_shape, .shown = SHOWN},
    [KIND_TREE] = {"trees", "tree",
                   "A behaviour tree, or any action with a name, for `tree` to run.",
                   .shape = &tree_shape},
    [KIND_GRAPH] = {"graphs", "graph",
                    "States and the transitions between them, for `graph` or an actor to run.",
                    .shape = &graph_shape, .shown = SHOWN},
    [KIND_OP] = {"ops", "op", "A request of the game's own. Clients send it as `game.ID`.",
                 .shape = &op_shape, .shown = SHOWN},
    [KIND_CURRENCY] = {"currencies", "currency", "A whole number in each character's wallet.",
                       .shape = &currency_shape, .shown = SHOWN},
    [KIND_SLOT] = {"slots", "slot", "A place to wear one item.", .shape = &slot_shape,
                   .shown = SHOWN},
    [KIND_DAMAGE_TYPE] = {"damage_types", "damage type",
                          "A kind of part that a hit can have. `game.damage.stages` says when each "
                          "of its formulas counts.",
                          .shape = &damage_type_shape, .shown = SHOWN},
    [KIND_DIMINISHING] = {"diminishing", "diminishing category",
                          "A category of effects that get shorter when they follow each other.",
                          .shape = &diminishing_shape},
    [KIND_FACTION] = {"factions", "faction",
                      "A side. Members of one faction are allies, unless it is its own enemy.",
                      .shape = &faction_shape, .shown = SHOWN},
    [KIND_ZONE] = {"zones", "zone", "A place in which actors meet: a rectangle, or a Tiled map.",
                   .shape = &zone_shape, .shown = SHOWN},
    [KIND_RARITY] = {"rarities", "rarity",
                     "How likely a rolled item is, and how many affixes it has.",
                     .shape = &rarity_shape, .shown = SHOWN},
    [KIND_AFFIX] = {"affixes", "affix",
                    "Something that an item can be rolled with. Its modifiers read the rolled "
                    "value as `amount`, and its hooks as `item_value()`.",
                    .shape = &affix_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_SET] = {"sets", "set", "Bonuses for wearing several different items of one set.",
                  .shape = &set_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_LOOT] =
        {"loot", "loot table",
         "What may drop. In its formulas the holder is the finder, and the target what was killed.",
         .shape = &loot_shape},
    [KIND_SHOP] = {"shops", "shop",
                   "Where to buy and sell. In its formulas the holder is the customer.",
                   .shape = &shop_shape, .shown = SHOWN},
    [KIND_RECIPE] = {"recipes", "recipe", "What `craft` takes and gives, as one change.",
                     .shape = &recipe_shape, .shown = SHOWN},
    [KIND_ELITE] = {"elites", "elite",
                    "What makes a monster an elite: effects drawn within a budget of danger.",
                    .shape = &elite_shape, .shown = SHOWN},
    [KIND_DIALOGUE] = {"dialogues", "dialogue",
                       "What an actor says. In its formulas the holder is the player, and the "
                       "target the speaker.",
                       .shape = &dialogue_shape, .shown = SHOWN},
    [KIND_ITEM] = {"items", "item", "Something to carry, wear or use.", .shape = &item_shape,
                   .shown = SHOWN_WITH_GRANTS},
    [KIND_EFFECT] = {"effects", "effect",
                     "Something that an actor bears for a time. Its `tags` also say what dispels "
                     "and blocks it.",
                     .shape = &effect_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_ABILITY] = {"abilities", "ability",
                      "Something to `cast`: a wind-up, then its actions, then a recovery.",
                      .shape = &ability_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_ACTOR] = {"actors", "actor", "A class for players, a monster or a bystander.",
                    .shape = &actor_shape, .shown = SHOWN},
    [KIND_SYNERGY] = {"synergies", "synergy",
                      "What an actor gains by wearing two aspects together.",
                      .shape = &synergy_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_SKILL_TREE] = {"skill_trees", "skill tree",
                         "A group of skills, for some classes or for all.",
                         .shape = &skill_tree_shape, .shown = SHOWN},
    [KIND_SKILL] = {"skills", "skill",
                    "A node of a skill tree. Its modifiers are multiplied by its rank, and its "
                    "`abilities` are granted at that rank.",
                    .shape = &skill_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_UNLOCK] =
        {"unlocks", "unlock",
         "Something that an account earns once and keeps, for `unlocked('id')` to ask about.",
         .shape = &honor_shape, .shown = SHOWN},
    [KIND_ACHIEVEMENT] = {"achievements", "achievement",
                          "The same, for `achieved('id')` and for clients to show.",
                          .shape = &honor_shape, .shown = SHOWN},
    [KIND_BATTLE] = {"battles", "battle",
                     "A fight in turns between two sides. In it, each of an actor's turns counts "
                     "as one second of its durations.",
                     .shape = &battle_shape, .shown = SHOWN_WITH_GRANTS},
    [KIND_RUN] = {"runs", "run", "An attempt whose state ends with it: whatever is marked `run`.",
                  .shape = &run_shape, .shown = SHOWN},
    [KIND_QUEST] = {"quests", "quest", "Objectives and their rewards.", .shape = &quest_shape,
                    .shown = SHOWN},
};

const struct field definition_fields[] = {
    {AT(definition, name), FIELD_TEXT, "What players see it called.", .shown = true},
    {AT(definition, description), FIELD_TEXT, "Text for a tooltip.", .shown = true},
    {AT(definition, meta), FIELD_META, "Anything, for clients.", .shown = true},
    {NAMED("extends", definition, id), FIELD_JSON,
     "The id of a definition of the same kind to start from. Objects are merged key by key, a list "
     "replaces the parent's, and `null` removes a key."},
    {AT(definition, renamed_from), FIELD_NAMES,
     "Earlier ids of it, which saves may still hold. It is not inherited."},
    {AT(definition, external), FIELD_BOOL,
     "An admin op gives, starts or summons it, so `questd check` takes it as within reach."},
    {0},
};

enum kind kind_find(const char *key) {
    enum kind kind = 0;
    while (kind < KIND_COUNT && !text_equal(kind_specs[kind].key, key)) kind++;
    return kind;
}

bool definition_is_shown(enum kind kind, const void *definition) {
    switch (kind) {
    case KIND_STAT: return ((const struct stat_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_POOL: return ((const struct pool_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_EFFECT: return ((const struct effect_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_VARIABLE: return ((const struct variable_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_VOLUME: return ((const struct volume_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_GRAPH: return ((const struct graph_def *)definition)->visible != VISIBLE_SERVER;
    case KIND_TAG: return ((const struct tag_def *)definition)->visible != VISIBLE_SERVER;
    default: return true;
    }
}

void check_at_least(struct reader *reader, const char *key, const struct formula *formula,
                    double least) {
    double value = 0;
    if (formula_is_literal(formula, &value) && value < least)
        reader_error(reader, key, "must be at least %g, not %g", least, value);
}

void check_in_zone(struct reader *reader, const char *key, const struct zone_def *zone,
                   struct optional_point point) {
    if (zone && zone->size.given && point.given && !zone_contains(zone, point.at))
        reader_error(reader, key,
                     "[%g, %g] is outside the zone '%s', which is %g by %g from [%g, %g]",
                     point.at.x, point.at.y, zone->is.id, zone->size.at.x, zone->size.at.y,
                     zone->origin.at.x, zone->origin.at.y);
    else if (zone && zone->size.given && point.given && !zone_is_walkable(zone, point.at))
        reader_error(reader, key, "[%g, %g] is inside a wall of the zone '%s'", point.at.x,
                     point.at.y, zone->is.id);
}
