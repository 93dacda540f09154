/* The state of reading one sheet. Only for this folder. */
#pragma once

#include "content/kinds.h"
#include "content/sheets/grid.h"
#include "content/sheets/sheet.h"

struct sheet {
    struct source *source;
    struct problems *problems;
    struct arena arena;
    enum kind kind;
    char separator;
    struct sheet_grid grid;
    const struct row *header;
    unsigned marks_seen; /* the decimal marks of those numbers that can be read only one way */
    struct buffer path;
};

__attribute__((format(printf, 3, 4))) void sheet_error(struct sheet *sheet, const struct cell *cell,
                                                       const char *format, ...);

/* An empty one, at the row's end, if the row is too short. */
struct cell sheet_cell(const struct row *row, uint32_t column);
/* Notes are not read. */
bool sheet_is_note(const char *text);
/* False, having said so, if the row has something under no heading. */
bool sheet_check_width(struct sheet *sheet, const struct row *row);

void sheet_note_marks(struct sheet *sheet, uint32_t column);
/* The cell as a value of that type; FIELD_JSON takes it for what it looks like. NULL after an
 * error. */
json_t *sheet_value(struct sheet *sheet, const struct cell *cell, enum field_type type);

/* Each adds to `section`, whose keys are ids. */
void sheet_read_definitions(struct sheet *sheet, uint32_t id_column, json_t *section);
void sheet_read_tables(struct sheet *sheet, json_t *section);
