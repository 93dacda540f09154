#include "game/abroad/schedules.h"

#include "game/logic/hooks.h"
#include "game/logic/variables.h"

int64_t schedules_due_ms(const struct world *world, const struct hook *hook) {
    const bool was_echoed = hook->index < world->abroad.echoed_ms.count;
    return (was_echoed ? world->abroad.echoed_ms.at[hook->index] : 0) + hook->every_ms;
}

void schedules_run(struct world *world, const struct hook *hook) {
    if (!world->abroad.peers.count) {
        hooks_run_for_game(world, hook);
        return;
    }
    const struct content *content = world->content;
    struct variable_reading *readings =
        arena_new(&world->event_texts, content->variables.count, sizeof *readings);
    EACH_POINTER (def, &content->variables)
        readings[def->is.index].before = variable_get(world, NULL, def);
    hooks_run_for_game(world, hook);
    uint32_t changed = 0;
    EACH_POINTER (def, &content->variables) {
        const struct variable_reading reading = {def, readings[def->is.index].before,
                                                 variable_get(world, NULL, def)};
        if (reading.value != reading.before) readings[changed++] = reading;
    }
    tidings_send(world,
                 (struct tiding){TIDING_SCHEDULE, .hook = hook, .readings = {readings, changed}});
}

/* The list must find the variables as the eldest did, though their changes may be known already. */
void schedules_echo(struct world *world, const struct tiding *tiding) {
    array_reach(&world->abroad.echoed_ms, tiding->hook->index);
    world->abroad.echoed_ms.at[tiding->hook->index] = world->now_ms;
    EACH (reading, &tiding->readings) variable_adopt(world, reading->def, reading->before);
    world->abroad.echo = tiding;
    hooks_run_for_game(world, tiding->hook);
    world->abroad.echo = NULL;
}

void schedules_echo_variable(struct world *world, const struct variable_def *def) {
    EACH (reading, &world->abroad.echo->readings) {
        if (reading->def == def) variable_adopt(world, def, reading->value);
    }
}
