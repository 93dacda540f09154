/* Functions, tables, tags, stats, pools and variables. */
#include "content/formula_compile.h"
#include "content/kinds/shapes.h"
#include "content/path.h"

enum { DECIMALS_MAX = 9 };

const char *const variable_scope_names[] = {"actor", "character", "account", "zone", "world", NULL};

static void check_function(struct reader *reader, void *value) {
    struct function_def *function = value;
    if (function->args.count > FORMULA_ARGUMENTS_MAX)
        reader_error(reader, "args", "a function has at most %d arguments", FORMULA_ARGUMENTS_MAX);
    for (uint32_t i = 0; i < function->args.count; i++) {
        const char *name = function->args.at[i];
        if (id_fault(name, true))
            reader_error(reader, "args", "'%.80s': %s", name, id_fault(name, true));
        for (uint32_t earlier = 0; earlier < i && i < FORMULA_ARGUMENTS_MAX; earlier++) {
            if (text_equal(function->args.at[earlier], name))
                reader_error(reader, "args", "'%.80s' is repeated", name);
        }
    }
    if (!reader_has(reader, "formula")) {
        reader_error(reader, NULL, "'formula' is missing");
        return;
    }
    const size_t mark = path_add_key(&reader->path, "formula");
    reader->scope = SCOPE_FUNCTION;
    function->formula =
        reader_read_formula(reader, json_object_get(reader->object, "formula"), function);
    reader->path.length = mark;
}

const struct shape function_shape = {
    .size = sizeof(struct function_def),
    .check = check_function,
    .fields =
        FIELDS({AT(function_def, args), FIELD_NAMES, "The names of its arguments."},
               {AT(function_def, formula), FIELD_JSON,
                "Its value: a formula. It may use whatever its caller may.", .required = true}),
};

static void check_table(struct reader *reader, void *value) {
    struct table_def *table = value;
    if (!table->values.count == !table->rows.count)
        reader_error(reader, NULL, "a table needs either 'values' or 'rows'");
    if (table->values.count) {
        table->rows.at = arena_new(reader->arena, table->values.count, sizeof *table->rows.at);
        table->rows.count = table->values.count;
        for (uint32_t i = 0; i < table->values.count; i++)
            table->rows.at[i] =
                (struct optional_point){true, {(double)(table->first + i), table->values.at[i]}};
    }
    for (uint32_t i = 1; i < table->rows.count; i++) {
        const struct optional_point *row = &table->rows.at[i];
        if (row->given && row[-1].given && row->at.x <= row[-1].at.x)
            reader_error(reader, "rows", "keys must rise, but %g follows %g", row->at.x,
                         row[-1].at.x);
    }
}

const struct shape table_shape = {
    .size = sizeof(struct table_def),
    .check = check_table,
    .fields = FIELDS(
        {AT(table_def, values), FIELD_NUMBERS, "One value for each whole key.", .min = -INFINITY},
        {AT(table_def, first), FIELD_WHOLE, "The key of the first of `values`.", .fallback = "1",
         .min = -1e9, .max = 1e9},
        {AT(table_def, rows), FIELD_POINTS,
         "In place of `values`: `[key, value]` pairs, with rising keys."},
        {AT(table_def, interpolate), FIELD_BOOL,
         "Between two keys, take a straight line instead of the earlier value."}),
};

static void check_tag(struct reader *reader, void *value) {
    struct tag_def *tag = value;
    const bool inherits = !reader_has(reader, "visible");
    tags_link(reader, tag);
    if (inherits && tag->parent) tag->visible = tag->parent->visible;
}

const struct shape tag_shape = {
    .size = sizeof(struct tag_def),
    .check = check_tag,
    .fields = FIELDS({AT(tag_def, visible), FIELD_CHOICE,
                      "Who is told of it, and of the tags under it. By default, everyone.",
                      .choices = visibility_names, .shown = true}),
};

static void check_stat(struct reader *reader, void *value) {
    const struct stat_def *stat = value;
    double min = 0;
    if (formula_is_literal(stat->min, &min)) check_at_least(reader, "max", stat->max, min);
}

