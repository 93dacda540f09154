/* Works out what a sheet holds, what separates its cells, and which row is its header. */
#include <ctype.h>
#include <stdarg.h>

#include "base/error.h"
#include "base/text.h"
#include "content/sheets/numbers.h"
#include "content/sheets/reading.h"

#define SEPARATORS "\t;,|"
#define NO_COLUMN UINT32_MAX

enum { TITLE_ROWS_MAX = 50 };

void sheet_error(struct sheet *sheet, const struct cell *cell, const char *format, ...) {
    char message[ERROR_MESSAGE_BYTES];
    struct problem problem = {.message = message};
    if (!problems_count_if_full(sheet->problems, false)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        source_place(sheet->source, sheet->source->text + cell->offset, &problem);
        problems_add(sheet->problems, problem);
    }
}

struct cell sheet_cell(const struct row *row, uint32_t column) {
    return column < row->count ? row->at[column]
                               : (struct cell){"", row->at[row->count - 1].offset};
}

/* #REF! and #N/A are a spreadsheet's errors. */
bool sheet_is_note(const char *text) {
    return *text == '#' && !strpbrk(text + strlen(text) - 1, "!?") && !text_equal(text, "#N/A");
}

bool sheet_check_width(struct sheet *sheet, const struct row *row) {
    for (uint32_t i = 0; i < row->count; i++) {
        if (!*row->at[i].text || *sheet_cell(sheet->header, i).text) continue;
        sheet_error(
            sheet, &row->at[i],
            "'%.40s' is under no heading; quote a cell that holds the separator, and head a "
            "column of notes with #",
            row->at[i].text);
        return false;
    }
    /* A cell too many that is empty: 1,5 may have pushed the others along. */
    const struct row *other = row == sheet->header + 1 ? row + 1 : sheet->header + 1;
    if (row->count <= sheet->header->count ||
        other == sheet->grid.rows.at + sheet->grid.rows.count || other->count >= row->count)
        return true;
    sheet_error(sheet, row->at,
                "this row has %u cells, and the header %u; quote a cell that holds the separator",
                row->count, sheet->header->count);
    return false;
}

/* Whether `key` stands in `name` as whole words, in any case. */
static bool names_key(struct span name, const char *key) {
    const size_t length = strlen(key);
    for (size_t at = 0; at + length <= name.length; at++) {
        const unsigned char *from = (const unsigned char *)name.bytes + at;
        size_t same = 0;
        while (same < length &&
               (key[same] == '_' ? !isalnum(from[same]) : tolower(from[same]) == key[same]))
            same++;
        if (same == length && (!at || !isalpha(from[-1])) &&
            (at + length == name.length || !isalpha(from[length])))
            return true;
    }
    return false;
}

/* The outermost part of the path that names any kind decides. Returns how many it names. */
static uint32_t find_kinds(const char *name, enum kind found[2]) {
    uint32_t count = 0;
    while (*name && !count) {
        const struct span part = {name, strcspn(name, "/")};
        for (enum kind kind = 0; kind < KIND_COUNT && count < 2; kind++) {
            if (names_key(part, kind_specs[kind].key)) found[count++] = kind;
        }
        /* The longer of two such as trees and skill_trees is meant. */
        if (count == 2 && strstr(kind_specs[found[0]].key, kind_specs[found[1]].key)) count = 1;
        if (count == 2 && strstr(kind_specs[found[1]].key, kind_specs[found[0]].key))
            found[--count - 1] = found[1];
        name += part.length + (name[part.length] == '/');
    }
    return count;
}

static uint32_t id_column_of(const struct row *row) {
    for (uint32_t i = 0; i < row->count; i++) {
        if (strcasecmp(row->at[i].text, "id") == 0) return i;
    }
    return NO_COLUMN;
}

static bool heads_numbers(const struct row *row) {
    const struct row *next = row + 1;
    uint32_t key = 0;
    while (!*next->at[key].text) key++;
    bool has_table = false;
    for (uint32_t i = key + 1; i < row->count; i++)
        has_table |= *row->at[i].text && !sheet_spelling(row->at[i].text).marks;
    return has_table && next->count > key + 1 && sheet_spelling(next->at[key].text).marks;
}

