/* Damage types, and the stages of a hit. */
#include "content/kinds/shapes.h"

#include "base/json_reader.h"

const char *const stage_kind_names[] = {"hit",    "convert", "dealt", "crit", "taken",
                                        "absorb", "formula", "roll",  NULL};

static void check_damage_type(struct reader *reader, void *value) {
    struct damage_type_def *type = value;
    if (type->is.index == DAMAGE_TYPES_MAX)
        reader_error(reader, NULL, "a game has at most %d damage types", DAMAGE_TYPES_MAX);
    if (amounts_find(&type->converts, type))
        reader_error(reader, "converts", "a type cannot be converted to itself");
    if (reader_has(reader, "pool")) return;
    type->pool = reader->content->vital_pool;
    if (!type->pool && !reader->load->incomplete)
        reader_error(reader, NULL, "no pool is 'vital', so this damage type needs a 'pool'");
}

const struct shape damage_type_shape = {
    .size = sizeof(struct damage_type_def),
    .check = check_damage_type,
    .fields =
        FIELDS({AT(damage_type_def, dealt), FIELD_FORMULA,
                "The hit as it leaves the source, from `amount`. The holder is the source.",
                .scope = SCOPE_DAMAGE | CAPTURES_HOLDER},
               {AT(damage_type_def, taken), FIELD_FORMULA,
                "The hit as it lands, from `amount` as dealt. The holder is the target.",
                .scope = SCOPE_DAMAGE},
               {AT(damage_type_def, converts), FIELD_AMOUNTS,
                "The share of it that a `convert` stage turns into each other type. Shares over 1 "
                "in all are scaled down. The holder is the source.",
                .kind = KIND_DAMAGE_TYPE, .scope = SCOPE_DAMAGE | CAPTURES_HOLDER},
               {AT(damage_type_def, pool), FIELD_REF,
                "The pool that it drains. By default, the first vital one.", .kind = KIND_POOL}),
};

/* The stages are read after the definitions that may name them, so this looks at the files. */
const void *rolls_resolve(struct reader *reader, const char *name, struct error *error) {
    struct nearest nearest = {.wanted = name};
    for (uint32_t i = 0; reader->load && i < reader->load->sources.count; i++) {
        const json_t *game = json_object_get(reader->load->sources.at[i].root, "game");
        const json_t *stages = json_object_get(json_object_get(game, "damage"), "stages");
        for (size_t at = 0; at < json_array_size(stages); at++) {
            const json_t *stage = json_array_get(stages, at);
            const char *kind = text_at(stage, "stage");
            const char *written = text_at(stage, "name");
            if (!kind || !written || !text_equal(kind, "roll")) continue;
            if (text_equal(written, name)) return reader_word(reader, name);
            nearest_offer(&nearest, written);
        }
    }
    if (reader->load && reader->load->incomplete) return reader_word(reader, name);
    EACH (stage, &reader->content->game.damage.stages) {
        if (!reader->load && stage->kind == STAGE_ROLL && text_equal(stage->name, name))
            return stage->name;
    }
    error_set(error, ERROR_NOT_FOUND, NULL, "no 'roll' stage is called '%.80s'%s", name,
              nearest_hint(&nearest));
    return NULL;
}

static void check_stage(struct reader *reader, void *value) {
    static const struct {
        const char *key;
        unsigned allowed, required; /* a bit per kind */
    } keys[] = {
        {"chance", 1U << STAGE_HIT | 1U << STAGE_CRIT, 1U << STAGE_HIT | 1U << STAGE_CRIT},
        {"value", 1U << STAGE_CRIT | 1U << STAGE_FORMULA | 1U << STAGE_ROLL,
         1U << STAGE_FORMULA | 1U << STAGE_ROLL},
        {"name", ~0U, 1U << STAGE_ROLL},
        {"whole", 1U << STAGE_CRIT | 1U << STAGE_FORMULA, 0},
        {"cost", 1U << STAGE_ABSORB, 0},
        {"into", 1U << STAGE_CONVERT, 0},
        {"extra", 1U << STAGE_CONVERT, 0},
        {"pool", 1U << STAGE_ABSORB, 0},
        {"share", 1U << STAGE_ABSORB, 0},
        {"whole_percents", 1U << STAGE_CONVERT, 0},
        {"cascade", 1U << STAGE_CONVERT, 0},
    };
    struct damage_stage *stage = value;
    const char *kind = stage_kind_names[stage->kind];
    const char *written = text_at(reader->object, "stage");
    if (!written || !text_equal(written, kind)) return;
    if (!stage->name) stage->name = kind;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const bool has = reader_has(reader, keys[i].key);
        if (has && !(keys[i].allowed & 1U << stage->kind))
            reader_error(reader, keys[i].key, "a '%s' stage has no '%s'", kind, keys[i].key);
        if (!has && (keys[i].required & 1U << stage->kind))
            reader_error(reader, NULL, "a '%s' stage needs a '%s'", kind, keys[i].key);
    }
    if (stage->kind == STAGE_ABSORB && stage->cost && !reader_has(reader, "pool"))
        reader_error(reader, "cost", "'cost' needs a 'pool'");
    double chance = 0;
    if (formula_is_literal(stage->chance, &chance) && chance > 1)
        reader_error(reader, "chance", "a chance runs from 0 to 1; for %g%%, write %g", chance,
                     chance / 100);
}

