/* Prometheus's text format. */
#pragma once

#include "base/buffer.h"
#include "net/metrics/histogram.h"

struct label {
    const char *name, *value;
};
#define LABELS(...) ((const struct label[]){__VA_ARGS__, {0}})

/* One metric, whose samples follow. */
struct family {
    struct buffer *out;
    const char *name;
};

/* It is a counter if its name ends in _total, and otherwise a gauge. */
struct family expose_family(struct buffer *out, const char *name, const char *help);
/* `labels` is NULL or LABELS(...). */
void expose_sample(struct family family, const struct label *labels, double value);
/* A family of one sample. */
void expose_value(struct buffer *out, const char *name, double value, const char *help);
void expose_histogram(struct buffer *out, const char *name, const struct histogram *histogram,
                      const char *help);
