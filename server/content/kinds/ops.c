/* A game's own ops. Each gets an op_spec, so that its requests are read like any other. */
#include "base/number.h"
#include "content/kinds/shapes.h"

#include <float.h>

_Static_assert(sizeof(struct op_call) <= OP_ARGUMENT_BYTES_MAX, "a request has room for the call");

enum { SCOPE_OP = SCOPE_ACTION | USES_ARGUMENTS };

const void *arguments_resolve(struct reader *reader, const char *name, struct error *error) {
    const struct op_def *op = (const struct op_def *)reader->definition;
    struct nearest nearest = {.wanted = name};
    EACH (argument, &op->args) {
        if (argument->type >= ARGUMENT_ACTOR) continue;
        if (text_equal(argument->id, name)) return argument;
        nearest_offer(&nearest, argument->id);
    }
    error_set(error, ERROR_NOT_FOUND, NULL,
              "this op has no number, switch or choice called '%.80s'%s", name,
              nearest_hint(&nearest));
    return NULL;
}

static bool default_fits(const struct argument_def *argument, const json_t *value) {
    const double number = json_number_value(value);
    if (argument->type == ARGUMENT_BOOL) return json_is_boolean(value);
    EACH_POINTER (choice, &argument->choices) {
        if (json_is_string(value) && text_equal(choice, json_string_value(value))) return true;
    }
    return argument->type <= ARGUMENT_WHOLE && json_is_number(value) && number >= argument->min &&
           number <= argument->max &&
           (argument->type == ARGUMENT_NUMBER || number == floor(number));
}

static void check_argument(struct reader *reader, void *value) {
    const struct argument_def *argument = value;
    if (text_equal(argument->id, "id") || text_equal(argument->id, "op") ||
        text_equal(argument->id, "key"))
        reader_error(reader, NULL, "every request may have a field '%s'; choose another name",
                     argument->id);
    if ((argument->type == ARGUMENT_CHOICE) != (argument->choices.count > 0))
        reader_error(reader, NULL, "'choices' and the type 'choice' go together");
    if (argument->min > argument->max) reader_error(reader, "max", "must be at least 'min'");
    if (argument->fallback && !default_fits(argument, json_object_get(reader->object, "default")))
        reader_error(reader, "default", "this is not a value that the argument takes");
}

static const struct shape argument_shape = {
    .title = "argument",
    .size = sizeof(struct argument_def),
    .check = check_argument,
    .fields = FIELDS(
        {AT(argument_def, type), FIELD_CHOICE,
         "`arg('id')` reads the first four; a choice counts from 1. An `actor` in the zone becomes "
         "the target, and a `point` in it the aim.",
         .choices = CHOICES("number", "whole", "bool", "choice", "actor", "point"),
         .required = true, .shown = true},
        {AT(argument_def, min), FIELD_NUMBER, "The least that a client may send.", .fallback = "0",
         .min = -(double)WHOLE_MAX, .shown = true},
        {AT(argument_def, max), FIELD_NUMBER, "The most.", .fallback = "1000000000",
         .min = -(double)WHOLE_MAX, .max = (double)WHOLE_MAX, .shown = true},
        {AT(argument_def, choices), FIELD_NAMES, "The texts that a `choice` takes.", .shown = true},
        {NAMED("default", argument_def, fallback), FIELD_META, "With one, it may be left out.",
         .shown = true},
        {AT(argument_def, description), FIELD_TEXT, "For client programmers.", .shown = true}),
};

static struct field field_of(struct arena *arena, const struct argument_def *argument,
                             size_t index) {
    static const enum field_type types[] = {FIELD_NUMBER, FIELD_WHOLE, FIELD_BOOL,
                                            FIELD_CHOICE, FIELD_ID,    FIELD_POINT};
    const char **choices = arena_new(arena, argument->choices.count + 1, sizeof(char *));
    for (uint32_t i = 0; i < argument->choices.count; i++) choices[i] = argument->choices.at[i];
    return (struct field){argument->id,
                          offsetof(struct op_call, values) + index * sizeof(union argument),
                          types[argument->type],
                          argument->description,
                          .required = !argument->fallback,
                          .fallback = argument->fallback,
                          .min = argument->min,
                          .max = argument->max == 0 ? DBL_TRUE_MIN : argument->max,
                          .choices = choices};
}

static void check_op(struct reader *reader, void *value) {
    struct op_def *op = value;
    uint32_t of_type[ARGUMENT_POINT + 1] = {0};
    EACH (argument, &op->args) of_type[argument->type]++;
    if (op->args.count > OP_FIELDS_MAX || of_type[ARGUMENT_ACTOR] > 1 ||
        of_type[ARGUMENT_POINT] > 1) {
        reader_error(reader, "args",
                     "an op has at most %d arguments, with at most one actor and one point",
                     OP_FIELDS_MAX);
        return;
    }
    struct field *fields = arena_new(reader->arena, op->args.count + 1, sizeof *fields);
    for (uint32_t i = 0; i < op->args.count; i++)
        fields[i] = field_of(reader->arena, &op->args.at[i], i);
    char *name = memory_format(GAME_OP_PREFIX "%s", op->is.id);
    op->op = (struct op_spec){arena_copy_text(reader->arena, name), op->is.description, fields,
                              .keyed = true};
    free(name);
}

const struct shape op_shape = {
    .size = sizeof(struct op_def),
    .scope = SCOPE_OP,
    .check = check_op,
    .fields = FIELDS(
        {AT(op_def, args), FIELD_MAP, "The fields of its requests.", .shape = &argument_shape,
         .shown = true},
        {AT(op_def, range), FIELD_FORMULA, "The furthest that its actor or point may be.",
         .scope = SCOPE_CONDITION | USES_ARGUMENTS, .shown = true},
        {NAMED("requires", op_def, requirement), FIELD_FORMULA, "Must hold.",
         .scope = SCOPE_CONDITION | USES_ARGUMENTS},
        {AT(op_def, in_battle), FIELD_BOOL, "It may be sent during a battle, on any turn.",
         .shown = true},
        {AT(op_def, when_dead), FIELD_BOOL, "The dead may ask it too.", .shown = true},
        {AT(op_def, actions), FIELD_ACTIONS, "What it does. The character is the holder."},
        {AT(op_def, result), FIELD_FORMULAS, "The reply's fields, worked out after the actions."}),
};
