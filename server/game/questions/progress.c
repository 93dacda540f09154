/* Questions about a player's build, roster, run and battle. */
#include "game/battle/battle.h"
#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/progression/skills.h"
#include "game/questions/questions.h"
#include "game/roster/roster.h"

ANSWER(answer_skill) {
    return (double)skills_rank(actor, about);
}

ANSWER(answer_skill_points) {
    return (double)skills_unspent(actor);
}

ANSWER(answer_tier) {
    return (double)aspects_mastery(actor, about).tier;
}

ANSWER(answer_synergy) {
    return aspects_have_synergy(scene->content, actor, about);
}

ANSWER(answer_unit) {
    return actor->leader != NULL;
}

ANSWER(answer_units) {
    return actor_keeper(actor)->units.count;
}

ANSWER(answer_active_units) {
    return roster_count_active(actor_keeper(actor));
}

ANSWER(answer_on_run) {
    return actor_keeper(actor)->run.def == about;
}

ANSWER(answer_stages_cleared) {
    return actor_keeper(actor)->run.cleared;
}

ANSWER(answer_honor) {
    return honors_earned_ms(actor_keeper(actor)->estate, about) != 0;
}

ANSWER(answer_play_time) {
    return actor_is_played(actor)
               ? (double)play_time_of_account_ms(scene->world, actor_keeper(actor)) / 1000
               : 0;
}

ANSWER(answer_in_battle) {
    return actor->battle != NULL;
}

ANSWER(answer_my_turn) {
    return actor->battle && actor->battle->turn.of == actor->id;
}

ANSWER(answer_battle_round) {
    return actor->battle ? (double)actor->battle->round : 0;
}

static double count_standing(const struct actor *actor, unsigned side) {
    uint32_t count = 0;
    for (uint32_t i = 0; actor->battle && i < actor->battle->combatants.count; i++) {
        const struct actor *other = actor->battle->combatants.at[i]->actor;
        count += other->side == side && !other->dead;
    }
    return count;
}

ANSWER(answer_allies_standing) {
    return count_standing(actor, actor->side);
}

ANSWER(answer_foes_standing) {
    return count_standing(actor, !actor->side);
}

ANSWER(answer_stack_size) {
    return actor->battle ? actor->battle->stack.count : 0;
}

ANSWER(answer_on_stack) {
    const struct battle *battle = actor->battle;
    return battle && battle->stack.count &&
           tags_answer_to(&battle->stack.at[battle->stack.count - 1].cast.ability->tags, about);
}

const struct question_spec progress_questions[] = {
    {"skill", "Its rank in the skill, or 0.", KIND_SKILL, .answer = answer_skill},
    {"skill_points", "Its unspent skill points.", KIND_COUNT, .answer = answer_skill_points},
    {"aspect_tier", "The tier that its player has reached with the aspect.", KIND_ITEM,
     .answer = answer_tier},
    {"synergy", "Whether it wears both aspects of the synergy.", KIND_SYNERGY,
     .answer = answer_synergy},
    {"is_unit", "Whether it is one of a player's roster.", KIND_COUNT, .answer = answer_unit},
    {"roster_size", "How many units its player has.", KIND_COUNT, .answer = answer_units},
    {"active_units", "How many of those are active.", KIND_COUNT, .answer = answer_active_units},
    {"on_run", "Whether its player is on that run.", KIND_RUN, .answer = answer_on_run},
    {"stages_cleared", "How many stages of its run its player has cleared.", KIND_COUNT,
     .answer = answer_stages_cleared},
    {"unlocked", "Whether its player's account has the unlock.", KIND_UNLOCK,
     .answer = answer_honor},
    {"achieved", "Whether its player's account has the achievement.", KIND_ACHIEVEMENT,
     .answer = answer_honor},
    {"play_time", "The seconds that its player's account has been in the world.", KIND_COUNT,
     .of_the_moment = true, .answer = answer_play_time},
    {"in_battle", "Whether it is in a battle.", KIND_COUNT, .answer = answer_in_battle},
    {"my_turn", "Whether it is its turn in a battle.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_my_turn},
    {"battle_round", "The round of its battle, from 1. One is over when everyone has had a turn.",
     KIND_COUNT, .of_the_moment = true, .answer = answer_battle_round},
    {"allies_standing", "How many of its side in a battle are alive, itself included.", KIND_COUNT,
     .of_the_moment = true, .answer = answer_allies_standing},
    {"foes_standing", "How many of the other side are.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_foes_standing},
    {"stack_size", "How many casts wait on its battle's stack.", KIND_COUNT, .of_the_moment = true,
     .answer = answer_stack_size},
    {"on_stack", "Whether the top of that stack is an ability with this tag.", KIND_TAG,
     .of_the_moment = true, .answer = answer_on_stack},
    {0},
};
