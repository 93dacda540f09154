#include "content/formula_tree.h"
#include "content/kinds.h"
#include "game/world.h"
#include "tools/reference/reference.h"

typedef ARRAY(const struct shape *) shape_list;

static void list_parts(shape_list *listed, const struct field *fields) {
    EACH_FIELD (field, fields) {
        if (!field->shape) continue;
        array_remove_value(listed, field->shape);
        if (field->shape->title) array_push(listed, field->shape);
        list_parts(listed, field->shape->fields);
    }
}

static void add_moments(struct buffer *out) {

    buffer_add_text(out, "\n## Moments\n\nWhat a hook, a transition or an `await` can wait "
                         "for.\n\n| event | when | narrowed by |\n| --- | --- | --- |\n");
    for (enum moment moment = MOMENT_NONE + 1; moment < MOMENT_COUNT; moment++) {
        buffer_format(out, "| `%s` | %s |", moment_names[moment], moment_specs[moment].doc);
        for (unsigned i = 0; narrowing_keys[i]; i++) {
            if (moment_specs[moment].narrowed_by & 1U << i)
                buffer_format(out, " `%s`", narrowing_keys[i]);
        }
        buffer_add_text(out, " |\n");
    }
}

static void add_parts(struct buffer *out) {
    shape_list listed = {0};
    list_parts(&listed, game_shape.fields);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        list_parts(&listed, kind_specs[kind].shape->fields);
    buffer_add_text(out, "\n## Parts of definitions\n");
    EACH_POINTER (shape, &listed) {
        buffer_format(out, "\n### %s\n", shape->title);
        add_fields(out, "key", shape->fields);
    }
    array_free(&listed);
}

static void add_actions(struct buffer *out) {
    buffer_add_text(out, "\n## Actions\n\nEach action in a list is an object with these keys, and "
                         "those of its own.\n");
    add_fields(out, "key", action_fields);
    for (const struct action_spec *const *spec = game_vocabulary.actions; *spec; spec++) {
        buffer_format(out, "\n### %s\n\n%s\n", (*spec)->name, (*spec)->doc);
        add_fields(out, "key", (*spec)->arguments.fields);
    }
}

static void add_formulas(struct buffer *out) {
    buffer_add_text(out,
                    "\n## Formulas\n\n"
                    "Operators, loosest first: `or`; `and`; `not`; `==` `!=` `<` `<=` `>` `>=`; "
                    "`+` `-`; `*` `/` `%`; a sign; `^`,\n"
                    "which groups to the right. `%` takes the sign of its divisor. `true` is 1 and "
                    "`false` is 0.\n\n"
                    "| name | value |\n| --- | --- |\n"
                    "| `str`, `hp` | A stat's value, or what a pool holds. |\n"
                    "| `base.str` | A stat before its modifiers. |\n"
                    "| `max.hp` | A pool's maximum. |\n"
                    "| `level` | The level. |\n"
                    "| `amount` | In a damage type: the hit so far. |\n"
                    "| `stacks` | In an effect: its stacks. |\n\n"
                    "These and the questions below are the holder's, unless `source.`, `target.` "
                    "or `caster.` stands before them.\n\n"
                    "| function | value |\n| --- | --- |\n"
                    "| `if(c, a, b)` | `a` if `c` holds, else `b`. Only that one is worked out. |\n"
                    "| `table('id', key)` | A look-up in one of the game's tables. |\n");
    for (const struct builtin_spec *spec = builtin_specs; spec->name; spec++)
        buffer_format(out, "| `%s` | %s |\n", spec->usage, spec->doc);
    buffer_add_text(out, "\n| question | answer | in a stat or modifier |\n| --- | --- | --- |\n");
    EACH_QUESTION (spec, &game_vocabulary) {
        if (spec->resolve) buffer_format(out, "| `%s('name')`", spec->name);
        else if (spec->about == KIND_COUNT) buffer_format(out, "| `%s()`", spec->name);
        else buffer_format(out, "| `%s('%s')`", spec->name, kind_specs[spec->about].noun);
        buffer_format(out, " | %s | %s |\n", spec->doc, spec->of_the_moment ? "no" : "yes");
    }
}

void reference_of_content(struct buffer *out) {
    buffer_add_text(
        out, GENERATED_NOTE
        "# Content reference\n\n"
        "Every key of a game's files. [Designing a game](../designing.md) explains how they work "
        "together.\n"
        "A `?` marks a key that may be left out; a switch that is left out is false.\n"
        "A † marks one that is in [the catalogue](../tools.md#the-catalogue), if what holds it "
        "is.\n\n"
        "## game\n\nThe game's own settings. Its keys may be spread over several files.\n");
    add_fields(out, "key", game_shape.fields);
    buffer_add_text(out, "\n## Definitions\n\nUnder each kind, each key is an id, and its value is "
                         "a definition. Every definition may have these keys.\n");
    add_fields(out, "key", definition_fields);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        buffer_format(out, "\n### %s\n\n%s\n", kind_specs[kind].key, kind_specs[kind].doc);
        add_fields(out, "key", kind_specs[kind].shape->fields);
    }
    add_parts(out);
    add_moments(out);
    add_actions(out);
    add_formulas(out);
}
