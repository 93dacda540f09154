/* Compiles a list of actions. */
#include "content/path.h"
#include "content/reader.h"

const struct field action_fields[] = {
    {NAMED("do", action, spec), FIELD_JSON, "The action's name.", .required = true},
    {AT(action, on), FIELD_CHOICE,
     "Whom it lands on. By default the target in an ability, and the holder anywhere else.",
     .choices = role_names},
    {AT(action, when), FIELD_FORMULA, "The action is skipped unless this holds."},
    {0},
};

static const struct action_spec *find_spec(struct reader *reader, const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "do"));
    if (!name) {
        reader_error(reader, NULL,
                     "an action is an object that names what to do, such as {\"do\": \"heal\", "
                     "\"amount\": 5}");
        return NULL;
    }
    struct nearest nearest = {.wanted = name};
    for (const struct action_spec *const *spec = reader->content->vocabulary->actions; *spec;
         spec++) {
        if (text_equal((*spec)->name, name)) return *spec;
    }
    for (const struct action_spec *const *spec = reader->content->vocabulary->actions; *spec;
         spec++)
        nearest_offer(&nearest, (*spec)->name);
    reader_error(reader, "do", "unknown action '%.80s'%s", name, nearest_hint(&nearest));
    return NULL;
}

static bool read_action(struct reader *reader, const json_t *object, struct action *action) {
    action->spec = find_spec(reader, object);
    if (!action->spec) return false;
    action->on = reader->scope & LANDS_ON_TARGET ? ROLE_TARGET : ROLE_HOLDER;
    reader_read_fields(reader, object, action_fields, action);
    void *arguments = arena_new(reader->arena, 1, action->spec->arguments.size);
    reader_read_shape(reader, object, &action->spec->arguments, action_fields, arguments);
    action->arguments = arguments;
    if (action->spec->waits && (reader->scope & FORBIDS_WAIT))
        reader_error(reader, NULL, "'%s' cannot stand among rewards: they are given as one change",
                     action->spec->name);
    return true;
}

void reader_read_script(struct reader *reader, const json_t *list, struct script *script) {
    if (!json_is_array(list)) {
        reader_error(reader, NULL, "expected a list of actions, not %s", describe_json_type(list));
        return;
    }
    if (json_array_size(list) > SCRIPT_ACTIONS_MAX) {
        reader_error(reader, NULL, "a list has at most %d actions", SCRIPT_ACTIONS_MAX);
        return;
    }
    struct action *actions = arena_new(reader->arena, json_array_size(list), sizeof *actions);
    script->at = actions;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const size_t mark = path_add_index(&reader->path, i);
        struct action *action = &actions[script->count];
        if (read_action(reader, json_array_get(list, i), action)) {
            script->waits |= action->spec->waits;
            script->checked |= action->spec->check != NULL;
            script->count++;
        }
        reader->path.length = mark;
    }
}
