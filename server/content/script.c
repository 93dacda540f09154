/* Compiles a list of actions. */
#include "base/json_reader.h"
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
    const char *name = text_at(object, "do");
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

static enum role default_role(const struct reader *reader, const struct action_spec *spec) {
    if (spec->on_holder) return ROLE_HOLDER;
    if (reader->scope & LANDS_ON_TARGET) return ROLE_TARGET;
    return reader->scope & LANDS_AS_CALLED ? ROLE_COUNT : ROLE_HOLDER;
}

void reader_note_wait(struct reader *reader, const char *what) {
    reader->waits++;
    if (reader->scope & FORBIDS_WAIT)
        reader_error(reader, NULL,
                     "'%s' cannot stand among rewards, or in any list that runs as one change",
                     what);
}

static bool read_action(struct reader *reader, const json_t *object, struct action *action) {
    action->spec = find_spec(reader, object);
    if (!action->spec) return false;
    action->on = default_role(reader, action->spec);
    reader_read_fields(reader, object, action_fields, action);
    void *arguments = arena_new(reader->arena, 1, action->spec->arguments.size);
    reader_read_shape(reader, object, &action->spec->arguments, action_fields, arguments);
    action->arguments = arguments;
    if (action->spec->waits) reader_note_wait(reader, action->spec->name);
    return true;
}

static void add_action(struct reader *reader, const json_t *object, struct script *script) {
    struct action *action = (struct action *)&script->at[script->count];
    const uint32_t waits_before = reader->waits;
    if (!read_action(reader, object, action)) return;
    script->waits |= reader->waits != waits_before;
    script->checked |= action->spec->check != NULL;
    script->count++;
}

void reader_read_one_action(struct reader *reader, const json_t *object, struct script *script) {
    script->at = arena_new(reader->arena, 1, sizeof *script->at);
    add_action(reader, object, script);
}

void reader_read_script(struct reader *reader, const json_t *list, struct script *script) {
    if (!json_is_array(list)) {
        reader_error(reader, NULL, "expected a list of actions, not %s", describe_json_type(list));
        return;
    }
    if (json_array_size(list) > SCRIPT_ACTIONS_MAX || reader->nesting == SCRIPT_NESTING_MAX) {
        reader_error(reader, NULL, "a list has at most %d actions, and lists nest at most %d deep",
                     SCRIPT_ACTIONS_MAX, SCRIPT_NESTING_MAX);
        return;
    }
    script->at = arena_new(reader->arena, json_array_size(list), sizeof *script->at);
    reader->nesting++;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const size_t mark = path_add_index(&reader->path, i);
        add_action(reader, json_array_get(list, i), script);
        reader->path.length = mark;
    }
    reader->nesting--;
}
