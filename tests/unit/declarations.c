/* Every row of the tables that drive reading and the reference has a doc and a name of its own. */
#include "config/config.h"
#include "content/formula_tree.h"
#include "content/kinds.h"
#include "net/admin.h"
#include "net/dispatch.h"
#include "protocol/patch.h"
#include "protocol/queries.h"
#include "tests/unit/support/suite.h"

static void declare(struct name_map *taken, const char *table, const char *name, const char *doc) {
    require(name && *name, "a row of %s has no name", table);
    require(doc && *doc, "%s: %s has no doc", table, name);
    require(!name_map_get(taken, name), "%s: %s is declared twice", table, name);
    name_map_put(taken, name, taken);
}

/* `common` are the fields that may stand in the same object, or NULL. */
static void declare_fields(const char *table, const struct field *fields,
                           const struct field *common) {
    struct name_map taken = {0};
    EACH_FIELD (field, common) declare(&taken, table, field->name, field->doc);
    EACH_FIELD (field, fields) {
        declare(&taken, table, field->name, field->doc);
        require(!field->required || !field->fallback, "%s: %s is required, yet has a default",
                table, field->name);
        if (field->shape) declare_fields(field->name, field->shape->fields, NULL);
    }
    name_map_free(&taken);
}

static void declare_op(struct name_map *taken, const struct op_spec *op) {
    declare(taken, "ops", op->name, op->doc);
    declare_fields(op->name, op->arguments, NULL);
    declare_fields(op->name, op->result, NULL);
}

START_TEST(kinds_of_content) {
    struct name_map taken = {0};
    declare_fields("game", game_shape.fields, NULL);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        declare(&taken, "kinds", kind_specs[kind].key, kind_specs[kind].doc);
        declare_fields(kind_specs[kind].key, kind_specs[kind].shape->fields, definition_fields);
    }
    name_map_free(&taken);
}
END_TEST

START_TEST(actions) {
    struct name_map taken = {0};
    for (const struct action_spec *const *spec = game_vocabulary.actions; *spec; spec++) {
        declare(&taken, "actions", (*spec)->name, (*spec)->doc);
        declare_fields((*spec)->name, (*spec)->arguments.fields, action_fields);
    }
    name_map_free(&taken);
}
END_TEST

START_TEST(functions_and_questions) {
    struct name_map taken = {0};
    for (const struct builtin_spec *spec = builtin_specs; spec->name; spec++)
        declare(&taken, "functions", spec->name, spec->doc);
    EACH_QUESTION (spec, &game_vocabulary) declare(&taken, "questions", spec->name, spec->doc);
    name_map_free(&taken);
}
END_TEST

START_TEST(ops_of_players) {
    struct name_map taken = {0};
    for (const struct session_op *const *group = session_op_groups; *group; group++) {
        for (const struct session_op *op = *group; op->handle; op++) declare_op(&taken, &op->op);
    }
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));)
        declare_op(&taken, &spec->op);
    name_map_free(&taken);
}
END_TEST

START_TEST(ops_of_operators) {
    struct name_map taken = {0};
    for (const struct admin_op *const *group = admin_op_groups; *group; group++)
        for (const struct admin_op *op = *group; op->start; op++) declare_op(&taken, &op->op);
    name_map_free(&taken);
}
END_TEST

START_TEST(events) {
    struct name_map taken = {0};
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        declare(&taken, "events", event_specs[kind].name, event_specs[kind].doc);
        declare_fields(event_specs[kind].name, event_specs[kind].fields, NULL);
    }
    name_map_free(&taken);
}
END_TEST

START_TEST(paths_of_state) {
    struct name_map taken = {0};
    struct name_map at_top = {0}; /* the others are under an actor */
    for (size_t i = 0; i < COUNT_OF(state_specs); i++)
        declare(i < CHANGE_ITEM ? &taken : &at_top, "state", state_specs[i].name,
                state_specs[i].doc);
    name_map_free(&at_top);
    name_map_free(&taken);
}
END_TEST

START_TEST(error_codes) {
    struct name_map taken = {0};
    for (size_t i = 0; i < COUNT_OF(error_specs); i++)
        declare(&taken, "errors", error_specs[i].name, error_specs[i].doc);
    name_map_free(&taken);
}
END_TEST

START_TEST(config_keys) {
    struct name_map taken = {0};
    for (const struct setting *setting = settings; setting->key; setting++)
        declare(&taken, "settings", setting->key, setting->doc);
    name_map_free(&taken);
}
END_TEST

Suite *declarations_suite(void) {
    return suite_of("declarations",
                    TESTS(kinds_of_content, actions, functions_and_questions, ops_of_players,
                          ops_of_operators, events, paths_of_state, error_codes, config_keys),
                    NULL);
}
