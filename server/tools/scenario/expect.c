/* The steps that check. A mismatch leaves what was found in the run's `actual`. */
#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "game/events.h"
#include "game/scene.h"
#include "tools/scenario/steps.h"

enum { EVENTS_SHOWN_MAX = 8 };

/* An object matches if each member that it names does. Null matches what is absent. */
static bool matches(const json_t *wanted, const json_t *found) {
    if (json_is_null(wanted)) return !found;
    if (json_is_number(wanted))
        return json_is_number(found) &&
               number_compare(json_number_value(wanted), json_number_value(found)) == 0;
    if (json_is_array(wanted)) {
        bool same = json_is_array(found) && json_array_size(wanted) == json_array_size(found);
        for (size_t i = 0; same && i < json_array_size(wanted); i++)
            same = matches(json_array_get(wanted, i), json_array_get(found, i));
        return same;
    }
    if (!json_is_object(wanted) || !json_object_size(wanted)) return json_equal(wanted, found);
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (wanted, key, member) {
        if (!matches(member, json_object_get(found, key))) return false;
    }
    return json_is_object(found);
}

static bool mismatch(struct run *run, const json_t *found) {
    if (found) write_canonical(&run->actual, NULL, found);
    else buffer_add_text(&run->actual, "null (there is no such value)");
    return false;
}

/* A key may itself hold dots, so the longest that exists is taken. */
static const json_t *step_into(const json_t *value, const char **path) {
    const size_t shortest = strcspn(*path, ".");
    size_t length = strlen(*path);
    while (length > shortest &&
           (((*path)[length] && (*path)[length] != '.') || !json_object_getn(value, *path, length)))
        length--;
    const json_t *inside = json_is_array(value) ? json_array_get(value, strtoul(*path, NULL, 10))
                                                : json_object_getn(value, *path, length);
    *path += length + ((*path)[length] != '\0');
    return inside;
}

/* Replaces the @NAME that follows "actors." with that actor's id. */
static bool resolve_path(struct step *step, char *written, struct buffer *path) {
    char *name = strchr(written, '@');
    if (!name) {
        buffer_add_text(path, written);
        return true;
    }
    char *end = name + strcspn(name, ".");
    const bool goes_on = *end != '\0';
    *name = *end = '\0';
    const struct actor *actor = step_actor(step, name + 1);
    char id[NUMBER_TEXT_BYTES];
    if (actor)
        buffer_format(path, "%s%s%s%s", written, format_id(id, actor->id), goes_on ? "." : "",
                      goes_on ? end + 1 : "");
    return actor != NULL;
}

static bool holds_a_match(const json_t *container, const json_t *wanted) {
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (container, key, member) {
        if (matches(wanted, member)) return true;
    }
    for (size_t i = 0; i < json_array_size(container); i++) {
        if (matches(wanted, json_array_get(container, i))) return true;
    }
    return false;
}

static bool compare(struct step *step, const json_t *found) {
    const char *test = step_take_word(step);
    const bool is_equality = text_equal(test, "==");
    if (!is_equality && !text_equal(test, "has") && !text_equal(test, "lacks"))
        return refuse(
            &step->run->error, ERROR_BAD_REQUEST,
            "after the path comes '== VALUE', 'has key=value...' or 'lacks key=value...'");
    json_t *wanted = is_equality ? step_read_value(step, step->rest) : step_take_pairs(step);
    if (!wanted) return false;
    const bool holds = is_equality
                           ? matches(wanted, found)
                           : found && holds_a_match(found, wanted) == text_equal(test, "has");
    json_decref(wanted);
    return holds || mismatch(step->run, found);
}

static bool expect_value(struct step *step, const json_t *root) {
    struct buffer path = {0};
    bool ok = resolve_path(step, step_take_word(step), &path);
    const json_t *found = root;
    const char *rest = buffer_text(&path);
    while (found && *rest) found = step_into(found, &rest);
    /* Or a mistyped path would pass for a value that is absent. */
    if (ok && *rest) {
        buffer_format(&step->run->actual, "there is nothing at %.*s", (int)(rest - path.bytes - 1),
                      path.bytes);
        ok = false;
    }
    buffer_free(&path);
    return ok && compare(step, found);
}

