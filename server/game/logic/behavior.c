#include "game/logic/behavior.h"

#include "game/actions/catalog.h"
#include "game/monsters/hunting.h"
#include "game/monsters/rousing.h"
#include "game/scene.h"

/* Pauses and runs the tree by turns. Each run starts with its greatest threat as the target, or
 * with none. */
static bool step_thinking(struct act *act, struct frame *frame) {
    const struct actor_def *def = frame->arguments;
    struct world *world = act->scene.world;
    struct actor *actor = act_holder(act);
    if (frame->turn % 2 == 0) {
        act->wait_ms = actor->battle || rousing_dozes(world, actor) ? FOREVER : def->think_ms;
        return true;
    }
    if (actor->battle) return true; /* it thinks on its turns instead */
    bool is_busy = false;
    struct actor *target = def->aggro ? hunting_think(world, actor, &is_busy) : NULL;
    act->scene.roles[ROLE_TARGET] = participant_of(target);
    act->aim = (struct optional_point){0};
    if (target && !def->behavior.count) hunting_fight(world, actor, target);
    return is_busy || frame_run(frame, def->behavior);
}

static void close_thinking(struct act *act, struct frame *frame) {
    (void)frame;
    rousing_forget_sleep(act_holder(act));
    act_holder(act)->is_returning = false;
}

static const struct action_spec thinking = {.step = step_thinking, .close = close_thinking};

void behavior_wake(struct world *world, struct actor *actor) {
    EACH_POINTER (fiber, &actor->fibers) {
        if (fiber->frames[0].spec == &thinking) fiber_wake(world, actor, fiber);
    }
}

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
    if ((def->behavior.count || def->aggro) && !actor->dead && actor->life == life)
        actions_start(&act, &thinking, def);
    world->depth--;
}