const struct shape stat_shape = {
    .size = sizeof(struct stat_def),
    .check = check_stat,
    .fields =
        FIELDS({AT(stat_def, base), FIELD_FORMULA, "Its value before modifiers.", .fallback = "0",
                .scope = SCOPE_STAT},
               {AT(stat_def, min), FIELD_FORMULA, "The least that it can be.", .scope = SCOPE_STAT},
               {AT(stat_def, max), FIELD_FORMULA, "The most that it can be.", .scope = SCOPE_STAT},
               {AT(stat_def, decimals), FIELD_WHOLE, "It is rounded to this many decimals, last.",
                .fallback = "2", .max = DECIMALS_MAX, .shown = true},
               {AT(stat_def, allocatable), FIELD_BOOL, "Attribute points may be spent on its base.",
                .shown = true},
               VISIBLE_FIELD(stat_def, "owner")),
};

static void check_pool(struct reader *reader, void *value) {
    const struct pool_def *pool = value;
    struct content *content = reader->load->content;
    if (content_find(content, KIND_STAT, pool->is.id))
        reader_error(reader, NULL, "'%s' is a stat too, and a formula could not tell them apart",
                     pool->is.id);
    check_at_least(reader, "max", pool->max, 0);
    if (pool->vital) check_at_least(reader, "start", pool->start, 1);
    if (pool->vital && !content->vital_pool) content->vital_pool = pool;
}

const struct shape pool_shape = {
    .size = sizeof(struct pool_def),
    .check = check_pool,
    .fields = FIELDS(
        {AT(pool_def, max), FIELD_FORMULA,
         "The most that it holds; usually a stat. A rise does not refill it.", .required = true,
         .scope = SCOPE_STAT, .shown = true},
        {AT(pool_def, start), FIELD_FORMULA,
         "What it holds at first and after a respawn. By default it is full.", .scope = SCOPE_STAT},
        {AT(pool_def, vital), FIELD_BOOL,
         "An actor dies when this reaches 0. The first vital pool takes damage and healing by "
         "default.",
         .shown = true},
        {AT(pool_def, regen), FIELD_FORMULA,
         "What it gains each `period` while it has room. Below 0, it decays.", .scope = SCOPE_STAT},
        {NAMED("period", pool_def, period_ms), FIELD_SECONDS, "The time between steps of `regen`.",
         .fallback = "1", .min = 0.001},
        {AT(pool_def, decimals), FIELD_WHOLE, "It is rounded to this many decimals.",
         .fallback = "2", .max = DECIMALS_MAX, .shown = true},
        VISIBLE_FIELD(pool_def, "owner")),
};

static void check_variable(struct reader *reader, void *value) {
    const struct variable_def *variable = value;
    if (variable->of_run && variable->scope != VARIABLE_OF_CHARACTER)
        reader_error(reader, "run", "'run' needs the scope 'character'");
    if (variable->scope == VARIABLE_OF_ACCOUNT && variable->visible < VISIBLE_OWNER)
        reader_error(reader, "visible", "an account's variable is for its owner or the server");
}

const struct shape variable_shape = {
    .size = sizeof(struct variable_def),
    .check = check_variable,
    .fields =
        FIELDS({AT(variable_def, scope), FIELD_CHOICE,
                "What has one. `actor` is any actor's blackboard, and is cleared when it leaves "
                "the world. The others, but for an instance's, are saved before any reply.",
                .choices = variable_scope_names, .fallback = "\"actor\"", .shown = true},
               {NAMED("run", variable_def, of_run), FIELD_BOOL,
                "It goes back to its `start` when a run starts or ends."},
               {AT(variable_def, start), FIELD_NUMBER, "Its value until it is set.",
                .fallback = "0", .min = -INFINITY, .shown = true},
               {AT(variable_def, visible), FIELD_CHOICE,
                "Who is told of it. A zone's or the world's goes to all who are there, unless it "
                "is `server`.",
                .choices = visibility_names, .fallback = "\"server\"", .shown = true}),
};