/* Its index, or the count of rows. */
static uint32_t find_header(const struct sheet_grid *grid, enum kind kind) {
    uint32_t at = 0;
    while (at < grid->rows.count && id_column_of(&grid->rows.at[at]) == NO_COLUMN &&
           !(kind == KIND_TABLE && at + 1 < grid->rows.count && heads_numbers(&grid->rows.at[at])))
        at++;
    return at;
}

/* Takes the first separator with which there is a header. Excel may name it on a first line. */
static bool split(struct sheet *sheet) {
    const char *text = sheet->source->text;
    const size_t named = strlen("sep=");
    const bool is_named = strncasecmp(text, "sep=", named) == 0 && text[named];
    const char only[] = {(char)(is_named ? text[named] : 0), '\0'};
    const size_t start = is_named ? strcspn(text, "\n") : 0;
    for (const char *separator = is_named ? only : SEPARATORS; *separator; separator++) {
        struct sheet_grid top = sheet_split(&sheet->arena, text, start, *separator, TITLE_ROWS_MAX);
        const uint32_t header = find_header(&top, sheet->kind);
        const bool has_header = header < top.rows.count;
        array_free(&top.rows);
        if (!has_header) continue;
        sheet->separator = *separator;
        sheet->grid = sheet_split(&sheet->arena, text, start, *separator, UINT32_MAX);
        sheet->header = &sheet->grid.rows.at[header];
        return true;
    }
    return false;
}

static bool check_encoding(struct sheet *sheet) {
    const char *text = sheet->source->text;
    if (text_is_utf8(text_span(text))) return true;
    const char *at = text;
    while (text_character_length(at)) at += text_character_length(at);
    sheet_error(sheet, &(struct cell){.offset = (uint32_t)(at - text)},
                "this is not UTF-8; save the sheet as \"CSV UTF-8\"");
    return false;
}

static void read_cells(struct sheet *sheet, json_t *section) {
    const char *text = sheet->source->text;
    if (!text[strspn(text, SEPARATORS " \n")]) {
        problems_add(sheet->problems, (struct problem){.file = sheet->source->file,
                                                       .message = "this sheet is empty",
                                                       .is_warning = true});
        return;
    }
    if (!check_encoding(sheet)) return;
    if (!split(sheet))
        sheet_error(sheet, &(struct cell){0},
                    "no header: none of the first %d rows has a cell 'id'%s", TITLE_ROWS_MAX,
                    sheet->kind == KIND_TABLE ? ", or names tables above rows of numbers" : "");
    else if (sheet->grid.fault)
        sheet_error(sheet, &(struct cell){.offset = sheet->grid.fault_offset}, "%s",
                    sheet->grid.fault);
    else if (id_column_of(sheet->header) == NO_COLUMN) sheet_read_tables(sheet, section);
    else sheet_read_definitions(sheet, id_column_of(sheet->header), section);
}

struct source sheet_parse(const char *file, const char *name, char *text,
                          struct problems *problems) {
    struct source source = source_start(file, text);
    struct sheet sheet = {&source, problems};
    enum kind kinds[2] = {0};
    const uint32_t named = find_kinds(name, kinds);
    const uint32_t errors = problems->errors;
    source.is_sheet = true;
    source.root = json_object();
    if (named == 1) {
        json_t *section = json_object();
        sheet.kind = kinds[0];
        json_object_set_new(source.root, kind_specs[sheet.kind].key, section);
        read_cells(&sheet, section);
    } else if (named) {
        sheet_error(&sheet, &(struct cell){0},
                    "this file's name could mean %s or %s; put it in a folder called one of those",
                    kind_specs[kinds[0]].key, kind_specs[kinds[1]].key);
    } else {
        problems_add(problems, (struct problem){
                                   .file = file,
                                   .message = "this sheet is not read, since neither its name nor "
                                              "its folder's says its kind, as items.csv does",
                                   .is_warning = true});
    }
    source.is_partial = problems->errors > errors;
    array_free(&sheet.grid.rows);
    buffer_free(&sheet.path);
    arena_free(&sheet.arena);
    return source;
}
