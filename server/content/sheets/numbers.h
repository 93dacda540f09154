/* Numbers as spreadsheets show them: 1.5, 1,5, 1 234,5, 1,234.5, 1E+06, 10%. */
#pragma once

#include <stdbool.h>

/* A bit for each decimal mark. */
enum { MARK_POINT = 1, MARK_COMMA = 2, MARK_EITHER = MARK_POINT | MARK_COMMA };

struct spelling {
    unsigned marks; /* those with which it is a number; 0 if it is none */
    double with_point, with_comma;
};

/* 1,234 is a number with either mark, and has two values. */
struct spelling sheet_spelling(const char *text);

/* True for the words that spreadsheets have for true and false, in several languages. */
bool sheet_truth(const char *text, bool *value);