static const struct event_spec *find_event(const char *name, const json_t *pairs,
                                           struct error *error) {
    struct nearest nearest = {.wanted = name};
    const struct event_spec *spec = event_specs;
    for (; spec < event_specs + EVENT_KIND_COUNT && !text_equal(spec->name, name); spec++)
        nearest_offer(&nearest, spec->name);
    if (spec == event_specs + EVENT_KIND_COUNT) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "unknown event '%.80s'%s", name,
                  nearest_hint(&nearest));
        return NULL;
    }
    const char *key = NULL;
    const json_t *value = NULL;
    EACH_MEMBER (pairs, key, value) {
        if (field_find(spec->fields, key)) continue;
        nearest = (struct nearest){.wanted = key};
        EACH_FIELD (field, spec->fields) nearest_offer(&nearest, field->name);
        error_set(error, ERROR_BAD_REQUEST, NULL, "the event %s has no field '%.80s'%s", name, key,
                  nearest_hint(&nearest));
        return NULL;
    }
    return spec;
}

static bool expect_event(struct step *step, bool is_wanted) {
    const struct player *player = step_player(step);
    const char *name = step_take_word(step);
    json_t *wanted = player ? step_take_pairs(step) : NULL;
    const bool is_known = wanted && find_event(name, wanted, &step->run->error);
    if (is_known) json_object_set_new(wanted, "ev", json_string(name));
    const bool holds = is_known && holds_a_match(player->events, wanted) == is_wanted;
    json_decref(wanted);
    if (holds || !is_known) return holds;
    struct buffer *actual = &step->run->actual;
    const size_t count = json_array_size(player->events);
    for (size_t i = 0; i < count && i < EVENTS_SHOWN_MAX; i++)
        write_canonical(actual, NULL, json_array_get(player->events, i));
    if (count > EVENTS_SHOWN_MAX) buffer_format(actual, " and %zu more", count - EVENTS_SHOWN_MAX);
    if (!count) buffer_add_text(actual, "no events");
    return false;
}

static void describe_falsehood(struct buffer *out, const struct formula *formula,
                               const struct scene *scene) {
    char texts[2][NUMBER_TEXT_BYTES];
    double sides[2];
    if (formula_blame(formula, scene, sides))
        buffer_format(out, "%s on the left, %s on the right", format_number(texts[0], sides[0]),
                      format_number(texts[1], sides[1]));
    else buffer_add_text(out, "false");
}

static bool expect_formula(struct step *step) {
    struct run *run = step->run;
    struct actor *actor = step_actor(step, step->who);
    json_t *text = json_string(step->rest);
    struct snippet *snippet =
        actor ? snippet_of_formula(run->stage.content, text, SCOPE_CONDITION, &run->error) : NULL;
    json_decref(text);
    if (!snippet) return false;
    const struct scene scene = scene_of(run->stage.realm.world, actor);
    const bool holds = formula_holds(snippet->formula, &scene);
    if (!holds) describe_falsehood(&run->actual, snippet->formula, &scene);
    snippet_release(snippet);
    realm_settle(&run->stage.realm);
    return holds;
}

bool step_expect(struct step *step) {
    if (step_accept(step, "event")) return expect_event(step, true);
    if (step_accept(step, "no"))
        return step_accept(step, "event")
                   ? expect_event(step, false)
                   : refuse(&step->run->error, ERROR_BAD_REQUEST, "expected 'no event NAME'");
    if (step_accept(step, "result"))
        return step->run->result ? expect_value(step, step->run->result)
                                 : refuse(&step->run->error, ERROR_BAD_REQUEST,
                                          "there is no result: no 'do' has just succeeded");
    if (!step_accept(step, "state")) return expect_formula(step);
    const struct player *player = step_player(step);
    return player && expect_value(step, player->state);
}

bool step_refused(struct step *step) {
    struct run *run = step->run;
    const char *code = step_take_word(step);
    json_t *details = step_take_pairs(step);
    if (!details) return false;
    const char *found = text_at(run->refusal, "code");
    const bool holds =
        found && text_equal(found, code) &&
        (!json_object_size(details) || matches(details, json_object_get(run->refusal, "details")));
    if (!found) buffer_add_text(&run->actual, "nothing was refused");
    else if (!holds) mismatch(run, run->refusal);
    json_decref(details);
    json_decref(run->refusal);
    run->refusal = NULL;
    return holds;
}
