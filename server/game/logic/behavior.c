#include "game/logic/behavior.h"

#include "game/actions/catalog.h"
#include "game/scene.h"

/* Pauses and runs the tree by turns. Each run starts with no target. */
static bool step_thinking(struct act *act, struct frame *frame) {
    const struct actor_def *def = frame->arguments;
    if (frame->turn % 2 == 0) {
        act->wait_ms = def->think_ms;
        return true;
    }
    act->scene.roles[ROLE_TARGET] = participant_of(NULL);
    return frame_run(frame, def->behavior);
}

static const struct action_spec thinking = {.step = step_thinking};

void behavior_start(struct world *world, struct actor *actor) {
    const struct actor_def *def = actor->def;
    const uint32_t life = actor->life;
    const struct act start = {
        .scene = scene_of(world, actor), .origin = &def->is, .is_endless = true};
    world->depth++; /* as inner runs, so that a loop in one leaves work for the next */
    EACH (graph, &def->graphs) {
        struct act act = start;
        if (!actor->dead && actor->life == life) actions_start(&act, &graph_action, graph);
    }
    struct act act = start;
    if (def->behavior.count && !actor->dead && actor->life == life)
        actions_start(&act, &thinking, def);
    world->depth--;
}