static const struct shape stage_shape = {
    .title = "stage",
    .size = sizeof(struct damage_stage),
    .check = check_stage,
    .fields = FIELDS(
        {NAMED("stage", damage_stage, kind), FIELD_CHOICE, "What it does.",
         .choices = stage_kind_names, .required = true},
        {AT(damage_stage, name), FIELD_WORD, "What `explain` calls it, or `rolled` a `roll`."},
        {AT(damage_stage, types), FIELD_REFS,
         "It concerns only the parts of these types, and is skipped if there are none.",
         .kind = KIND_DAMAGE_TYPE},
        {AT(damage_stage, when), FIELD_FORMULA,
         "The stage is skipped unless this holds. `amount` is the whole hit."},
        {AT(damage_stage, chance), FIELD_FORMULA, "Of a `hit` or a `crit`, from 0 to 1."},
        {AT(damage_stage, value), FIELD_FORMULA,
         "What each part becomes, from its `amount`: in a `formula`, or on a `crit`. For a `roll`: "
         "the number to keep, from the whole hit's `amount`."},
        {AT(damage_stage, whole), FIELD_BOOL,
         "`value` and `round` work once, on the sum of the parts, which share the result in "
         "proportion."},
        {AT(damage_stage, pool), FIELD_REF,
         "For `absorb`: this pool of the target takes the damage, and not its effects.",
         .kind = KIND_POOL},
        {AT(damage_stage, share), FIELD_FORMULA,
         "For `absorb`: how much of each part it may take. By default, all."},
        {AT(damage_stage, cost), FIELD_FORMULA,
         "For `absorb`: what the `pool` pays for each point of damage. By default, 1."},
        {AT(damage_stage, into), FIELD_AMOUNTS,
         "For `convert`: the share of each part that becomes each type, in place of the types' own "
         "`converts`.",
         .kind = KIND_DAMAGE_TYPE},
        {AT(damage_stage, extra), FIELD_BOOL,
         "For `convert`: the shares are gained on top, and the part loses nothing."},
        {AT(damage_stage, whole_percents), FIELD_BOOL,
         "For `convert`: each share is rounded down to a whole percent."},
        {AT(damage_stage, cascade), FIELD_BOOL,
         "For `convert`: what became a type that is defined later may be converted again."},
        {AT(damage_stage, round), FIELD_CHOICE, "How each part is then made whole.",
         .choices = CHOICES("none", "nearest", "half_down", "floor", "ceil"),
         .fallback = "\"none\""}),
};

static void warn_if_unused(struct reader *reader, unsigned listed, enum stage_kind kind,
                           const struct damage_type_def *type, const char *key) {
    if (!(listed & 1U << kind))
        reader_warning(reader, "stages",
                       "no stage is '%s', so the '%s' of the damage type '%s' never counts",
                       stage_kind_names[kind], key, type->is.id);
}

static void check_rolls(struct reader *reader, const struct damage_def *damage) {
    uint32_t rolls = 0;
    EACH (stage, &damage->stages) {
        if (stage->kind != STAGE_ROLL) continue;
        if (++rolls == ROLLS_MAX + 1)
            reader_error(reader, "stages", "a hit has at most %d 'roll' stages", ROLLS_MAX);
        for (const struct damage_stage *earlier = damage->stages.at; earlier < stage; earlier++) {
            if (earlier->kind == STAGE_ROLL && earlier->name == stage->name)
                reader_error(reader, "stages", "two 'roll' stages are called '%s'", stage->name);
        }
    }
}

static void check_damage(struct reader *reader, void *value) {
    struct damage_def *damage = value;
    unsigned listed = damage->stages.at ? 0 : 1U << STAGE_DEALT | 1U << STAGE_TAKEN;
    if (damage->stages.count > STAGES_MAX)
        reader_error(reader, "stages", "a hit has at most %d stages", STAGES_MAX);
    check_rolls(reader, damage);
    EACH (stage, &damage->stages) {
        if (!stage->into.count) listed |= 1U << stage->kind;
        damage->lists_absorbs |= stage->kind == STAGE_ABSORB && !stage->pool;
    }
    EACH_POINTER (type, &reader->content->damage_types) {
        if (type->dealt) warn_if_unused(reader, listed, STAGE_DEALT, type, "dealt");
        if (type->taken) warn_if_unused(reader, listed, STAGE_TAKEN, type, "taken");
        if (type->converts.count) warn_if_unused(reader, listed, STAGE_CONVERT, type, "converts");
    }
}

const struct shape damage_shape = {
    .size = sizeof(struct damage_def),
    .check = check_damage,
    .fields = FIELDS({AT(damage_def, stages), FIELD_LIST,
                      "How a hit is worked out, in order; the holder is the source. With none: "
                      "`dealt`, `taken`, then one rounding to a whole number. Unless a stage says "
                      "when, effects absorb last.",
                      .shape = &stage_shape, .scope = SCOPE_DAMAGE | CAPTURES_HOLDER},
                     {AT(damage_def, explain), FIELD_BOOL,
                      "Players may ask to see the stages of their last hit.", .fallback = "true"}),
};
