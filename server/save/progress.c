#include "save/progress.h"

#include <inttypes.h>

#include "base/json_reader.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "content/kinds.h"
#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/progression/runs.h"
#include "game/progression/skills.h"
#include "game/world/presence.h"

static int64_t count_at(const json_t *object, const char *key) {
    return number_to_count(json_number_value(json_object_get(object, key)));
}

void skills_write(struct buffer *out, const struct character *character) {
    const struct actor *actor = character->actor;
    if (actor->given_skill_points) write_integer(out, "skill_points", actor->given_skill_points);
    if (!actor->skills.count) return;
    write_object(out, "skills");
    EACH (skill, &actor->skills) write_integer(out, skill->def->is.id, skill->rank);
    write_object_end(out);
}

/* One that is gone does not lie dormant: its points come back, and could not be spent twice. */
void skills_read(const struct content *content, struct actor *actor, const json_t *state) {
    const char *id = NULL;
    const json_t *rank = NULL;
    actor->given_skill_points = whole_min(count_at(state, "skill_points"), WHOLE_MAX / 2);
    EACH_MEMBER (json_object_get(state, "skills"), id, rank) {
        const struct skill_def *def = content_find_saved(content, KIND_SKILL, id);
        if (def)
            array_push(&actor->skills,
                       (struct learned_skill){def, number_to_count(json_number_value(rank))});
        else
            log_warning(
                "actor %" PRIu64
                " had the skill '%s', which the game no longer defines; its points are refunded",
                actor->id, id);
    }
}

static void write_masteries(struct buffer *out, const struct character *character) {
    const json_t *dormant = json_object_get(character->dormant, "aspects");
    if (!character->actor->masteries.count && !dormant) return;
    write_object(out, "aspects");
    write_dormant_members(out, dormant);
    EACH (mastery, &character->actor->masteries) {
        write_object(out, mastery->def->is.id);
        write_integer(out, "tier", mastery->tier);
        write_integer(out, "xp", mastery->xp);
        write_object_end(out);
    }
    write_object_end(out);
}

static void read_masteries(const struct content *content, struct character *character,
                           const json_t *state) {
    const char *id = NULL;
    const json_t *saved = NULL;
    EACH_MEMBER (json_object_get(state, "aspects"), id, saved) {
        const struct item_def *def = content_find_saved(content, KIND_ITEM, id);
        if (!def || aspects_mastery(character->actor, def).def)
            character_keep_dormant(character, "aspects", id, saved);
        else
            array_push(&character->actor->masteries,
                       (struct mastery){def, whole_min(count_at(saved, "tier"), ASPECT_TIERS - 1),
                                        count_at(saved, "xp")});
    }
}

/* Keyed by its id, so that one which lies dormant can stay beside a new one. */
static void write_run(struct buffer *out, const struct character *character) {
    const struct run_state *run = &character->actor->run;
    const json_t *dormant = json_object_get(character->dormant, "runs");
    if (!run->def && !dormant) return;
    write_object(out, "runs");
    if (run->def) {
        write_object(out, run->def->is.id);
        if (run_next_stage(run)) write_text(out, "stage", run_next_stage(run)->id);
        write_integer(out, "cleared", run->cleared);
        write_integer(out, "seed", run->seed);
        write_object_end(out);
    }
    write_dormant_members(out, dormant);
    write_object_end(out);
}

/* If its stage is gone, it is at whichever now stands in that place. */
static void read_run(const struct content *content, struct character *character,
                     const json_t *state) {
    struct run_state *run = &character->actor->run;
    const char *id = NULL;
    const json_t *saved = NULL;
    EACH_MEMBER (json_object_get(state, "runs"), id, saved) {
        const struct run_def *def = content_find_saved(content, KIND_RUN, id);
        if (!def || run->def) {
            if (!def || def != run->def) character_keep_dormant(character, "runs", id, saved);
            continue;
        }
        const char *stage = text_at(saved, "stage");
        *run = (struct run_state){
            def, (uint32_t)whole_min(count_at(saved, "cleared"), def->stages.count),
            (uint32_t)count_at(saved, "seed")};
        for (uint32_t i = 0; stage && i < def->stages.count; i++) {
            if (text_equal(def->stages.at[i].id, stage)) run->cleared = i;
        }
    }
}

