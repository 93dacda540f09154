/* Reads requests, as their ops declare them. */
#pragma once

#include <stdalign.h>

#include "base/error.h"
#include "content/content.h"
#include "content/op.h"

enum {
    PROTOCOL_VERSION = 1,
    MESSAGE_BYTES_MAX = 64 << 10,
    REQUEST_ID_BYTES_MAX = 256,
    REQUEST_KEY_BYTES_MAX = 64
};

/* All of it lives in the arena that it was read into. */
struct request {
    const json_t *body;
    const json_t *id; /* NULL if it could not be read */
    const char *op;
    const char *key; /* NULL if there is none */
    alignas(max_align_t) char arguments[OP_ARGUMENT_BYTES_MAX];
};

/* Reads a JSON object. On failure the request is still fit to be answered. */
bool request_parse(struct request *request, struct arena *arena, struct span text,
                   struct error *error);
/* Reads `id` and `op`, which a websocket message has and an admin call does not. */
bool request_read_envelope(struct request *request, struct error *error);
/* If `name` is one of the game's own ops, readies the request for game_op_command. Otherwise NULL.
 */
const struct op_spec *request_choose_game_op(struct request *request, const struct content *content,
                                             const char *name);
/* Fills `arguments` and `key`. */
bool request_read_arguments(struct request *request, const struct op_spec *op,
                            const struct content *content, struct error *error);

/* The op and its arguments in one form, whatever their order and spelling. */
void request_write_canonical(struct buffer *out, const struct request *request,
                             const struct op_spec *op);

/* The members of a reply. `result` holds the members of the result. */
void reply_write_result(struct buffer *out, const json_t *id, struct span result);
void reply_write_error(struct buffer *out, const json_t *id, const struct error *error);
