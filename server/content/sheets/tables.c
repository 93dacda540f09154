/* A sheet whose first column holds keys, and each further column a table, named by its heading. */
#include "content/path.h"
#include "content/sheets/reading.h"

static json_t *number_in(struct sheet *sheet, const struct cell *cell) {
    json_t *value = sheet_value(sheet, cell, FIELD_NUMBER);
    if (!value || json_is_number(value)) return value;
    sheet_error(sheet, cell, "expected a number, not '%.80s'", cell->text);
    json_decref(value);
    return NULL;
}

static void read_table(struct sheet *sheet, uint32_t key_column, uint32_t column, json_t *section) {
    const struct cell *heading = &sheet->header->at[column];
    if (json_object_get(section, heading->text)) {
        sheet_error(sheet, heading, "'%.80s' is repeated", heading->text);
        return;
    }
    json_t *rows = json_array();
    json_object_set_new(section, heading->text, json_pack("{so}", "rows", rows));
    sheet->path.length = 0;
    path_add_key(&sheet->path, kind_specs[KIND_TABLE].key);
    path_add_key(&sheet->path, heading->text);
    source_note_place(sheet->source, buffer_text(&sheet->path), heading->offset);
    EACH (row, &sheet->grid.rows) {
        const struct cell key = sheet_cell(row, key_column);
        const struct cell value = sheet_cell(row, column);
        if (row <= sheet->header || !*value.text || sheet_is_note(key.text)) continue;
        json_t *pair = json_pack("[o*o*]", number_in(sheet, &key), number_in(sheet, &value));
        if (json_array_size(pair) == 2) json_array_append(rows, pair);
        json_decref(pair);
    }
}

void sheet_read_tables(struct sheet *sheet, json_t *section) {
    const struct row *header = sheet->header;
    uint32_t key_column = 0;
    while (!*header[1].at[key_column].text) key_column++;
    for (uint32_t i = key_column; i < header->count; i++) {
        if (!sheet_is_note(header->at[i].text)) sheet_note_marks(sheet, i);
    }
    EACH (row, &sheet->grid.rows) {
        if (row > header && !sheet_is_note(sheet_cell(row, key_column).text))
            sheet_check_width(sheet, row);
    }
    for (uint32_t i = key_column + 1; i < header->count; i++) {
        if (*header->at[i].text && !sheet_is_note(header->at[i].text))
            read_table(sheet, key_column, i, section);
    }
}
