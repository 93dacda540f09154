#include "content/sheets/numbers.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/text.h"
#include "content/sheets/grid.h"

#define DIGITS "0123456789"
#define MINUS_SIGN "\u2212"
#define APOSTROPHE "\u2019"

enum { SPELLING_BYTES_MAX = 64, EXPONENT_DIGITS_MAX = 3 };

static size_t group_mark_length(const char *at, char decimal_mark) {
    if (*at == (decimal_mark == '.' ? ',' : '.') || *at == '\'') return 1;
    return text_starts_with(at, APOSTROPHE) ? strlen(APOSTROPHE) : sheet_space_length(at);
}

static size_t take_digits(const char **at, char **out) {
    const size_t count = strspn(*at, DIGITS);
    memcpy(*out, *at, count);
    *at += count;
    *out += count;
    return count;
}

static long take_exponent(const char **at) {
    if (**at != 'e' && **at != 'E') return 0;
    const char *digits = *at + 1 + ((*at)[1] == '+' || (*at)[1] == '-');
    const size_t count = strspn(digits, DIGITS);
    if (!count || count > EXPONENT_DIGITS_MAX) return 0;
    const long exponent = strtol(*at + 1, NULL, 10);
    *at = digits + count;
    return exponent;
}

/* It is spelled again for strtod, so that 7% is exactly what 0.07 is. */
static bool read_with(const char *at, char decimal_mark, double *value) {
    char plain[2 * SPELLING_BYTES_MAX];
    char *out = plain;
    if (*at == '-' || *at == '+') {
        *out++ = *at++;
    } else if (text_starts_with(at, MINUS_SIGN)) {
        *out++ = '-';
        at += strlen(MINUS_SIGN);
    }
    const bool leads_with_zero = *at == '0';
    size_t digits = take_digits(&at, &out);
    const bool may_group = digits && digits <= 3 && !leads_with_zero;
    while (may_group && group_mark_length(at, decimal_mark) &&
           strspn(at + group_mark_length(at, decimal_mark), DIGITS) == 3) {
        at += group_mark_length(at, decimal_mark);
        take_digits(&at, &out);
    }
    if (*at == decimal_mark) {
        at++;
        *out++ = '.';
        digits += take_digits(&at, &out);
    }
    long exponent = take_exponent(&at);
    at += sheet_space_length(at);
    if (*at == '%') exponent -= 2;
    if (!digits || at[*at == '%']) return false;
    snprintf(out, sizeof plain - (size_t)(out - plain), "e%ld", exponent);
    *value = strtod(plain, NULL);
    return isfinite(*value);
}

struct spelling sheet_spelling(const char *text) {
    struct spelling spelling = {0};
    if (strlen(text) > SPELLING_BYTES_MAX) return spelling;
    if (read_with(text, '.', &spelling.with_point)) spelling.marks |= MARK_POINT;
    if (read_with(text, ',', &spelling.with_comma)) spelling.marks |= MARK_COMMA;
    return spelling;
}

bool sheet_truth(const char *text, bool *value) {
    static const char *const words[][2] = {
        {"false", "true"},  {"no", "yes"},          {"falsch", "wahr"},      {"faux", "vrai"},
        {"falso", "vero"},  {"falso", "verdadero"}, {"falso", "verdadeiro"}, {"onwaar", "waar"},
        {"ЛОЖЬ", "ИСТИНА"}, {"FAŁSZ", "PRAWDA"},    {"falskt", "sant"}};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = strcasecmp(text, words[i][1]) == 0;
        if (*value || strcasecmp(text, words[i][0]) == 0) return true;
    }
    return false;
}
