#include "tools/balance/sweep.h"

#include "base/number.h"

enum { UNSTEPPED_POINTS_MAX = 21 };
#define SWEPT_MAX 1e15

bool text_to_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !*end && fabs(*number) <= SWEPT_MAX;
}

/* Whole steps if that makes few enough, or else tenths of the way. */
static double usual_step(double span) {
    if (span == floor(span) && span < UNSTEPPED_POINTS_MAX) return 1;
    return span == floor(span) ? ceil(span / 10) : span / 10;
}

static bool read_range(char *from_text, char *to_text, struct sweep *sweep) {
    char *step_text = to_text;
    strsep(&step_text, ":");
    double from = 0;
    double to = 0;
    if (!text_to_number(from_text, &from) || !text_to_number(to_text, &to) || to < from)
        return false;
    double step = usual_step(to - from);
    if ((step_text && !text_to_number(step_text, &step)) || step <= 0) return false;
    const double steps = number_floor((to - from) / step);
    if (steps >= SWEEP_POINTS_MAX) return false;
    for (; sweep->count <= steps; sweep->count++)
        sweep->values[sweep->count] = from + sweep->count * step;
    if (!step_text && number_compare(from + steps * step, to) < 0)
        sweep->values[sweep->count++] = to;
    return true;
}

static bool read_values(char *text, struct sweep *sweep) {
    char *dots = strstr(text, "..");
    if (dots) {
        *dots = '\0';
        return read_range(text, dots + 2, sweep);
    }
    for (; text; sweep->count++) {
        double *value = &sweep->values[sweep->count];
        if (sweep->count == SWEEP_POINTS_MAX || !text_to_number(strsep(&text, ","), value) ||
            (sweep->count && *value <= value[-1]))
            return false;
    }
    return true;
}

bool sweep_read(const struct invocation *invocation, const char *text, struct sweep *sweep) {
    *sweep = (struct sweep){.values = {NAN}, .count = !text};
    if (!text) return true;
    char *copy = memory_copy_text(text);
    char *values = copy;
    snprintf(sweep->name, sizeof sweep->name, "%s", strsep(&values, "="));
    const bool ok = values && *sweep->name && read_values(values, sweep);
    free(copy);
    if (!ok)
        cli_wrong_call(invocation,
                       "--sweep takes NAME=FROM..TO, NAME=FROM..TO:STEP or NAME=A,B,C, with up to "
                       "%d rising values, not '%.80s'",
                       SWEEP_POINTS_MAX, text);
    return ok;
}

bool sweep_level(double value, int64_t *level, struct error *error) {
    if (!(value >= 1 && value <= LEVEL_MAX) || value != floor(value))
        return refuse(error, ERROR_BAD_REQUEST, "a level is a whole number from 1 to %d, not %g",
                      LEVEL_MAX, value);
    *level = (int64_t)value;
    return true;
}
