/* How a JSON object maps onto a C struct. Content, actions and ops are each declared once as a
 * shape; reading, checking and the reference docs all follow from it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/point.h"

/* In the order of reading, so that a definition's check may look into the kinds above its own. */
enum kind {
    KIND_FUNCTION,
    KIND_TABLE,
    KIND_TAG,
    KIND_STAT,
    KIND_POOL,
    KIND_VARIABLE,
    KIND_CURRENCY,
    KIND_SLOT,
    KIND_DAMAGE_TYPE,
    KIND_DIMINISHING,
    KIND_COOLDOWN,
    KIND_FACTION,
    KIND_ZONE,
    KIND_RARITY,
    KIND_AFFIX,
    KIND_SET,
    KIND_ITEM,
    KIND_SYNERGY,
    KIND_LOOT,
    KIND_EFFECT,
    KIND_PROJECTILE,
    KIND_VOLUME,
    KIND_TREE,
    KIND_GRAPH,
    KIND_ABILITY,
    KIND_ELITE,
    KIND_ACTOR,
    KIND_QUEST,
    KIND_DIALOGUE,
    KIND_SHOP,
    KIND_RECIPE,
    KIND_SKILL_TREE,
    KIND_SKILL,
    KIND_UNLOCK,
    KIND_ACHIEVEMENT,
    KIND_BATTLE,
    KIND_RUN,
    KIND_OP,
    KIND_COUNT
};

/* Each names the C type that it fills. */
enum field_type {
    FIELD_BOOL,    /* bool */
    FIELD_WHOLE,   /* int64_t, within min..max */
    FIELD_NUMBER,  /* double, within min..max */
    FIELD_SECONDS, /* int64_t, in milliseconds */
    FIELD_TEXT,    /* const char *; in a request, of min..max characters */
    FIELD_POINT,   /* struct optional_point */
    FIELD_REF,     /* a pointer to a definition of `kind` */
    FIELD_CHOICE,  /* an enum, whose names are `choices` */
    /* In content only. */
    FIELD_WORD,     /* const char *; equal words are one pointer */
    FIELD_WORDS,    /* LIST of those */
    FIELD_FORMULAS, /* struct named_formulas */
    FIELD_ACTION,   /* struct script, of one action */
    FIELD_FORMULA,  /* const struct formula * */
    FIELD_REFS,     /* LIST of pointers to definitions of `kind` */
    FIELD_NAMES,    /* LIST(const char *) */
    FIELD_NUMBERS,  /* LIST(double) */
    FIELD_POINTS,   /* LIST(struct optional_point) */
    FIELD_OBJECT,   /* the struct of `shape`, in place */
    FIELD_LIST,     /* LIST of the struct of `shape` */
    FIELD_MAP,      /* the same, from an object; the struct starts with `const char *id` */
    FIELD_AMOUNTS,  /* struct amounts, keyed by ids of `kind` */
    FIELD_ACTIONS,  /* struct script */
    FIELD_META,     /* const char *, as JSON text */
    /* In requests and replies only. */
    FIELD_ID,   /* uint64_t */
    FIELD_ITEM, /* struct item_choice */
    FIELD_JSON, /* const json_t * */
    FIELD_TYPE_COUNT
};

struct optional_point {
    bool given;
    struct point at;
};

struct field {
    const char *name;
    size_t offset;
    enum field_type type;
    const char *doc;
    bool required;
    bool absent_is_negative; /* in a request: a whole number that is left out is -1 */
    const char *fallback;    /* JSON, read when the field is absent */
    double min, max;         /* a max of 0 means the type's own limit */
    enum kind kind;
    const char *const *choices; /* ends with NULL */
    const struct shape *shape;
    unsigned scope; /* what formulas in and under this field may use; 0 keeps the parent's */
    unsigned adds;  /* to that scope */
    bool shown;     /* it is in the catalogue, if what holds it is */
    bool is_grant;  /* but only for a kind that is SHOWN_WITH_GRANTS */
};

struct buffer;
struct reader;

struct shape {
    size_t size;
    const struct field *fields; /* ends with a zeroed one */
    /* Optional. Runs once the fields are read: reports what is wrong between them, and fills in
     * what follows from them. A field that failed to read is zero. */
    void (*check)(struct reader *reader, void *value);
    /* Optional. Returns a new object to read in place of the one that was written. */
    json_t *(*expand)(struct reader *reader, const json_t *written, void *value);
    /* Optional. Writes members for the catalogue that no field holds. */
    void (*show)(struct buffer *out, const void *value);
    unsigned scope;    /* for its fields; 0 keeps the parent's */
    const char *title; /* for a shape that the docs describe in a section of its own */
};

/* The first two members of a field whose JSON name is its C name. */
#define AT(type, member) .name = #member, .offset = offsetof(struct type, member)
#define NAMED(json_name, type, member) .name = (json_name), .offset = offsetof(struct type, member)
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

#define EACH_FIELD(each, fields) \
    for (const struct field *each = (fields); each && each->name; each++)

static inline const struct field *field_find(const struct field *fields, const char *name) {
    EACH_FIELD (field, fields) {
        if (*field->name == *name && strcmp(field->name, name) == 0) return field;
    }
    return NULL;
}
