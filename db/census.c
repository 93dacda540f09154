#include "db/census.h"

#include "base/json_writer.h"

/* The dialects differ in how a text is taken as JSON, and in the functions that list the elements
 * of an array and the members of an object. */
/* clang-format off */
#define CENSUS(AS_JSON, ELEMENTS, MEMBERS) \
    "WITH wanted AS MATERIALIZED (SELECT value ->> 0 AS place, value ->> 1 AS kind, value ->> 2 AS id" \
    "   FROM " ELEMENTS "($1" AS_JSON "))," \
    " saves AS MATERIALIZED (SELECT id AS who, state" AS_JSON " AS state FROM characters)," \
    /* A character's state, and that of each of its units. */ \
    " states AS (SELECT who, state FROM saves" \
    "   UNION ALL SELECT who, unit.value FROM saves, " ELEMENTS "(state -> 'units') AS unit)," \
    " sections (name, kind) AS (VALUES ('learned', 'abilities'), ('skills', 'skills'), ('allocated', 'stats')," \
    "   ('aspects', 'items'), ('runs', 'runs'))," \
    /* What is in a stash counts for every character of its account. */ \
    " carried AS (SELECT characters.id AS who, def, roll" AS_JSON " AS roll FROM items JOIN characters USING (account)" \
    "   WHERE items.character IN (characters.id, 0))," \
    " held (who, kind, id) AS (" \
    "   SELECT who, 'items', def FROM carried" \
    "   UNION ALL SELECT who, 'rarities', roll ->> 'rarity' FROM carried WHERE roll IS NOT NULL" \
    "   UNION ALL SELECT who, 'affixes', affix.value ->> 0 FROM carried, " ELEMENTS "(roll -> 'affixes') AS affix" \
    "   UNION ALL SELECT character, 'currencies', currency FROM wallets WHERE amount > 0" \
    "   UNION ALL SELECT character, 'quests', quest FROM quests" \
    "   UNION ALL SELECT id, 'actors', class FROM characters" \
    "   UNION ALL SELECT who, 'actors', state ->> 'def' FROM states" \
    "   UNION ALL SELECT who, 'zones', state ->> 'zone' FROM saves" \
    "   UNION ALL SELECT who, 'effects', effect.value ->> 'def' FROM states, " MEMBERS "(state -> 'effects') AS effect" \
    "   UNION ALL SELECT who, kind, entry.key FROM states, sections, " MEMBERS "(state -> name) AS entry" \
    "   UNION ALL SELECT characters.id," \
    "     CASE WHEN scope IN ('unlock', 'achievement') THEN scope || 's' ELSE 'variables' END, variables.name" \
    "     FROM variables JOIN characters USING (account) WHERE owner IN ('', CAST(characters.id AS TEXT)))," \
    " found AS MATERIALIZED (SELECT DISTINCT place, who FROM held JOIN wanted USING (kind, id))" \
    " SELECT place, count(*) FROM found GROUP BY place UNION ALL SELECT NULL, count(DISTINCT who) FROM found"
/* clang-format on */

static const char *const queries[DIALECT_COUNT] = {
    [DIALECT_SQLITE] = CENSUS("", "json_each", "json_each"),
    [DIALECT_POSTGRES] = CENSUS("::jsonb", "jsonb_array_elements", "jsonb_each")};

static bool keep_count(void *context, const char *const *cells, struct error *error) {
    (void)error;
    struct census *census = context;
    *(cells[0] ? &census->list.at[cell_whole(cells[0])].characters : &census->characters) =
        cell_whole(cells[1]);
    return true;
}

bool census_take(const char *location, struct census *census, struct error *error) {
    struct buffer wanted = {0};
    write_array(&wanted, NULL);
    EACH (entry, &census->list) {
        write_array(&wanted, NULL);
        write_integer(&wanted, NULL, entry - census->list.at);
        write_text(&wanted, NULL, entry->kind);
        write_text(&wanted, NULL, entry->id);
        write_array_end(&wanted);
    }
    write_array_end(&wanted);
    const struct query query = {queries[dialect_of(location)], buffer_text(&wanted)};
    struct reader *reader = reader_open(location, 0, error);
    const bool ok = reader && reader->ops->visit(reader, query, keep_count, census, error);
    reader_close(reader);
    buffer_free(&wanted);
    return ok;
}
