/* Questions about an actor. */
#include "base/number.h"
#include "content/kinds/shapes.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/combat/effects.h"
#include "game/items/bag.h"
#include "game/logic/variables.h"
#include "game/monsters/threat.h"
#include "game/party/party.h"
#include "game/questions/questions.h"
#include "game/quests/quests.h"
#include "game/space/summons.h"
#include "game/stats/sources.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/sites.h"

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
    return (double)actor_keeper(actor)->wallet[((const struct definition *)about)->index];
}

ANSWER(answer_quest_done) {
    const struct quest *quest = quest_find(actor_keeper(actor), about);
    return quest ? (double)quest->times : 0;
}

ANSWER(answer_quest_active) {
    const struct quest *quest = quest_find(actor_keeper(actor), about);
    return quest && quest->status != QUEST_DONE;
}

ANSWER(answer_has_ability) {
    return known_rank(scene->world, actor, about) > 0;
}

ANSWER(answer_is) {
    return actor->def == about;
}

ANSWER(answer_faction) {
    return actor->faction == about;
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
    const struct scene own = ability_scene(scene->world, (struct actor *)actor, about);
    const struct cooldown_def *shared = NULL;
    return (double)cooldown_left_ms(&own, &shared) / 1000;
}

ANSWER(answer_in_zone) {
    return actor->zone->def == about;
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

ANSWER(answer_charges) {
    const struct scene own = ability_scene(scene->world, (struct actor *)actor, about);
    return (double)cooldown_charges_left(&own);
}

ANSWER(answer_ability_rank) {
    return (double)known_rank(scene->world, actor, about);
}

ANSWER(answer_absorb) {
    double left = 0;
    EACH (effect, &actor->effects) left += effect->absorb;
    return left;
}

ANSWER(answer_time_left) {
    int64_t left_ms = 0;
    EACH (effect, &actor->effects) {
        if (effect->def == about)
            left_ms =
                whole_max(left_ms, whole_min(effect->ends_ms,
                                             actor_now_ms(scene->world, actor) + DURATION_MAX_MS) -
                                       actor_now_ms(scene->world, actor));
    }
    return (double)left_ms / 1000;
}

ANSWER(answer_var) {
    return variable_get(scene->world, actor, about);
}

ANSWER(answer_downed) {
    return actor->downed;
}

ANSWER(answer_moving) {
    return actor->motion.arrival.set;
}

ANSWER(answer_casting) {
    return actor->phase == PHASE_WINDUP || actor->phase == PHASE_CHANNEL;
}

ANSWER(answer_player) {
    return actor_is_character(actor);
}

ANSWER(answer_id) {
    return (double)actor->id;
}

ANSWER(answer_master) {
    return (double)actor->master;
}

ANSWER(answer_summons) {
    return (double)summons_count(scene->world, actor, about);
}

ANSWER(answer_party_size) {
    return party_size(actor->party);
}

ANSWER(answer_quest_ready) {
    const struct quest *quest = quest_find(actor_keeper(actor), about);
    return quest && quest->status == QUEST_READY;
}

ANSWER(answer_quest_stage) {
    const struct quest *quest = quest_find(actor_keeper(actor), about);
    return quest && quest->status != QUEST_DONE ? (double)quest_stage(quest) : 0;
}

ANSWER(answer_in_region) {
    return actor_is_in_region(scene->world, actor, about);
}

ANSWER(answer_door_open) {
    return door_is_open(actor->zone, about);
}

ANSWER(answer_elite) {
    return actor->is_elite ? fmax(1, actor->elite_affixes) : 0;
}

ANSWER(answer_in_combat) {
    return actor->threats.count || actor->hunters.count;
}

ANSWER(answer_threat) {
    return threat_of(actor, scene->roles[ROLE_TARGET].id);
}

ANSWER(answer_hidden) {
    return actor->is_hidden;
}

const struct question_spec actor_questions[] = {
    {"tag", "How many of the actor's tags answer to this one.", KIND_TAG, .answer = answer_tag},
    {"effect", "Its stacks of the effect, over all instances.", KIND_EFFECT,
     .answer = answer_effect},
    {"count", "How many of the item are in its bag.", KIND_ITEM, .answer = answer_count},
    {"equipped", "How many of the item it wears.", KIND_ITEM, .answer = answer_equipped},
    {"currency", "How much of the currency it has.", KIND_CURRENCY, .answer = answer_currency},
    {"quest_done", "How often it has completed the quest.", KIND_QUEST,
     .answer = answer_quest_done},
    {"quest_active", "Whether it has accepted the quest and not yet completed it.", KIND_QUEST,
     .answer = answer_quest_active},
    {"quest_ready", "Whether the quest is ready to be turned in.", KIND_QUEST,
     .answer = answer_quest_ready},
    {"quest_stage", "The stage that the quest is at; 0 unless it is under way.", KIND_QUEST,
     .answer = answer_quest_stage},
    {"elite", "For an elite, how many affixes it has, and at least 1; otherwise 0.", KIND_COUNT,
     .answer = answer_elite},
    {"in_combat", "Whether it is a monster's enemy, or has one.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_in_combat},
    {"threat", "How much it wants to fight the target.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_threat},
    {"hidden", "Whether it is in stealth.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_hidden},
    {"in_region", "Whether it is in that region of its zone.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_in_region, .resolve = regions_resolve},
    {"door_open", "Whether that door of its zone is open.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_door_open, .resolve = doors_resolve},
    {"has_ability", "Whether it has the ability.", KIND_ABILITY, .answer = answer_has_ability},
    {"is", "Whether it is of this definition or class.", KIND_ACTOR, .answer = answer_is},
    {"faction", "Whether it belongs to the faction.", KIND_FACTION, .answer = answer_faction},
    {"dead", "Whether it is dead.", KIND_COUNT, .answer = answer_dead},
    {"attribute_points", "Its unspent attribute points.", KIND_COUNT,
     .answer = answer_attribute_points},
    {"xp", "Its experience into this level.", KIND_COUNT, .answer = answer_xp},
    {"ability_rank", "Its rank in the ability, or 0.", KIND_ABILITY, .answer = answer_ability_rank},
    {"var", "The variable: its own, or that of its account, its zone or the world.", KIND_VARIABLE,
     .answer = answer_var, .impersonal = true},
    {"downed", "Whether it is downed. It then counts as dead too.", KIND_COUNT,
     .answer = answer_downed},
    {"player", "Whether it is a player's character.", KIND_COUNT, .answer = answer_player},
    {"id", "Its id, to tell actors apart or to keep in a variable; 0 for nobody.", KIND_COUNT,
     .answer = answer_id},
    {"master", "The id of whoever summoned it, or 0.", KIND_COUNT, .answer = answer_master},
    {"summons", "How many of these living summons it has.", KIND_ACTOR, .of_the_moment = true,
     .answer = answer_summons},
    {"party_size", "The members of its party, or 1.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_party_size},
    {"absorb", "What its effects can still absorb.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_absorb},
    {"time_left", "The seconds that the effect has left on it.", KIND_EFFECT, .of_the_moment = true,
     .answer = answer_time_left},
    {"moving", "Whether it is moving.", KIND_COUNT, .of_the_moment = true, .answer = answer_moving},
    {"casting", "Whether it is winding up or channelling.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_casting},
    {"charges", "How many casts of the ability it has ready.", KIND_ABILITY, .of_the_moment = true,
     .answer = answer_charges},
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
