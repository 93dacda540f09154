#include "game/logic/variables.h"

#include "game/logic/hooks.h"
#include "game/stats/values.h"

enum { ACTORS_TOLD_PER_WORK = 32, RECENT_WRITES = 32 };

/* NULL if the actor has no such place. */
static double *const *home_of(const struct world *world, const struct actor *actor,
                              enum variable_scope scope) {
    if (scope == VARIABLE_OF_WORLD) return &world->variables;
    if (!actor) return NULL;
    if (scope == VARIABLE_OF_ZONE) return &actor->zone->variables;
    if (scope != VARIABLE_OF_ACTOR) actor = actor_keeper(actor);
    if (scope != VARIABLE_OF_ACCOUNT) return &actor->variables;
    return actor->estate ? &actor->estate->variables : NULL;
}

bool variable_is_set(const double *variables, const struct variable_def *def) {
    return variables && !isnan(variables[def->is.index]);
}

double variable_get(const struct world *world, const struct actor *actor,
                    const struct variable_def *def) {
    double *const *home = home_of(world, actor, def->scope);
    return home && variable_is_set(*home, def) ? (*home)[def->is.index] : def->start;
}

void variable_restore(const struct content *content, double **variables,
                      const struct variable_def *def, double value) {
    if (!*variables) {
        *variables = memory_new(content->variables.count, sizeof **variables);
        EACH_POINTER (each, &content->variables) (*variables)[each->is.index] = NAN;
    }
    (*variables)[def->is.index] = value;
}

static void mark(struct world *world, struct actor *actor, const struct variable_def *def) {
    if (variable_audience(def) != VISIBLE_SERVER &&
        (def->scope <= VARIABLE_OF_CHARACTER || actor_is_character(actor)))
        touch_key(world, actor, variable_change_kind(def), variable_audience(def), def->is.index);
    if (def->drives_stats) values_pass_on(world, actor, VALUE_FACTS);
}

static void tell(struct world *world, struct actor *actor, const struct variable_def *def) {
    mark(world, actor, def);
    if (def->drives_stats || moment_is_heard(actor, MOMENT_NONE)) values_settle(world, actor);
}

static void tell_zone(struct world *world, const struct zone *zone,
                      const struct variable_def *def) {
    world->work_left -= zone->actors.count / ACTORS_TOLD_PER_WORK;
    EACH_POINTER (actor, &zone->actors) tell(world, actor, def);
}

/* `actor` is NULL only for a variable of the world. */
static void tell_readers(struct world *world, struct actor *actor, const struct variable_def *def) {
    if (!actor || def->scope == VARIABLE_OF_WORLD) {
        EACH_POINTER (zone, &world->zones) tell_zone(world, zone, def);
    } else if (def->scope == VARIABLE_OF_ZONE) {
        tell_zone(world, actor->zone, def);
    } else {
        tell(world, actor, def);
        for (uint32_t i = 0; def->scope != VARIABLE_OF_ACTOR && i < actor->units.count; i++)
            tell(world, actor->units.at[i], def);
    }
}

/* It replaces a recent write of the same row, so a loop does not fill the commit. */
static void note_write(struct world *world, struct variable_write write) {
    const uint32_t count = world->variable_writes.count;
    for (uint32_t i = count; i-- && count - i <= RECENT_WRITES;) {
        struct variable_write *earlier = &world->variable_writes.at[i];
        if (earlier->def != write.def) continue;
        if (earlier->actor != write.actor || earlier->zone != write.zone) break;
        if (write.added != 0) {
            if (earlier->added == 0 || earlier->added + write.added == 0 ||
                !isfinite(earlier->added + write.added))
                break;
            write.added += earlier->added;
        }
        *earlier = write;
        return;
    }
    array_push(&world->variable_writes, write);
}

static void change(struct world *world, struct actor *actor, struct variable_write write,
                   const struct actor *setter) {
    const struct variable_def *def = write.def;
    const double value = write.value;
    if (actor && (def->scope == VARIABLE_OF_CHARACTER || def->scope == VARIABLE_OF_ACCOUNT))
        actor = actor_keeper(actor);
    double **home = (double **)home_of(world, actor, def->scope);
    if (!home || !isfinite(value) || variable_get(world, actor, def) == value) return;
    if (def->scope == VARIABLE_OF_ZONE && actor->zone->is_elsewhere) {
        world_report_limit(world, LIMIT_ELSEWHERE, def->is.id);
        return;
    }
    variable_restore(world->content, home, def, value);
    const bool is_shared = def->scope >= VARIABLE_OF_ZONE;
    world->shared_changes += def->scope != VARIABLE_OF_ACTOR;
    const bool is_of_instance = def->scope == VARIABLE_OF_ZONE && actor->zone->def->instanced;
    if ((is_shared && !is_of_instance) ||
        (!is_shared && def->scope != VARIABLE_OF_ACTOR && actor_is_character(actor))) {
        note_write(world, (struct variable_write){
                              def, is_shared ? 0 : actor->account, is_shared ? 0 : actor->id,
                              actor ? actor->zone->def : NULL, value, write.added});
        if (actor) touch(world, actor, CHANGE_DURABLE, VISIBLE_SERVER);
        if (setter) touch(world, setter, CHANGE_DURABLE, VISIBLE_SERVER);
    }
    tell_readers(world, actor, def);
}

void variable_set(struct world *world, struct actor *actor, const struct variable_def *def,
                  double value, const struct actor *setter) {
    change(world, actor, (struct variable_write){def, .value = value}, setter);
}

void variable_add(struct world *world, struct actor *actor, const struct variable_def *def,
                  double amount, const struct actor *setter) {
    const bool is_contended = world->node && def->scope == VARIABLE_OF_WORLD;
    change(world, actor,
           (struct variable_write){def, .value = variable_get(world, actor, def) + amount,
                                   .added = is_contended ? amount : 0},
           setter);
}

void variable_adopt(struct world *world, const struct variable_def *def, double value) {
    if (variable_get(world, NULL, def) == value) return;
    variable_restore(world->content, &world->variables, def, value);
    world->shared_changes++;
    tell_readers(world, NULL, def);
}

void variables_restored(struct world *world) {
    EACH_POINTER (zone, &world->zones) {
        EACH_POINTER (actor, &zone->actors) {
            if (!world->variables && !zone->variables) break;
            values_pass_on(world, actor, VALUE_FACTS);
            values_settle(world, actor);
        }
    }
}

void variables_clear_blackboard(struct world *world, struct actor *actor) {
    EACH_POINTER (def, &world->content->variables) {
        if (def->scope == VARIABLE_OF_ACTOR) variable_set(world, actor, def, def->start, NULL);
    }
}

void variables_follow_zone(struct world *world, struct actor *actor) {
    EACH_POINTER (def, &world->content->variables) {
        if (def->scope == VARIABLE_OF_ZONE) mark(world, actor, def);
    }
}
