/* What content may tell the game to do, and ask of it. */
#include "game/actions/catalog.h"
#include "game/combat/cooldowns.h"
#include "game/combat/effects.h"
#include "game/items/bag.h"
#include "game/quests/quests.h"
#include "game/stats/sources.h"
#include "game/world/movement.h"

static const struct action_spec *const actions[] = {
    &damage_action, &heal_action,   &drain_action,    &revive_action, &apply_action,
    &remove_action, &dispel_action, &give_action,     &take_action,   &xp_action,
    &cue_action,    &wait_action,   &teleport_action, NULL,
};

/* Every answer has this signature, and most need only a part of it. */
#define ANSWER(name) \
    static double name(__attribute__((unused)) const struct scene *scene, \
                       __attribute__((unused)) const struct actor *actor, \
                       __attribute__((unused)) const void *about)

ANSWER(answer_tag) {
    return actor_count_tag(scene->world, actor, about);
}

ANSWER(answer_effect) {
    return (double)effects_count_stacks(actor, about);
}

ANSWER(answer_count) {
    return (double)bag_count(actor, about);
}

ANSWER(answer_equipped) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->content->slots.count; i++)
        count += actor->equipment[i].def == about;
    return count;
}

ANSWER(answer_currency) {
    return (double)actor->wallet[((const struct definition *)about)->index];
}

ANSWER(answer_quest_done) {
    const struct quest *quest = quest_find(actor, about);
    return quest && quest->status == QUEST_DONE;
}

ANSWER(answer_quest_active) {
    const struct quest *quest = quest_find(actor, about);
    return quest && quest->status != QUEST_DONE;
}

ANSWER(answer_has_ability) {
    return actor_has_ability(scene->world, actor, about);
}

ANSWER(answer_is) {
    return actor->def == about;
}

ANSWER(answer_faction) {
    return actor->def->faction == about;
}

ANSWER(answer_dead) {
    return actor->dead;
}

ANSWER(answer_attribute_points) {
    return (double)actor->attribute_points;
}

ANSWER(answer_xp) {
    return (double)actor->xp;
}

ANSWER(answer_cooldown) {
    return (double)cooldown_left_ms(scene->world, actor, about) / 1000;
}

ANSWER(answer_in_zone) {
    return actor->zone == about;
}

ANSWER(answer_x) {
    return actor_position(scene->world, actor).x;
}

ANSWER(answer_y) {
    return actor_position(scene->world, actor).y;
}

ANSWER(answer_distance) {
    const struct actor *source = scene->roles[ROLE_SOURCE].actor;
    const struct actor *target = scene->roles[ROLE_TARGET].actor;
    return source && target && source->zone == target->zone
               ? actor_distance(scene->world, source, target)
               : 0;
}

static const struct question_spec questions[] = {
    {"tag", "How many of the actor's tags answer to this one.", KIND_TAG, .answer = answer_tag},
    {"effect", "Its stacks of the effect, over all instances.", KIND_EFFECT,
     .answer = answer_effect},
    {"count", "How many of the item are in its bag.", KIND_ITEM, .answer = answer_count},
    {"equipped", "How many of the item it wears.", KIND_ITEM, .answer = answer_equipped},
    {"currency", "How much of the currency it has.", KIND_CURRENCY, .answer = answer_currency},
    {"quest_done", "Whether it has completed the quest.", KIND_QUEST, .answer = answer_quest_done},
    {"quest_active", "Whether it has accepted the quest and not yet completed it.", KIND_QUEST,
     .answer = answer_quest_active},
    {"has_ability", "Whether it has the ability.", KIND_ABILITY, .answer = answer_has_ability},
    {"is", "Whether it is of this definition or class.", KIND_ACTOR, .answer = answer_is},
    {"faction", "Whether it belongs to the faction.", KIND_FACTION, .answer = answer_faction},
    {"dead", "Whether it is dead.", KIND_COUNT, .answer = answer_dead},
    {"attribute_points", "Its unspent attribute points.", KIND_COUNT,
     .answer = answer_attribute_points},
    {"xp", "Its experience into this level.", KIND_COUNT, .answer = answer_xp},
    {"cooldown", "The seconds until it can cast the ability again.", KIND_ABILITY,
     .of_the_moment = true, .answer = answer_cooldown},
    {"in_zone", "Whether it is in the zone.", KIND_ZONE, .of_the_moment = true,
     .answer = answer_in_zone},
    {"x", "Where it is, across.", KIND_COUNT, .of_the_moment = true, .answer = answer_x},
    {"y", "Where it is, down.", KIND_COUNT, .of_the_moment = true, .answer = answer_y},
    {"distance", "From the source to the target; 0 unless both are in one zone.", KIND_COUNT,
     .of_the_moment = true, .answer = answer_distance},
    {0},
};

const struct vocabulary game_vocabulary = {actions, questions};
