#include "tools/balance/sheet.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "base/json_writer.h"
#include "base/text.h"

enum { COLUMNS_MAX = 24, KEY_BYTES = 64, DECIMALS_MAX = 12 };

void sheet_add_text(struct sheet *sheet, const char *text) {
    array_push(&sheet->cells,
               (struct cell){.text = text ? arena_copy_text(&sheet->texts, text) : NULL});
}

void sheet_add_estimate(struct sheet *sheet, struct estimate estimate) {
    array_push(&sheet->cells, (struct cell){.number = estimate});
}

void sheet_add_number(struct sheet *sheet, double number) {
    sheet_add_estimate(sheet, (struct estimate){number, number, number});
}

void sheet_free(struct sheet *sheet) {
    array_free(&sheet->cells);
    arena_free(&sheet->texts);
}

static uint32_t count_columns(const struct sheet *sheet) {
    uint32_t width = 0;
    while (sheet->columns[width].key) width++;
    return width;
}

static uint32_t width_of(const struct sheet *sheet) {
    const uint32_t width = count_columns(sheet);
    assert(width > 0 && width <= COLUMNS_MAX);
    return width;
}

static const char *title_of(const struct sheet *sheet, uint32_t column) {
    return sheet->columns[column].title ? sheet->columns[column].title : sheet->swept;
}

void figure_write(struct buffer *out, enum column_kind kind, double number) {
    const bool is_share = kind == COLUMN_SHARE || kind == COLUMN_SHARE_CHANGE;
    const double shown = is_share ? number * 100 : number;
    const double size = fabs(shown) < 1e-10 ? 0 : fabs(shown);
    int decimals = size == 0 ? 0 : (int)fmin(DECIMALS_MAX, fmax(0, 2 - floor(log10(size))));
    /* Nearly certain must not read as certain. */
    if (kind == COLUMN_SHARE && size > 99.9 && size < 100 - 1e-9)
        decimals = (int)ceil(-log10(100 - size));
    if (size != 0 && (shown < 0 || kind >= COLUMN_CHANGE))
        buffer_add_char(out, shown < 0 ? '-' : '+');
    buffer_format(out, "%.*f", decimals, size);
    while (decimals && out->bytes[out->length - 1] == '0') out->length--;
    if (out->bytes[out->length - 1] == '.') out->length--;
    if (is_share) buffer_add_char(out, '%');
}

void html_add_text(struct buffer *out, const char *text) {
    struct buffer printable = {0};
    text_add_printable(&printable, text);
    for (const char *at = buffer_text(&printable); *at; at++) {
        if (strchr("&<>\"'", *at)) buffer_format(out, "&#%d;", *at);
        else buffer_add_char(out, *at);
    }
    buffer_free(&printable);
}

static bool is_shown(const struct sheet *sheet, uint32_t column) {
    const struct cell *first = &sheet->cells.at[column];
    const char *title = sheet->columns[column].title;
    if (title && sheet->swept && text_equal(title, sheet->swept)) return false; /* shown already */
    for (uint32_t i = column; i < sheet->cells.count; i += width_of(sheet)) {
        const struct cell *cell = &sheet->cells.at[i];
        if (!text_equal(cell->text ? cell->text : "", first->text ? first->text : "") ||
            (cell->number.value != first->number.value && !isnan(first->number.value)))
            return true;
    }
    return !sheet->columns[column].is_optional;
}

/* The value and its interval are kept apart, so that values line up. */
static void describe(struct buffer parts[2], const struct sheet_column *column,
                     const struct cell *cell) {
    parts[0].length = parts[1].length = 0;
    const struct estimate number = cell->number;
    if (column->kind == COLUMN_TEXT) text_add_printable(&parts[0], cell->text ? cell->text : "");
    else if (isnan(number.value)) buffer_add_char(&parts[0], '-');
    else figure_write(&parts[0], column->kind, number.value);
    if (!(number.high - number.low > 1e-9 * fabs(number.value))) return;
    buffer_add_text(&parts[1], " [");
    figure_write(&parts[1], column->kind, number.low);
    buffer_add_text(&parts[1], ", ");
    figure_write(&parts[1], column->kind, number.high);
    buffer_add_char(&parts[1], ']');
}

static size_t characters_in(const struct buffer *text) {
    return text_count_characters(buffer_span(text));
}

static void pad(struct buffer *out, size_t count) {
    memset(buffer_extend(out, count), ' ', count);
}

static void add_aligned(struct buffer *out, const struct sheet_column *column,
                        const struct buffer parts[2], const size_t widths[2]) {
    const size_t room = widths[0] - characters_in(&parts[0]);
    pad(out, column->kind == COLUMN_TEXT ? 0 : room);
    buffer_add(out, parts[0].bytes, parts[0].length);
    buffer_add(out, parts[1].bytes, parts[1].length);
    pad(out, (column->kind == COLUMN_TEXT ? room : 0) + widths[1] - parts[1].length + 2);
}

static void end_line(struct buffer *out) {
    while (out->length && out->bytes[out->length - 1] == ' ') out->length--;
    buffer_add_char(out, '\n');
}

