/* The actions that mean something only for a player. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/quests/quests.h"

struct errand {
    const struct quest_def *quest;
};

static void run_start_quest(struct act *act, const void *arguments) {
    const struct quest_def *quest = ((const struct errand *)arguments)->quest;
    struct actor *player = actor_keeper(act->subject);
    struct error unmet;
    if (actor_is_character(player) &&
        quest_check_available(act->scene.world, player, quest, &unmet))
        quest_begin(act->scene.world, player, quest);
}

const struct action_spec start_quest_action = {
    "start_quest",
    "Gives a character a quest if it could accept that, wherever the giver is.",
    {.size = sizeof(struct errand),
     .fields =
         FIELDS({AT(errand, quest), FIELD_REF, "Which.", .required = true, .kind = KIND_QUEST})},
    .run = run_start_quest};

struct silence {
    const struct formula *seconds;
};

static void run_mute(struct act *act, const void *arguments) {
    if (!actor_is_character(act->subject)) return;
    const int64_t duration_ms = number_seconds_to_ms(
        formula_value(((const struct silence *)arguments)->seconds, &act->scene));
    act->subject->muted_ms = duration_ms ? world_wall_ms(act->scene.world) + duration_ms : 0;
    touch(act->scene.world, act->subject, CHANGE_DURABLE, VISIBLE_SERVER);
}

const struct action_spec mute_action = {
    "mute",
    "Keeps a character from chatting. The time runs by the wall clock.",
    {.size = sizeof(struct silence),
     .fields =
         FIELDS({AT(silence, seconds), FIELD_FORMULA, "How long; 0 ends it.", .required = true})},
    .run = run_mute};
