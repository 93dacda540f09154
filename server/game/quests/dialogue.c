#include "game/quests/dialogue.h"

#include "base/text.h"
#include "game/quests/quests.h"
#include "game/scene.h"
#include "game/world/reach.h"

void dialogue_end(struct world *world, struct actor *actor) {
    if (!actor->conversation.dialogue) return;
    actor->conversation = (struct conversation){0};
    touch(world, actor, CHANGE_DIALOGUE, VISIBLE_OWNER);
}

static struct act act_of(struct world *world, struct actor *player, struct actor *speaker) {
    struct act act = {.scene = scene_of(world, player), .origin = &speaker->def->dialogue->is};
    act.scene.roles[ROLE_TARGET] = participant_of(speaker);
    return act;
}

static bool is_open(const struct scene *scene, const struct passage_def *choice) {
    struct actor *player = scene->roles[ROLE_HOLDER].actor;
    const struct quest *handed_in = choice->turn_in ? quest_find(player, choice->turn_in) : NULL;
    struct error unmet;
    return formula_holds(choice->when, scene) &&
           (!choice->turn_in || (handed_in && handed_in->status == QUEST_READY)) &&
           (!choice->accept || quest_check_available(scene->world, player, choice->accept, &unmet));
}

/* The loader has seen to it that branches make no loop. */
static const struct node_def *follow_branches(const struct scene *scene,
                                              const struct node_def *node) {
    for (uint32_t i = 0; i < node->branches.count;) {
        const struct passage_def *branch = &node->branches.at[i++];
        if (!formula_holds(branch->when, scene)) continue;
        node = branch->node;
        i = 0;
    }
    return node;
}

static void go_to(struct world *world, struct actor *player, struct actor *speaker,
                  const struct node_def *node) {
    struct act act = act_of(world, player, speaker);
    /* The branches are to see all that talking, or the last choice, has done. */
    world_end_step(world);
    for (uint32_t left = player->quests.count; left && player->quest_review.set; left--) {
        quests_on_review(world, player, 0);
        world_end_step(world);
    }
    dialogue_end(world, player);
    if (!node || player->dead || player->zone != speaker->zone) return;
    node = follow_branches(&act.scene, node);
    actions_run(&act, &node->actions);
    if (player->dead || player->zone != speaker->zone) return;
    player->conversation = (struct conversation){speaker->def->dialogue, node, speaker->id};
    for (uint32_t i = 0; i < node->choices.count; i++)
        player->conversation.offered |= (uint64_t)is_open(&act.scene, &node->choices.at[i]) << i;
    touch(world, player, CHANGE_DIALOGUE, VISIBLE_OWNER);
}

struct dialogue_arguments {
    actor_id actor;
    const char *choice;
};

static bool handle_talk(const struct command *command, const void *given) {
    struct actor *other = reach_find_near(command->world, command->actor,
                                          ((const struct dialogue_arguments *)given)->actor,
                                          "talk to", command->error);
    if (!other) return false;
    quests_note(command->world, command->actor, &(struct objective_def){.talk = other->def}, 1);
    if (other->def->dialogue)
        go_to(command->world, command->actor, other, other->def->dialogue->first);
    else dialogue_end(command->world, command->actor);
    return true;
}

const struct command_spec talk_command = {
    .op = {"talk",
           "Talks to an actor within `talk_range`. That counts for `talk` objectives, and starts "
           "its dialogue, if it has one.",
           .keyed = true,
           .arguments =
               FIELDS({AT(dialogue_arguments, actor), FIELD_ID, "To whom.", .required = true})},
    .handle = handle_talk,
};

static const struct passage_def *find_offered(const struct conversation *conversation,
                                              const char *id, struct error *error) {
    for (uint32_t i = 0; i < conversation->node->choices.count; i++) {
        if (conversation->offered >> i & 1U && text_equal(conversation->node->choices.at[i].id, id))
            return &conversation->node->choices.at[i];
    }
    error_set(error, ERROR_NOT_FOUND, DETAILS(TEXT_DETAIL("choice", id)),
              "you were not offered the choice '%.80s'", id);
    return NULL;
}

static bool handle_choose(const struct command *command, const void *given) {
    struct world *world = command->world;
    struct actor *player = command->actor;
    if (!player->conversation.dialogue)
        return refuse(command->error, ERROR_WRONG_STATE, "you are in no dialogue");
    const struct passage_def *choice = find_offered(
        &player->conversation, ((const struct dialogue_arguments *)given)->choice, command->error);
    struct actor *speaker = choice ? reach_find_near(world, player, player->conversation.with,
                                                     "talk to", command->error)
                                   : NULL;
    if (!speaker) return false;
    struct act act = act_of(world, player, speaker);
    struct plan plan = {.asker = player};
    if (!is_open(&act.scene, choice))
        return refuse_with(command->error, ERROR_REQUIREMENT_NOT_MET,
                           DETAILS(TEXT_DETAIL("choice", choice->id)),
                           "the choice '%s' is no longer open", choice->id);
    /* A choice that turns in has nothing else that can be refused. */
    if (!plan_check(&plan, &act, &choice->actions, 1, command->error) ||
        (choice->turn_in &&
         !quest_turn_in(world, player, quest_find(player, choice->turn_in), command->error)))
        return false;

    struct error taken;
    plan_run(&plan, &act, &choice->actions, 1);
    const struct quest *held = choice->accept ? quest_find(player, choice->accept) : NULL;
    if (choice->accept && (!held || quest_check_available(world, player, choice->accept, &taken)))
        quest_begin(world, player, choice->accept);
    go_to(world, player, speaker, choice->node);
    return true;
}

const struct command_spec dialogue_choose_command = {
    .op = {"dialogue.choose",
           "Takes one of the choices in `dialogue`. The speaker must still be near.", .keyed = true,
           .arguments = FIELDS({AT(dialogue_arguments, choice), FIELD_TEXT, "Its id.",
                                .required = true, .min = 1, .max = ID_BYTES_MAX})},
    .handle = handle_choose,
};

static bool handle_leave(const struct command *command, const void *given) {
    (void)given;
    dialogue_end(command->world, command->actor);
    return true;
}

const struct command_spec dialogue_leave_command = {
    .op = {"dialogue.leave", "Ends the dialogue, if there is one."},
    .handle = handle_leave,
    .when_dead = true};
