/* Why something was refused. Clients branch on the code; people read the message. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum error_code {
    ERROR_BAD_REQUEST,
    ERROR_UNKNOWN_OP,
    ERROR_NOT_AUTHENTICATED,
    ERROR_FORBIDDEN,
    ERROR_NOT_FOUND,
    ERROR_WRONG_STATE,
    ERROR_REQUIREMENT_NOT_MET,
    ERROR_ON_COOLDOWN,
    ERROR_NOT_ENOUGH,
    ERROR_OUT_OF_RANGE,
    ERROR_BAG_FULL,
    ERROR_LIMIT_REACHED,
    ERROR_RATE_LIMITED,
    ERROR_STORAGE_UNAVAILABLE,
    ERROR_REDIRECT,
    ERROR_CODE_COUNT
};

struct error_spec {
    const char *name;
    unsigned http_status;
    const char *doc;
};
extern const struct error_spec error_specs[ERROR_CODE_COUNT];

enum { ERROR_MESSAGE_BYTES = 512, ERROR_DETAILS_MAX = 4, ERROR_DETAIL_BYTES = 128 };

/* One part of a message, so that a client can translate it. A number when `text` is NULL. */
struct detail {
    const char *key, *text;
    double number;
};

/* A plain value that the caller owns. */
struct error {
    enum error_code code;
    char message[ERROR_MESSAGE_BYTES];
    uint32_t detail_count;
    struct {
        const char *key; /* static */
        bool is_text;
        char text[ERROR_DETAIL_BYTES];
        double number;
    } details[ERROR_DETAILS_MAX];
};

#define TEXT_DETAIL(name, value) \
    { .key = (name), .text = (value) }
#define NUMBER_DETAIL(name, value) \
    { .key = (name), .number = (double)(value) }
#define DETAILS(...) ((const struct detail[]){__VA_ARGS__, {0}})

/* `details` is NULL or DETAILS(...). The arguments may point into `error` itself. */
__attribute__((format(printf, 4, 5))) void error_set(struct error *error, enum error_code code,
                                                     const struct detail *details,
                                                     const char *format, ...);

/* Both are always false, so that a refusal is one statement: return refuse(...). */
#define refuse(error, code, ...) (error_set((error), (code), NULL, __VA_ARGS__), false)
#define refuse_with(error, code, details, ...) \
    (error_set((error), (code), (details), __VA_ARGS__), false)

/* 0 if it has no such detail. */
double error_number(const struct error *error, const char *key);

/* Writes the members code, message and details into the open JSON object. */
void error_write_members(struct buffer *out, const struct error *error);