void sheet_write_text(struct buffer *out, const struct sheet *sheet) {
    if (!sheet->cells.count) return;
    const uint32_t width = width_of(sheet);
    size_t widths[COLUMNS_MAX][2] = {0};
    bool shown[COLUMNS_MAX] = {0};
    struct buffer parts[2] = {0};
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const uint32_t across = i % width;
        describe(parts, &sheet->columns[across], &sheet->cells.at[i]);
        for (int part = 0; part < 2; part++) {
            if (characters_in(&parts[part]) > widths[across][part])
                widths[across][part] = characters_in(&parts[part]);
        }
    }
    buffer_format(out, "\n%s\n", sheet->title);
    for (uint32_t i = 0; i < width; i++) {
        parts[0].length = parts[1].length = 0;
        text_add_printable(&parts[0], title_of(sheet, i));
        if (parts[0].length > widths[i][0]) widths[i][0] = parts[0].length;
        shown[i] = is_shown(sheet, i);
        if (shown[i]) add_aligned(out, &sheet->columns[i], parts, widths[i]);
    }
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const uint32_t across = i % width;
        if (across == 0) end_line(out);
        describe(parts, &sheet->columns[across], &sheet->cells.at[i]);
        if (shown[across]) add_aligned(out, &sheet->columns[across], parts, widths[across]);
    }
    end_line(out);
    buffer_free(&parts[0]);
    buffer_free(&parts[1]);
}

void sheet_write_html(struct buffer *out, const struct sheet *sheet) {
    if (!sheet->cells.count) return;
    const uint32_t width = width_of(sheet);
    bool shown[COLUMNS_MAX] = {0};
    struct buffer parts[2] = {0};
    buffer_format(out, "<section><h2>%s</h2><table>\n<tr>", sheet->title);
    for (uint32_t i = 0; i < width; i++) {
        const struct sheet_column *column = &sheet->columns[i];
        shown[i] = is_shown(sheet, i);
        if (!shown[i]) continue;
        buffer_add_text(out, column->kind == COLUMN_TEXT ? "<th>" : "<th class=n>");
        html_add_text(out, title_of(sheet, i));
        buffer_add_text(out, column->has_interval ? "</th><th></th>" : "</th>");
    }
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const uint32_t across = i % width;
        const struct sheet_column *column = &sheet->columns[across];
        if (across == 0) buffer_add_text(out, "</tr>\n<tr>");
        if (!shown[across]) continue;
        describe(parts, column, &sheet->cells.at[i]);
        buffer_add_text(out, column->kind == COLUMN_TEXT ? "<td>" : "<td class=n>");
        html_add_text(out, buffer_text(&parts[0]));
        buffer_add_text(out, "</td>");
        if (column->has_interval) buffer_format(out, "<td class=i>%s</td>", buffer_text(&parts[1]));
    }
    buffer_add_text(out, "</tr>\n</table></section>\n");
    buffer_free(&parts[0]);
    buffer_free(&parts[1]);
}

/* A spreadsheet would run a cell that starts like a formula, even in quotes. */
static void add_csv_text(struct buffer *out, const char *text) {
    struct buffer printable = {0};
    text_add_printable(&printable, text);
    const char *at = buffer_text(&printable);
    const char first = at[strspn(at, " ")];
    buffer_add_text(out, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (; *at; at++) {
        /* One that splits at semicolons ignores these quotes, and starts a cell after each. */
        if (*at == '"') buffer_add_char(out, '"');
        buffer_add_char(out, *at);
        const char next = at[1 + strspn(at + 1, " \"")];
        if (*at == ';' && next && strchr("=+-@", next)) buffer_add_char(out, '\'');
    }
    buffer_add_char(out, '"');
    buffer_free(&printable);
}

/* Drops the noise of arithmetic, so that a third of 0.9 reads as 0.3. */
static double tidy(double number) {
    char text[NUMBER_TEXT_BYTES];
    snprintf(text, sizeof text, "%.12g", number);
    return strtod(text, NULL) + 0.0;
}

static const char *const endings[] = {"", "_low", "_high"};

static uint32_t parts_of(const struct sheet_column *column) {
    return column->has_interval ? COUNT_OF(endings) : 1;
}

static double part_of(const struct cell *cell, uint32_t part) {
    return tidy((const double[]){cell->number.value, cell->number.low, cell->number.high}[part]);
}

void sheet_write_csv(struct buffer *out, const struct sheet *sheet) {
    const uint32_t width = width_of(sheet);
    buffer_add_text(out, "\xEF\xBB\xBF"); /* or Excel would not read it as UTF-8 */
    for (uint32_t i = 0; i < width; i++) {
        for (uint32_t part = 0; part < parts_of(&sheet->columns[i]); part++)
            buffer_format(out, "%s%s%s", i || part ? "," : "", sheet->columns[i].key,
                          endings[part]);
    }
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const uint32_t across = i % width;
        const struct sheet_column *column = &sheet->columns[across];
        const struct cell *cell = &sheet->cells.at[i];
        for (uint32_t part = 0; part < parts_of(column); part++) {
            char text[NUMBER_TEXT_BYTES];
            buffer_add_text(out, across || part ? "," : "\r\n");
            if (cell->text) add_csv_text(out, cell->text);
            else if (column->kind != COLUMN_TEXT && isfinite(part_of(cell, part)))
                buffer_add_text(out, format_number(text, part_of(cell, part)));
        }
    }
    buffer_add_text(out, "\r\n");
}

void sheet_write_json(struct buffer *out, const struct sheet *sheet) {
    const uint32_t width = width_of(sheet);
    write_array(out, sheet->key);
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const uint32_t across = i % width;
        const struct sheet_column *column = &sheet->columns[across];
        const struct cell *cell = &sheet->cells.at[i];
        if (across == 0) write_object(out, NULL);
        for (uint32_t part = 0; part < parts_of(column); part++) {
            char key[KEY_BYTES];
            snprintf(key, sizeof key, "%s%s", column->key, endings[part]);
            if (cell->text) write_text(out, key, cell->text);
            else if (column->kind != COLUMN_TEXT && isfinite(part_of(cell, part)))
                write_number(out, key, part_of(cell, part));
            else write_null(out, key);
        }
        if (across == width - 1) write_object_end(out);
    }
    write_array_end(out);
}
