/* What the files that declare kinds and actions share. */
#pragma once

#include "content/reader.h"

extern const struct shape function_shape, table_shape, tag_shape, stat_shape, pool_shape,
    modifier_shape, currency_shape, slot_shape, item_shape, damage_type_shape, diminishing_shape,
    effect_shape, ability_shape, faction_shape, zone_shape, actor_shape, quest_shape,
    variable_shape, cooldown_shape, projectile_shape, volume_shape, tree_shape, graph_shape,
    op_shape, hook_shape, damage_shape;
extern const struct shape rarity_shape, affix_shape, set_shape, loot_shape, shop_shape,
    recipe_shape, bag_shape, stash_shape, ground_shape, trade_shape;

#define SHORTEST_SECONDS 0.001

#define VISIBLE_FIELD(type, default_name) \
    { \
        AT(type, visible), FIELD_CHOICE, "Who is told of it.", \
            .choices = visibility_names, .fallback = "\"" default_name "\"", .shown = true \
    }

/* clang-format off */

/* `member` is the struct grants. Its hooks may use `hook_scope`, and `amount`. */
#define PASSIVE_FIELDS(type, member, modifier_scope, hook_scope) \
    {NAMED("modifiers", type, member.modifiers), FIELD_LIST, "Changes to the holder's stats and abilities.", \
     .shape = &modifier_shape, .scope = (modifier_scope), .shown = true, .is_grant = true}, \
    {NAMED("tags", type, member.tags), FIELD_REFS, "Tags that the holder has meanwhile.", .kind = KIND_TAG, .shown = true, .is_grant = true}, \
    {NAMED("immune", type, member.immune), FIELD_REFS, \
     "Effects with one of these tags cannot be applied to the holder.", .kind = KIND_TAG}, \
    {NAMED("immune_damage", type, member.immune_damage), FIELD_REFS, \
     "Damage of these types does nothing to the holder.", .kind = KIND_DAMAGE_TYPE}, \
    {NAMED("auras", type, member.auras), FIELD_REFS, \
     "Volumes that follow the holder while it lives.", .kind = KIND_VOLUME}, \
    {NAMED("hooks", type, member.hooks), FIELD_LIST, "What the holder does when something happens.", \
     .shape = &hook_shape, .scope = (hook_scope) | USES_AMOUNT}

#define GRANT_FIELDS(type, modifier_scope, hook_scope) \
    PASSIVE_FIELDS(type, grants, modifier_scope, hook_scope), \
    {NAMED("abilities", type, grants.abilities), FIELD_REFS, \
     "Abilities that the holder has meanwhile.", .kind = KIND_ABILITY, .shown = true, .is_grant = true}, \
    {NAMED("ranks", type, grants.ranks), FIELD_AMOUNTS, \
     "The same, each at a rank. Of several sources, the highest rank counts.", .kind = KIND_ABILITY, \
     .scope = SCOPE_CONSTANT, .shown = true, .is_grant = true}

/* `member` is the struct trigger. */
#define TRIGGER_FIELDS(type_name, member) \
    {NAMED("event", type_name, member.moment), FIELD_CHOICE, "The [moment](#moments).", .choices = moment_names}, \
    {NAMED("ability", type_name, member.ability), FIELD_REF, "Only by this ability.", .kind = KIND_ABILITY}, \
    {NAMED("effect", type_name, member.effect), FIELD_REF, "Only of or by this effect.", .kind = KIND_EFFECT}, \
    {NAMED("tag", type_name, member.tag), FIELD_REF, \
     "Only of this tag, or by a hit, an ability or an effect that has it.", .kind = KIND_TAG}, \
    {NAMED("type", type_name, member.type), FIELD_REF, \
     "Only a hit with a part of this type, which is then the `amount`.", .kind = KIND_DAMAGE_TYPE}, \
    {NAMED("stat", type_name, member.stat), FIELD_REF, "Only of this stat.", .kind = KIND_STAT}, \
    {NAMED("item", type_name, member.item), FIELD_REF, "Only of this item.", .kind = KIND_ITEM}, \
    {NAMED("zone", type_name, member.zone), FIELD_REF, "Only of this zone.", .kind = KIND_ZONE}, \
    {NAMED("signal", type_name, member.signal), FIELD_WORD, "Only of this signal."}

/* `member` is the struct sieve. */
#define SIEVE_FIELDS(type, member) \
    {NAMED("side", type, member.side), FIELD_CHOICE, "Whom it affects.", .choices = side_names, \
     .fallback = "\"enemy\""}, \
    {NAMED("self", type, member.self), FIELD_BOOL, "Its owner counts as an ally.", .fallback = "true"}, \
    {NAMED("dead", type, member.dead), FIELD_BOOL, "It affects the dead, and not the living."}, \
    {NAMED("through_walls", type, member.through_walls), FIELD_BOOL, "Walls do not stop it."}, \
    {NAMED("filter", type, member.filter), FIELD_FORMULA, "Must hold for each, as the `target`."}

#define AREA_FIELDS(type, shape_names) \
    {NAMED("shape", type, area.shape), FIELD_CHOICE, "An actor is in it when its position is.", \
     .choices = (shape_names), .fallback = "\"circle\"", .shown = true}, \
    {NAMED("radius", type, area.radius), FIELD_FORMULA, "Of a circle or a cone, or of each jump of a chain.", .shown = true}, \
    {NAMED("angle", type, area.angle), FIELD_FORMULA, "A cone's whole width, in degrees.", .shown = true}, \
    {NAMED("length", type, area.length), FIELD_FORMULA, "Of a line.", .shown = true}, \
    {NAMED("width", type, area.width), FIELD_FORMULA, "Of a line.", .shown = true}, \
    SIEVE_FIELDS(type, area.sieve)

#define ROLL_FIELDS(type, member) \
    {NAMED("roll", type, member.rolled), FIELD_BOOL, "The item gets a rarity by weight, and that rarity's affixes."}, \
    {NAMED("rarity", type, member.rarity), FIELD_REF, "It is rolled at this rarity.", .kind = KIND_RARITY}, \
    {NAMED("level", type, member.level), FIELD_FORMULA, \
     "Its item level. By default that of the loot, or else the character's."}

/* clang-format on */

extern const struct shape elite_shape, dialogue_shape, destination_shape;

/* A zone's `expand`: loads its map, and adds the map's objects to what was written. */
json_t *zone_add_map_objects(struct reader *reader, const json_t *written, void *value);
/* For a path that no content file has in full: true if it leads into an object of a zone's map. */
bool zone_locate_in_map(const struct content *content, const char *path, struct problem *problem);
/* Once every zone has been read. */
void destination_check(struct reader *reader, struct destination *destination);
void zones_check_destinations(struct reader *reader);
/* Questions' `resolve`. What they name is looked for once every zone has been read. */
const void *regions_resolve(struct reader *reader, const char *name, struct error *error);
const void *doors_resolve(struct reader *reader, const char *name, struct error *error);

void goods_check(struct reader *reader, struct goods *goods);
void rolling_check_item(struct reader *reader, struct item_def *item);

extern const struct shape skill_tree_shape, skill_shape, respec_shape, synergy_shape,
    aspect_tier_shape, aspects_shape, roster_shape, honor_shape, run_shape, battle_shape;

/* Once every skill has been read. */
void skills_link(struct reader *reader);
void aspects_check_item(struct reader *reader, struct item_def *item);