static void write_unit(struct buffer *out, const struct world *world,
                       const struct character *leader, struct actor *unit) {
    char id[NUMBER_TEXT_BYTES];
    const struct character own = {
        unit, .dormant = json_object_get(json_object_get(leader->dormant, "of_units"),
                                         format_id(id, unit->id))};
    const char *dormant_def = text_at(own.dormant, "def");
    write_object(out, NULL);
    write_integer(out, "id", (int64_t)unit->id);
    write_text(out, "def", dormant_def ? dormant_def : unit->def->is.id);
    if (unit->name) write_text(out, "name", unit->name);
    write_integer(out, "level", actor_level(unit));
    write_integer(out, "xp", unit->xp);
    write_integer(out, "saved", unit->present ? world_wall_ms(world) : unit->paused_wall_ms);
    if (unit->is_active) write_bool(out, "active", true);
    if (unit->is_of_run) write_bool(out, "run", true);
    state_write_members(out, world, &own);
    write_object_end(out);
}

/* One whose definition is gone stands in as its leader's class, and keeps its own id for when that
 * returns. */
static void read_unit(struct world *world, struct character *leader, const json_t *saved,
                      int64_t *active) {
    const actor_id id = (actor_id)count_at(saved, "id");
    const char *def_id = text_at(saved, "def");
    const struct actor_def *def =
        def_id ? content_find_saved(world->content, KIND_ACTOR, def_id) : NULL;
    if (!id || !def_id || actor_find_loaded(world, id)) return;
    struct actor *unit = unit_blank(world, id, leader->actor, def ? def : leader->actor->def,
                                    text_at(saved, "name"));
    struct character own = {unit, .dormant = def ? NULL : json_pack("{ss}", "def", def_id)};
    if (!def) character_keep_dormant(&own, "units", def_id, NULL);
    unit->values[VALUE_LEVEL] = number_clamp((double)count_at(saved, "level"), 1, LEVEL_MAX);
    unit->xp = count_at(saved, "xp");
    unit->paused_wall_ms = count_at(saved, "saved");
    unit->is_active = json_is_true(json_object_get(saved, "active")) &&
                      ++*active <= world->content->game.roster.active;
    unit->is_of_run = json_is_true(json_object_get(saved, "run"));
    state_read(world, &own, saved);
    char text[NUMBER_TEXT_BYTES];
    if (own.dormant)
        json_object_set_new(character_dormant_section(leader, "of_units"), format_id(text, id),
                            own.dormant);
}

void progress_write(struct buffer *out, const struct world *world,
                    const struct character *character) {
    const struct actor *actor = character->actor;
    write_integer(out, "played", play_time_of_character_ms(world, actor));
    write_masteries(out, character);
    write_run(out, character);
    if (!actor->units.count) return;
    write_array(out, "units");
    EACH_POINTER (unit, &actor->units) write_unit(out, world, character, unit);
    write_array_end(out);
}

void progress_read(struct world *world, struct character *character, const json_t *state) {
    struct actor *actor = character->actor;
    actor->played_ms = whole_min(count_at(state, "played"), DURATION_MAX_MS);
    actor->estate->played_ms += actor->played_ms;
    read_masteries(world->content, character, state);
    read_run(world->content, character, state);
    const json_t *units = json_object_get(state, "units");
    int64_t active = 0;
    for (size_t i = 0; i < json_array_size(units) && i < UNITS_MAX; i++)
        read_unit(world, character, json_array_get(units, i), &active);
}

void honor_write_row(struct records *out, const struct honor_write *write) {
    char text[NUMBER_TEXT_BYTES];
    records_put(
        out, TABLE_VARIABLES,
        &(struct variable_record){(int64_t)write->account, kind_specs[write->def->is.kind].noun, "",
                                  write->def->is.id, format_id(text, (uint64_t)write->wall_ms)});
}

void honors_read_rows(struct world *world, const struct records *rows,
                      struct records *corrections) {
    EACH (row, &rows->list) {
        const struct variable_record *record = row->fields;
        for (enum kind kind = KIND_UNLOCK;
             row->table == TABLE_VARIABLES && kind <= KIND_ACHIEVEMENT; kind++) {
            const struct honor_def *def =
                text_equal(record->scope, kind_specs[kind].noun)
                    ? content_find_saved(world->content, kind, record->name)
                    : NULL;
            if (!def) continue;
            const struct honor_write write = {(uint64_t)record->account, def,
                                              number_to_count(strtod(record->value, NULL))};
            honors_restore(world->content, world_estate(world, write.account), def, write.wall_ms);
            if (text_equal(def->is.id, record->name)) continue;
            records_erase(corrections, TABLE_VARIABLES, record);
            honor_write_row(corrections, &write);
        }
    }
}
