/* A cell's text as JSON. The key above it decides, so a name like 007 stays text. */
#include "base/number.h"
#include "base/text.h"
#include "content/sheets/numbers.h"
#include "content/sheets/reading.h"

void sheet_note_marks(struct sheet *sheet, uint32_t column) {
    EACH (row, &sheet->grid.rows) {
        const unsigned marks =
            row > sheet->header ? sheet_spelling(sheet_cell(row, column).text).marks : 0;
        if (marks != MARK_EITHER) sheet->marks_seen |= marks;
    }
}

static json_t *number_of(struct sheet *sheet, const struct cell *cell, struct spelling spelling) {
    unsigned mark = spelling.marks;
    if (mark == MARK_EITHER && spelling.with_point == spelling.with_comma) mark = MARK_POINT;
    if (mark == MARK_EITHER) mark = sheet->marks_seen;
    /* Where the decimal mark is a comma, spreadsheets separate cells with something else. */
    if (!mark && sheet->separator == ',' && !strchr(cell->text, ',')) mark = MARK_POINT;
    if (mark != MARK_POINT && mark != MARK_COMMA) {
        sheet_error(sheet, cell,
                    "'%s' could be %.15g or %.15g; write it with no thousands separator, or with a "
                    "fourth decimal",
                    cell->text, spelling.with_point, spelling.with_comma);
        return NULL;
    }
    const double number = mark == MARK_POINT ? spelling.with_point : spelling.with_comma;
    return number == floor(number) && fabs(number) <= (double)WHOLE_MAX
               ? json_integer((json_int_t)number)
               : json_real(number);
}

static json_t *json_of(struct sheet *sheet, const struct cell *cell) {
    struct problems found = {0};
    struct source inner = source_parse("", memory_copy_text(cell->text), &found);
    json_t *value = found.errors ? NULL : json_deep_copy(inner.root);
    if (!value) sheet_error(sheet, cell, "in this cell: %s", found.list.at[0].message);
    source_free(&inner);
    problems_free(&found);
    return value;
}

static json_t *names_of(struct sheet *sheet, const char *text) {
    json_t *names = json_array();
    char *rest = arena_copy_text(&sheet->arena, text);
    while (rest) {
        const char *name = text_trim(strsep(&rest, ",;|\n"));
        if (*name) json_array_append_new(names, json_string(name));
    }
    return names;
}

static bool is_failed_formula(const char *text) {
    static const char *const failures[] = {"#REF!",  "#N/A",  "#VALUE!", "#DIV/0!",
                                           "#NAME?", "#NUM!", "#NULL!",  "#ERROR!"};
    for (size_t i = 0; *text == '#' && i < COUNT_OF(failures); i++) {
        if (text_equal(text, failures[i])) return true;
    }
    return false;
}

/* 2024-01-05 would pass for a formula. */
static bool is_date(const char *text) {
    const size_t length = strlen(text);
    const char *first = strpbrk(text, "-/");
    return first && first > text && length >= strlen("1/2/24") &&
           strspn(text, *first == '-' ? "0123456789-" : "0123456789/") == length &&
           strchr(first + 1, *first);
}

/* To an accountant (2.5) is negative, and to a formula it is not. */
static bool is_bracketed_number(struct sheet *sheet, const char *text) {
    const size_t length = strlen(text);
    return *text == '(' && text[length - 1] == ')' &&
           sheet_spelling(arena_copy_span(&sheet->arena, text + 1, length - 2)).marks;
}

json_t *sheet_value(struct sheet *sheet, const struct cell *cell, enum field_type type) {
    const char *text = cell->text;
    bool truth = false;
    if (is_failed_formula(text) || (type == FIELD_FORMULA && is_date(text))) {
        sheet_error(sheet, cell, "the spreadsheet left %s here: %s",
                    *text == '#' ? "an error" : "a date", text);
        return NULL;
    }
    if (type == FIELD_TEXT || type == FIELD_WORD || type == FIELD_REF || type == FIELD_CHOICE)
        return json_string(text);
    if (*text == '[' || *text == '{') return json_of(sheet, cell);
    if (type == FIELD_REFS || type == FIELD_NAMES || type == FIELD_WORDS)
        return names_of(sheet, text);
    if (is_bracketed_number(sheet, text)) {
        sheet_error(sheet, cell, "'%s' may or may not be negative; write it with no brackets",
                    text);
        return NULL;
    }
    if (type == FIELD_BOOL && (text_equal(text, "0") || text_equal(text, "1")))
        return json_boolean(*text == '1');
    /* Elsewhere such a word may be an id or a text. */
    const bool takes_any_truth =
        type == FIELD_BOOL || !strcasecmp(text, "true") || !strcasecmp(text, "false");
    if (takes_any_truth && sheet_truth(text, &truth)) return json_boolean(truth);
    const struct spelling spelling = sheet_spelling(text);
    const bool is_code = type == FIELD_JSON && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
    return spelling.marks && !is_code ? number_of(sheet, cell, spelling) : json_string(text);
}
