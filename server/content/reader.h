/* The state of turning JSON into definitions. Only content/ and the checks of actions use it. */
#pragma once

#include "base/error.h"
#include "base/id_map.h"
#include "base/text.h"
#include "content/content.h"
#include "content/source.h"

struct reader {
    const struct content *content;
    struct load *load; /* NULL for a snippet, which must leave the content as it is */
    struct arena *arena;
    struct problems *problems;
    struct buffer path;
    const json_t *object; /* what a shape's check is checking */
    enum kind kind;
    const struct definition *definition; /* being read, or NULL */
    unsigned scope;
    uint32_t waits, nesting; /* the actions so far that may wait; the lists that are open */
    unsigned uses;           /* by the formulas of the definition being read */
    bool is_reviewing;       /* its warnings are of design */
};

/* A definition as it was written. */
struct draft {
    const json_t *written;
    const struct source *source;
    json_t *merged;  /* with what it extends; NULL until that is needed */
    uint64_t weight; /* of that, in JSON values; 0 until something extends it */
    const struct definition *parent;
    enum { DRAFT_NEW, DRAFT_MERGING, DRAFT_MERGED, DRAFT_READING, DRAFT_READ } stage;
};

struct tag_use {
    const char *first_asked; /* a path */
    bool granted;
};

struct param_use {
    const char *word, *path;
    const struct ability_def *ability; /* NULL if any ability's will do */
    bool by_modifier;
};

struct site_use {
    const char *word, *path;
    bool is_door;
};

struct rank_use {
    const struct ability_def *ability;
    double rank;
    const char *path;
};

/* A game folder on its way in. */
struct load {
    struct content *content;
    const char *folder;
    ARRAY(struct source) sources;
    bool incomplete; /* a file could not be parsed, so an unknown id may well be in it */
    ARRAY(struct draft) drafts[KIND_COUNT];
    ARRAY(struct tag_use) tag_uses;
    ARRAY(struct param_use) param_uses;
    ARRAY(struct rank_use) rank_uses;
    ARRAY(struct site_use) site_uses;
    ARRAY(const struct grants *) grants;
    uint32_t formula_count, reading_depth, definition_count;
    uint64_t inherited_weight, names_compared;
    struct id_map fallbacks; /* parsed, by the address of their text */
    struct name_map pools;   /* an item that has worked out the affixes, by its categories */
    struct arena scratch;
    void (*review)(struct reader *reader);
};

/* Each reports at the reader's path; or, given a `key`, at that member of it. */
__attribute__((format(printf, 3, 4))) void reader_error(struct reader *reader, const char *key,
                                                        const char *format, ...);
__attribute__((format(printf, 3, 4))) void reader_warning(struct reader *reader, const char *key,
                                                          const char *format, ...);
/* `into` is a byte of the text at the reader's path, counted from 1. */
void reader_error_in_text(struct reader *reader, size_t into, const char *message);
void reader_set_path(struct reader *reader, const char *path);

/* Reads `object` into `value`, which is zeroed. `shared` are further fields of the same object. */
void reader_read_shape(struct reader *reader, const json_t *object, const struct shape *shape,
                       const struct field *shared, void *value);
void reader_read_fields(struct reader *reader, const json_t *object, const struct field *fields,
                        void *value);
/* For a check: whether the key was written, even if its value was refused. */
bool reader_has(const struct reader *reader, const char *key);
void reader_read_script(struct reader *reader, const json_t *list, struct script *script);
void reader_read_one_action(struct reader *reader, const json_t *object, struct script *script);
/* For an action that may wait, which not every list allows. */
void reader_note_wait(struct reader *reader, const char *what);
/* Equal words give one pointer. */
const char *reader_word(struct reader *reader, const char *text);
/* `function` is the one whose body this is, or NULL. NULL after an error. */
const struct formula *reader_read_formula(struct reader *reader, const json_t *value,
                                          const struct function_def *function);
/* Reads a definition ahead of its turn. False if it is being read now, which means a loop. */
bool reader_read_definition(struct reader *reader, enum kind kind,
                            const struct definition *definition);

/* Whether to look for the nearest among that many names. Many mistakes in a large game would take
 * minutes, so the later ones get no hint. */
bool reader_may_hint(struct reader *reader, size_t names);
/* Offers the ids of a kind, if it may. */
void reader_offer_ids(struct reader *reader, enum kind kind, struct nearest *nearest);
/* NULL, with `error` saying why, if there is none. Tags come to exist by being named. */
const void *reader_find(struct reader *reader, enum kind kind, const char *id, struct error *error);
/* Reports a plain number below `least`. A formula's result is kept in range when it is worked out.
 */
void check_at_least(struct reader *reader, const char *key, const struct formula *formula,
                    double least);
void check_in_zone(struct reader *reader, const char *key, const struct zone_def *zone,
                   struct optional_point point);
/* NULL if `id` is well formed, else what is wrong with it. A `word` is one that formulas spell. */
const char *id_fault(const char *id, bool word);

void tags_link(struct reader *reader, struct tag_def *tag);
const struct tag_def *tags_intern(struct reader *reader, const char *id);
void tags_note_granted(struct reader *reader, const struct tag_list *tags);
void tags_warn_of_unused(struct reader *reader);

/* Call it from the check of whatever has grants. */
void grants_check(struct reader *reader, struct grants *grants);
void area_check(struct reader *reader, const struct area_def *area);
void trigger_check(struct reader *reader, const struct trigger *trigger);

/* A question's `resolve`. What it names is looked for once every ability has been read. */
const void *params_resolve(struct reader *reader, const char *name, struct error *error);
void params_check_uses(struct reader *reader);
void ranks_check_uses(struct reader *reader);
const void *rolls_resolve(struct reader *reader, const char *name, struct error *error);
const void *arguments_resolve(struct reader *reader, const char *name, struct error *error);

/* Reads and compiles scripts/NAME, once. NULL after an error. */
const struct lua_file *reader_read_lua(struct reader *reader, const char *name);

void values_lay_out(struct content *content);
/* Links and ranks the values, and reports each cycle. */
void values_link(struct reader *reader);
