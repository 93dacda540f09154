/* The declaration of one request, whichever layer handles it. */
#pragma once

#include "content/field.h"

enum { OP_ARGUMENT_BYTES_MAX = 208, OP_FIELDS_MAX = 8 };

/* One of the two is set: an instance, or the first item of that definition in the bag. */
struct item_choice {
    uint64_t id;
    const struct item_def *def;
};

struct op_spec {
    const char *name, *doc;
    const struct field *arguments; /* offsets into the op's own struct; NULL for none */
    const struct field *result;    /* names, types and docs only */
    bool keyed;                    /* it may change saved state, so it takes a `key` */
};

/* The last of an op's argument bytes hold the unit that it is for, if it can be for one. */
enum { OP_UNIT_OFFSET = OP_ARGUMENT_BYTES_MAX - sizeof(uint64_t) };
#define UNIT_FIELD \
    { \
        .name = "unit", .offset = OP_UNIT_OFFSET, FIELD_ID, \
        "One of the roster, to do it in the character's place." \
    }

#define RESULT(json_name) .name = (json_name), .offset = 0
