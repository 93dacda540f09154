#include "save/variables.h"

#include <float.h>

#include "base/number.h"
#include "base/text.h"
#include "game/logic/variables.h"

void variable_write_row(struct records *out, const struct variable_write *write) {
    char texts[2][NUMBER_TEXT_BYTES];
    const enum variable_scope scope = write->def->scope;
    const char *owner = scope == VARIABLE_OF_CHARACTER ? format_id(texts[0], write->actor)
                        : scope == VARIABLE_OF_ZONE    ? write->zone->is.id
                                                       : "";
    records_put(out, TABLE_VARIABLES,
                &(struct variable_record){(int64_t)write->account, variable_scope_names[scope],
                                          owner, write->def->is.id,
                                          format_number(texts[1], write->value)});
}

void variables_copy_zone_rows(struct records *out, const struct content *content,
                              const struct zone_def *zone, const struct records *rows) {
    EACH (row, &rows->list) {
        const struct variable_record *record = row->fields;
        if (row->table == TABLE_VARIABLES &&
            text_equal(record->scope, variable_scope_names[VARIABLE_OF_ZONE]) &&
            content_find_saved(content, KIND_ZONE, record->owner) == zone)
            records_put(out, TABLE_VARIABLES, record);
    }
}

/* Fills in the rest of `write`. NULL if the row is not one of those asked for. */
static double **home_of(struct world *world, struct actor *character,
                        const struct variable_record *record, struct variable_write *write) {
    char id[NUMBER_TEXT_BYTES];
    if ((write->def->scope == VARIABLE_OF_CHARACTER) != (character != NULL)) return NULL;
    switch (write->def->scope) {
    case VARIABLE_OF_CHARACTER:
        write->actor = character->id;
        return text_equal(record->owner, format_id(id, character->id)) ? &character->variables
                                                                       : NULL;
    case VARIABLE_OF_ACCOUNT: return &world_estate(world, write->account)->variables;
    case VARIABLE_OF_ZONE:
        write->zone = content_find_saved(world->content, KIND_ZONE, record->owner);
        return write->zone ? &world_zone(world, write->zone)->variables : NULL;
    default: return &world->variables;
    }
}

static void read_rows(struct world *world, struct actor *character, const struct records *rows,
                      bool even_elsewhere, struct records *corrections) {
    EACH (row, &rows->list) {
        const struct variable_record *record = row->fields;
        if (row->table != TABLE_VARIABLES) continue;
        struct variable_write write = {
            content_find_saved(world->content, KIND_VARIABLE, record->name),
            (uint64_t)record->account, .value = strtod(record->value, NULL)};
        const bool fits = write.def &&
                          text_equal(variable_scope_names[write.def->scope], record->scope) &&
                          isfinite(write.value);
        double **home = fits ? home_of(world, character, record, &write) : NULL;
        if (!home) continue;
        if (write.def->scope == VARIABLE_OF_ZONE && world_zone(world, write.zone)->is_elsewhere &&
            !even_elsewhere)
            continue;
        variable_restore(world->content, home, write.def, write.value);
        if (text_equal(write.def->is.id, record->name) &&
            (!write.zone || text_equal(write.zone->is.id, record->owner)))
            continue;
        records_erase(corrections, TABLE_VARIABLES, record);
        variable_write_row(corrections, &write);
    }
}

void variables_read_rows(struct world *world, struct actor *character, const struct records *rows,
                         struct records *corrections) {
    read_rows(world, character, rows, false, corrections);
}

void variables_read_zone_rows(struct world *world, const struct records *rows,
                              struct records *corrections) {
    read_rows(world, NULL, rows, true, corrections);
}

static double sum(double a, double b) {
    return number_clamp(a + b, -DBL_MAX, DBL_MAX);
}

/* A commit has one deed for each variable. */
void variable_write_deed(struct records *out, const struct variable_write *write) {
    const bool adds = write->added != 0;
    const struct deed deed = {
        adds ? DEED_ADD_TO_VARIABLE : DEED_SET_VARIABLE, .name = write->def->is.id,
        .amount = adds ? write->added : write->value, .start = write->def->start};
    EACH (earlier, &out->deeds) {
        if (!deed_changes_variable(earlier) || !text_equal(earlier->name, deed.name)) continue;
        if (adds) earlier->amount = sum(earlier->amount, deed.amount);
        else
            *earlier =
                (struct deed){DEED_SET_VARIABLE, .name = earlier->name, .amount = deed.amount};
        return;
    }
    records_add_deed(out, deed);
}

static const struct variable_def *find_of_world(const struct content *content, const char *name) {
    const struct variable_def *def = content_find_saved(content, KIND_VARIABLE, name);
    return def && def->scope == VARIABLE_OF_WORLD && text_equal(def->is.id, name) ? def : NULL;
}

static void do_deeds(const struct content *content, double **values, const struct records *commit) {
    EACH (deed, &commit->deeds) {
        const struct variable_def *def =
            deed_changes_variable(deed) ? find_of_world(content, deed->name) : NULL;
        if (!def) continue;
        const double before =
            *values && variable_is_set(*values, def) ? (*values)[def->is.index] : deed->start;
        variable_restore(content, values, def,
                         deed->kind == DEED_SET_VARIABLE ? deed->amount
                                                         : sum(before, deed->amount));
    }
}

/* Jobs come back in order, so whatever the store had not seen is in one of the two later commits.
 */
double *variables_of_world(const struct vault *vault, const struct records *rows) {
    const struct content *content = vault->world->content;
    double *values = NULL;
    EACH (row, &rows->list) {
        const struct variable_record *record = row->fields;
        if (row->table != TABLE_VARIABLES ||
            !text_equal(record->scope, variable_scope_names[VARIABLE_OF_WORLD]))
            continue;
        const struct variable_def *def = find_of_world(content, record->name);
        const double value = strtod(record->value, NULL);
        if (def && isfinite(value)) variable_restore(content, &values, def, value);
    }
    if (vault->committing) do_deeds(content, &values, &vault->committing->records);
    do_deeds(content, &values, &vault->pending);
    return values;
}
