/* A fuzz target takes any bytes through one parser, and on into what uses its result. It aborts if
 * a promise is broken. It runs in a folder of its own, and names files relative to that, so that no
 * real path can find its way into an input. */
#pragma once

#include "base/error.h"
#include "base/json_reader.h"
#include "content/content.h"

/* An input that stands for several files has this between them. */
#define FILE_SEPARATOR '\f'

struct target {
    const char *name;
    void (*start)(void); /* optional; once, before the first input */
    /* True if the parser accepted the input. */
    bool (*run)(struct span input);
    /* Optional. Writes an input that is made by play. Each number gives another. */
    void (*make_seed)(uint64_t number, struct buffer *out);
    uint32_t seed_count;
    /* The share of mutations that are left to libFuzzer, which knows no syntax. */
    unsigned byte_percent;
};

extern const struct target requests_target, formulas_target, content_target, csv_target,
    maps_target, saves_target, journals_target;

/* Exits if there is none of that name. */
const struct target *target_find(const char *name);
/* Runs the input in the target's folder, which is made on first use and removed at exit. */
bool target_run(const struct target *target, struct span input);
void target_make_seed(const struct target *target, uint64_t number, struct buffer *out);

#define insist(condition, ...) \
    do { \
        if (!(condition)) target_abort(__VA_ARGS__); \
    } while (0)
__attribute__((format(printf, 1, 2))) _Noreturn void target_abort(const char *format, ...);

/* Takes what is before the next separator off `rest`. False once all has been taken. */
bool take_part(struct span *rest, char separator, struct span *part);
void put_file(const char *name, struct span bytes);

/* jansson reads it, and no key is repeated. */
void insist_on_json(struct span text);
/* It has a cause, and can be sent. */
void insist_on_sound_error(const struct error *error);
/* There is an error if and only if the input was refused, and each can be shown. */
void insist_on_sound_problems(const struct problems *problems, bool accepted);
