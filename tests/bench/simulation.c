#include "simulation.h"

#include "game/abilities/cast_commands.h"
#include "game/world/presence.h"
#include "rig.h"

void simulation_open(struct simulation *simulation, const char *game) {
    struct problems problems = {0};
    char *text = memory_copy_text(game);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    *simulation = (struct simulation){
        .content = content_load_text("game.json", text, &game_vocabulary, &problems)};
    if (!simulation->content) {
        problems_print(&problems, stderr);
        die("a measure's game does not load");
    }
    problems_free(&problems);
    free(text);
    simulation->world = world_create(simulation->content, 1, (struct id_block){1, INT64_MAX}, 0);
}

void simulation_close(struct simulation *simulation) {
    world_destroy(simulation->world);
    content_free(simulation->content);
    EACH_POINTER (spawn, &simulation->spawns) free(spawn);
    array_free(&simulation->spawns);
    buffer_free(&simulation->result);
}

const void *simulation_find(const struct simulation *simulation, enum kind kind, const char *id) {
    const void *def = content_find(simulation->content, kind, id);
    if (!def) die("a measure's game has no '%s'", id);
    return def;
}

struct actor *simulation_spawn(struct simulation *simulation, const char *def, struct point pos) {
    struct zone *zone = simulation->world->zones.at[0];
    struct spawn_def *spawn = memory_new(1, sizeof *spawn);
    spawn->actor = simulation_find(simulation, KIND_ACTOR, def);
    spawn->pos = (struct optional_point){true, pos};
    array_push(&simulation->spawns, spawn);
    world_begin_step(simulation->world);
    actor_spawn(simulation->world, zone, spawn);
    world_end_step(simulation->world);
    return zone->actors.at[zone->actors.count - 1];
}

void simulation_cast(struct simulation *simulation, struct actor *caster, struct cast cast) {
    struct error error;
    const struct command command = {simulation->world, caster, &simulation->result, &error};
    simulation->result.length = 0;
    if (!command_run(&cast_command, &command, &cast)) die("a cast was refused: %s", error.message);
}

uint32_t simulation_advance(struct simulation *simulation, int64_t ms, enum event_kind counted) {
    struct world *world = simulation->world;
    uint32_t count = 0;
    if (!world_advance(world, world->now_ms + ms, UINT32_MAX)) die("the world stopped short");
    EACH_POINTER (warning, &world->faults.messages) die("the game warns: %s", warning);
    EACH (event, &world->events) count += event->kind == counted;
    world_clear_reports(world);
    return count;
}
