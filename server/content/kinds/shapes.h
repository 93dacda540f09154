/* What the files that declare the kinds share. */
#pragma once

#include "content/reader.h"

extern const struct shape function_shape, table_shape, tag_shape, stat_shape, pool_shape,
    modifier_shape, currency_shape, slot_shape, item_shape, damage_type_shape, diminishing_shape,
    effect_shape, ability_shape, faction_shape, zone_shape, actor_shape, quest_shape;

#define VISIBLE_FIELD(type, default_name) \
    { \
        AT(type, visible), FIELD_CHOICE, "Who is told of it.", .choices = visibility_names, \
                                                               .fallback = "\"" default_name "\"" \
    }

#define GRANT_FIELDS(type, modifier_scope) \
    {NAMED("modifiers", type, grants.modifiers), FIELD_LIST, "Changes to the holder's stats.", \
     .shape = &modifier_shape, .scope = (modifier_scope)}, \
        {NAMED("tags", type, grants.tags), FIELD_REFS, "Tags that the holder has meanwhile.", \
         .kind = KIND_TAG}, \
        {NAMED("abilities", type, grants.abilities), FIELD_REFS, \
         "Abilities that the holder has meanwhile.", .kind = KIND_ABILITY}, \
    { \
        NAMED("immune", type, grants.immune), FIELD_REFS, \
            "Effects with one of these tags cannot be applied to the holder.", .kind = KIND_TAG \
    }
