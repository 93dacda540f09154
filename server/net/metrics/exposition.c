#include "net/metrics/exposition.h"

#include "base/json_writer.h"
#include "base/text.h"

static void write_head(struct buffer *out, const char *name, const char *type, const char *help) {
    buffer_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_label_value(struct buffer *out, const char *text) {
    buffer_add_char(out, '"');
    for (; *text; text++) {
        if (strchr("\"\\\n", *text)) buffer_add_char(out, '\\');
        if (*text == '\n') buffer_add_char(out, 'n');
        else buffer_add_char(out, *text);
    }
    buffer_add_char(out, '"');
}

static void write_sample(struct family family, const char *suffix, const struct label *labels,
                         double value) {
    char text[NUMBER_TEXT_BYTES];
    buffer_format(family.out, "%s%s", family.name, suffix);
    for (const struct label *label = labels; label && label->name; label++) {
        buffer_format(family.out, "%c%s=", label == labels ? '{' : ',', label->name);
        write_label_value(family.out, label->value);
    }
    buffer_format(family.out, "%s %s\n", labels ? "}" : "", format_number(text, value));
}

struct family expose_family(struct buffer *out, const char *name, const char *help) {
    const char *last_word = strrchr(name, '_');
    write_head(out, name, last_word && text_equal(last_word, "_total") ? "counter" : "gauge", help);
    return (struct family){out, name};
}

void expose_sample(struct family family, const struct label *labels, double value) {
    write_sample(family, "", labels, value);
}

void expose_value(struct buffer *out, const char *name, double value, const char *help) {
    expose_sample(expose_family(out, name, help), NULL, value);
}

void expose_histogram(struct buffer *out, const char *name, const struct histogram *histogram,
                      const char *help) {
    const struct family family = {out, name};
    write_head(out, name, "histogram", help);
    int64_t count = 0;
    for (int i = 0; i <= HISTOGRAM_BOUNDS; i++) {
        char text[NUMBER_TEXT_BYTES];
        const char *bound = i < HISTOGRAM_BOUNDS
                                ? format_number(text, (double)histogram_bounds_us[i] / 1e6)
                                : "+Inf";
        count += histogram->counts[i];
        write_sample(family, "_bucket", LABELS({"le", bound}), (double)count);
    }
    write_sample(family, "_sum", NULL, (double)histogram->sum_us / 1e6);
    write_sample(family, "_count", NULL, (double)count);
}
