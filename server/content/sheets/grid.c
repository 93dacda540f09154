/* RFC 4180, but a quote inside a cell that is not quoted is text. libcsv is not used because it
 * does not say where a cell is, which every message needs. */
#include "content/sheets/grid.h"

#include "base/text.h"

size_t sheet_space_length(const char *text) {
    if (*text == ' ' || *text == '\t' || *text == '\n') return 1;
    if (text_starts_with(text, "\u00a0")) return strlen("\u00a0");
    const bool is_thin = text_starts_with(text, "\u202f") || text_starts_with(text, "\u2009");
    return is_thin ? strlen("\u202f") : 0;
}

static const char *keep_trimmed(struct arena *arena, const char *text) {
    while (sheet_space_length(text)) text += sheet_space_length(text);
    const char *end = text;
    for (const char *at = text; *at;) {
        const size_t space = sheet_space_length(at);
        at += space ? space : 1;
        if (!space) end = at;
    }
    return end == text ? "" : arena_copy_span(arena, text, (size_t)(end - text));
}

/* Leaves `*at` at what ends the cell. Returns a fault, or NULL. */
static const char *take_cell(const char **at, char separator, struct buffer *cell) {
    const char ends[] = {separator, '\n', '\0'};
    cell->length = 0;
    if (**at != '"') {
        const size_t length = strcspn(*at, ends);
        buffer_add(cell, *at, length);
        *at += length;
        return NULL;
    }
    for (bool is_doubled = true; is_doubled;) {
        const char *quote = strchr(*at + 1, '"');
        if (!quote) return "this cell's quote is never closed";
        is_doubled = quote[1] == '"';
        buffer_add(cell, *at + 1, (size_t)(quote - *at) - !is_doubled);
        *at = quote + 1;
    }
    *at += strspn(*at, " ");
    return strchr(ends, **at) ? NULL
                              : "text follows this cell's closing quote; double each quote inside";
}

struct sheet_grid sheet_split(struct arena *arena, const char *text, size_t start, char separator,
                              uint32_t most_rows) {
    struct sheet_grid grid = {0};
    ARRAY(struct cell) row = {0};
    struct buffer cell = {0};
    size_t kept = 0;
    bool is_filled = false;
    for (const char *at = text + start; grid.rows.count < most_rows; at++) {
        at += strspn(at, " ");
        grid.fault_offset = (uint32_t)(at - text);
        grid.fault = take_cell(&at, separator, &cell);
        if (kept + row.count >= SHEET_CELLS_MAX) grid.fault = "a sheet has at most 8,388,608 cells";
        const char *trimmed = keep_trimmed(arena, buffer_text(&cell));
        if (row.count < SHEET_COLUMNS_MAX)
            array_push(&row, (struct cell){trimmed, grid.fault_offset});
        else if (*trimmed) grid.fault = "a sheet has at most 4,096 columns";
        if (grid.fault) break;
        is_filled |= *trimmed != '\0';
        if (*at == separator) continue;
        if (is_filled) {
            array_push(
                &grid.rows,
                (struct row){arena_copy(arena, row.at, row.count * sizeof *row.at), row.count});
            kept += row.count;
        }
        row.count = 0;
        is_filled = false;
        if (!*at) break;
    }
    array_free(&row);
    buffer_free(&cell);
    return grid;
}
