/* Questions about what is being done. */
#include "content/reader.h"
#include "game/combat/stages.h"
#include "game/questions/questions.h"
#include "game/stats/modifiers.h"

ANSWER(answer_rank) {
    return scene->rank;
}

ANSWER(answer_param) {
    const struct formula *formula =
        scene->traits.ability ? ability_param(scene->traits.ability, about) : NULL;
    return formula ? param_modify(scene, about, formula_value(formula, scene)) : 0;
}

ANSWER(answer_arg) {
    const struct argument_def *argument = about;
    if (!scene->call) return 0;
    const union argument *value = &scene->call->values[argument - scene->call->def->args.at];
    switch (argument->type) {
    case ARGUMENT_WHOLE: return (double)value->whole;
    case ARGUMENT_BOOL: return value->flag;
    case ARGUMENT_CHOICE: return value->choice + 1;
    default: return value->number;
    }
}

ANSWER(answer_index) {
    return scene->index;
}

ANSWER(answer_result) {
    return scene->result;
}

ANSWER(answer_with) {
    return traits_answer_to(&scene->occasion.traits, about);
}

ANSWER(answer_part) {
    return scene->occasion.type == about;
}

ANSWER(answer_crit) {
    return scene->occasion.crit;
}

ANSWER(answer_rolled) {
    return stages_rolled(scene, about);
}

ANSWER(answer_excess) {
    return scene->occasion.excess;
}

ANSWER(answer_time) {
    return (double)world_wall_ms(scene->world) / 1000;
}

ANSWER(answer_item_level) {
    return scene->item.level;
}

ANSWER(answer_item_value) {
    return scene->item.value;
}

ANSWER(answer_sharers) {
    return scene->sharers;
}

#define OF_THE_DEED .of_the_moment = true, .impersonal = true

const struct question_spec deed_questions[] = {
    {"rank", "The rank of the ability at work.", KIND_COUNT, .answer = answer_rank,
     .uses = USES_RANK, .impersonal = true},
    {"param", "One of that ability's `params`, with the holder's modifiers.", KIND_COUNT,
     OF_THE_DEED, .answer = answer_param, .uses = USES_PARAMS, .resolve = params_resolve},
    {"arg", "In an op: one of its arguments.", KIND_COUNT, OF_THE_DEED, .answer = answer_arg,
     .uses = USES_ARGUMENTS, .resolve = arguments_resolve},
    {"index", "Which target, repeat, shot, hit or tick this is, from 0.", KIND_COUNT, OF_THE_DEED,
     .answer = answer_index},
    {"result",
     "What the last `damage`, `heal`, `drain`, `each`, `await` or `interrupt` of this list came "
     "to.",
     KIND_COUNT, OF_THE_DEED, .answer = answer_result, .uses = USES_RESULT},
    {"with", "In a stage or a hook: whether the hit, its ability or its effect has the tag.",
     KIND_TAG, OF_THE_DEED, .answer = answer_with},
    {"part", "In a stage: whether the part in hand is of this type.", KIND_DAMAGE_TYPE, OF_THE_DEED,
     .answer = answer_part},
    {"crit", "In a stage or a hook: whether the hit is critical.", KIND_COUNT, OF_THE_DEED,
     .answer = answer_crit},
    {"rolled", "In a stage or a hook: the hit's number from the `roll` stage of that name.",
     KIND_COUNT, OF_THE_DEED, .answer = answer_rolled, .resolve = rolls_resolve},
    {"excess", "In a hook: the overkill or the overheal.", KIND_COUNT, OF_THE_DEED,
     .answer = answer_excess},
    {"item_level",
     "In loot, a rarity, a price or an item's `requires` and `value`: the item's level.",
     KIND_COUNT, .answer = answer_item_level, .uses = USES_ITEM, .impersonal = true},
    {"item_value", "In a price: the item's `value`, times its rarity's.", KIND_COUNT,
     .answer = answer_item_value, .uses = USES_ITEM, .impersonal = true},
    {"sharers", "In `game.party.xp`: how many players the kill counts for.", KIND_COUNT,
     OF_THE_DEED, .answer = answer_sharers},
    {"time", "Seconds since 1970, by a clock that never goes back.", KIND_COUNT, OF_THE_DEED,
     .answer = answer_time},
    {0},
};
