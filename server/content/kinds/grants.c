/* Modifiers, and what else a source grants. */
#include "content/kinds/shapes.h"
#include "content/path.h"

const char *const modifier_kind_names[] = {"flat", "increased", "more", "override", NULL};

static void check_modifier(struct reader *reader, void *value) {
    const struct modifier *modifier = value;
    if (reader_has(reader, "stat") == reader_has(reader, "param"))
        reader_error(reader, NULL, "a modifier needs either 'stat' or 'param'");
    if (modifier->param) {
        reader->load->content->modifies_params = true;
        const size_t mark = path_add_key(&reader->path, "param");
        array_push(&reader->load->param_uses,
                   (struct param_use){modifier->param,
                                      arena_copy_text(reader->arena, buffer_text(&reader->path)),
                                      modifier->ability, .by_modifier = true});
        reader->path.length = mark;
    }
    for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++) {
        if (reader_has(reader, modifier_kind_names[kind])) return;
    }
    reader_error(reader, NULL, "a modifier needs 'flat', 'increased', 'more' or 'override'");
}

const struct shape modifier_shape = {
    .title = "modifier",
    .size = sizeof(struct modifier),
    .check = check_modifier,
    .fields = FIELDS(
        {AT(modifier, stat), FIELD_REF, "The stat that it changes.", .kind = KIND_STAT,
         .shown = true},
        {AT(modifier, param), FIELD_WORD,
         "Or the parameter of the holder's abilities: one of their `params`, or `range`, `windup`, "
         "`recovery`, `cooldown`, `cost` or `charges`.",
         .shown = true},
        {AT(modifier, ability), FIELD_REF, "It counts only for this ability.", .kind = KIND_ABILITY,
         .shown = true},
        {AT(modifier, with), FIELD_REF,
         "It counts only for an ability, an effect or a hit that has this tag.", .kind = KIND_TAG,
         .shown = true},
        {AT(modifier, group), FIELD_WORD,
         "Of a group's modifiers of one stat and one kind, only the one furthest from 0 counts."},
        {NAMED("flat", modifier, amounts[MODIFIER_FLAT]), FIELD_FORMULA, "Added to the base.",
         .shown = true},
        {NAMED("increased", modifier, amounts[MODIFIER_INCREASED]), FIELD_FORMULA,
         "A fraction (0.1 is 10%). All of these are summed into one factor.", .shown = true},
        {NAMED("more", modifier, amounts[MODIFIER_MORE]), FIELD_FORMULA,
         "A fraction. Each of these is a factor of its own.", .shown = true},
        {NAMED("override", modifier, amounts[MODIFIER_OVERRIDE]), FIELD_FORMULA,
         "Replaces the value, before `min` and `max`.", .shown = true},
        {AT(modifier, priority), FIELD_WHOLE,
         "Of several overrides the highest priority wins, then the latest.", .fallback = "0",
         .min = -1e9, .max = 1e9},
        {AT(modifier, when), FIELD_FORMULA, "It counts only while this holds.", .shown = true}),
};

static void list_ranked_abilities(struct reader *reader, struct grants *grants) {
    const struct ability_def **all =
        arena_new(reader->arena, grants->abilities.count + grants->ranks.count,
                  sizeof(const struct ability_def *));
    uint32_t count = 0;
    EACH_POINTER (ability, &grants->abilities) {
        if (!amounts_find(&grants->ranks, ability)) all[count++] = ability;
    }
    EACH (rank, &grants->ranks) {
        double number = 0;
        if (!formula_is_literal(rank->formula, &number) || number < 1 || number > RANK_MAX ||
            number != floor(number))
            reader_error(reader, "ranks", "a rank is a whole number from 1 to %d", RANK_MAX);
        all[count++] = rank->of;
        const size_t mark = path_add_key(&reader->path, "ranks");
        array_push(&reader->load->rank_uses,
                   (struct rank_use){rank->of, number,
                                     arena_copy_text(reader->arena, buffer_text(&reader->path))});
        reader->path.length = mark;
    }
    grants->abilities.at = all;
    grants->abilities.count = count;
}

void grants_check(struct reader *reader, struct grants *grants) {
    tags_note_granted(reader, &grants->tags);
    if (grants->ranks.count) list_ranked_abilities(reader, grants);
    EACH (hook, &grants->hooks) grants->moments |= MOMENT_BIT(hook->trigger.moment);
    if (grants->modifiers.count) array_push(&reader->load->grants, grants);
}
