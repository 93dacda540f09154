#include "db/sql.h"

void sql_columns(struct buffer *out, enum table table, int role, const char *form,
                 const char *between) {
    const char *separator = "";
    EACH_COLUMN (column, table) {
        if (role == GIVEN_ROLES ? column->role == COLUMN_SERIAL
                                : role != ANY_ROLE && (int)column->role != role)
            continue;
        buffer_add_text(out, separator);
        separator = between;
        for (const char *at = form; *at; at++) {
            if (*at == 'N') buffer_format(out, "\"%s\"", column->name);
            else if (*at == 'I') buffer_format(out, "%td", column - table_specs[table].columns + 1);
            else buffer_add_char(out, *at);
        }
    }
}

void sql_put(struct buffer *out, enum table table) {
    buffer_format(out, "INSERT INTO %s (", table_specs[table].name);
    sql_columns(out, table, GIVEN_ROLES, "N", ", ");
    buffer_add_text(out, ") VALUES (");
    sql_columns(out, table, GIVEN_ROLES, "?I", ", ");
    buffer_add_char(out, ')');
    if (table_specs[table].columns->role == COLUMN_SERIAL) return;
    buffer_add_text(out, " ON CONFLICT (");
    sql_columns(out, table, COLUMN_KEY, "N", ", ");
    /* Naming a fixed column here would rewrite its index each time. No table has both other kinds.
     * A sum stops at 2^62, so that it can never fail a commit. */
    buffer_add_text(out, ") DO UPDATE SET ");
    sql_columns(out, table, COLUMN_CHANGES, "N = ?I", ", ");
    sql_columns(out, table, COLUMN_ADDS, "N = min(N + ?I, " SUM_MAX_DIGITS ")", ", ");
}

void sql_erase(struct buffer *out, enum table table) {
    buffer_format(out, "DELETE FROM %s WHERE ", table_specs[table].name);
    sql_columns(out, table, COLUMN_KEY, "N = ?I", " AND ");
    sql_columns(out, table, COLUMN_SERIAL, "N = ?I", "");
}

void sql_select(struct buffer *out, enum table table, const char *column) {
    buffer_add_text(out, "SELECT ");
    sql_columns(out, table, ANY_ROLE, "N", ", ");
    buffer_format(out, " FROM %s WHERE \"%s\" = ?1 ORDER BY ", table_specs[table].name, column);
    sql_columns(out, table, COLUMN_KEY, "N", ", ");
}

void sql_search(struct buffer *out, enum search search) {
    const struct search_spec *spec = &search_specs[search];
    buffer_add_text(out, "SELECT ");
    sql_columns(out, spec->table, ANY_ROLE, "N", ", ");
    buffer_format(out, " FROM %s WHERE %s LIMIT %d", table_specs[spec->table].name, spec->clauses,
                  SEARCH_ROWS_MAX);
}
