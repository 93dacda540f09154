#include "net/custody/export_file.h"

#include <inttypes.h>
#include <sodium.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "config/secret_file.h"
#include "db/postgres/secrets.h"

#define FORMAT_NAME "questd.character"

enum {
    KEY_BYTES_MIN = 16,
    KEY_RANDOM_BYTES = 32,
    SIGNATURE_CHARACTERS = 2 * crypto_auth_hmacsha256_BYTES,
    DOCUMENT_MEMBERS = 6,
    COLUMNS_MAX = 16
};

static const enum table tables[] = {TABLE_CHARACTERS, TABLE_ITEMS, TABLE_WALLETS, TABLE_QUESTS,
                                    TABLE_VARIABLES};

char *export_key_beside(const char *database) {
    return memory_format("%s.export-key", database);
}

/* One node's export must be good at the others. */
static const char *read_shared_key(const char *url, bool generates, struct buffer *text,
                                   struct error *error) {
    char *offer = generates ? secret_generate(KEY_RANDOM_BYTES) : NULL;
    const bool ok =
        secret_read(url, SECRET_EXPORT_KEY, offer, text, error) &&
        (text->length || refuse(error, ERROR_WRONG_STATE,
                                "export.key_file is not set, and this world has signed no export"));
    free(offer);
    return ok ? buffer_text(text) : NULL;
}

/* It points into `text`. NULL on a failure. */
static const char *read_key(const struct config *config, bool generates, struct buffer *text,
                            struct error *error) {
    if (config->store_url && !config->export_key_file)
        return read_shared_key(config->store_url, generates, text, error);
    char *beside_database = export_key_beside(config->store_path);
    const char *path = config->export_key_file ? config->export_key_file : beside_database;
    const bool is_wanted = generates && !config->export_key_file && access(path, F_OK) != 0;
    const bool is_read = (!is_wanted || secret_file_generate(path, KEY_RANDOM_BYTES, error)) &&
                         files_read_text(path, EXPORT_KEY_BYTES_MAX, text, error);
    const char *key = is_read ? text_trim(buffer_text(text)) : NULL;
    const bool fits = key && strlen(key) >= KEY_BYTES_MIN;
    if (!key) error_set(error, ERROR_WRONG_STATE, NULL, "export.key_file: %s", error->message);
    else if (!fits)
        error_set(error, ERROR_WRONG_STATE, NULL,
                  "export.key_file: %s must hold a secret of at least %d characters", path,
                  KEY_BYTES_MIN);
    free(beside_database);
    return fits ? key : NULL;
}

bool export_check_key(const struct config *config, struct error *error) {
    struct buffer text = {0};
    const bool ok = !config->export_key_file || read_key(config, false, &text, error);
    buffer_free(&text);
    return ok;
}

/* HMAC-SHA-256, in hex, of the canonical form of every other member. */
static bool sign(const json_t *document, const struct config *config, bool generates,
                 char signature[SIGNATURE_CHARACTERS + 1], struct error *error) {
    static const char *const members[] = {"format", "version", "account", "character", "save"};
    struct buffer text = {0};
    struct buffer message = {0};
    const char *key = read_key(config, generates, &text, error);
    if (key) {
        for (size_t i = 0; i < COUNT_OF(members); i++)
            write_canonical(&message, members[i], json_object_get(document, members[i]));
        crypto_auth_hmacsha256_state state;
        unsigned char mac[crypto_auth_hmacsha256_BYTES];
        crypto_auth_hmacsha256_init(&state, (const unsigned char *)key, strlen(key));
        crypto_auth_hmacsha256_update(&state, (const unsigned char *)message.bytes, message.length);
        crypto_auth_hmacsha256_final(&state, mac);
        sodium_bin2hex(signature, SIGNATURE_CHARACTERS + 1, mac, sizeof mac);
    }
    buffer_free(&text);
    buffer_free(&message);
    return key != NULL;
}

/* The document says once whose the rows are. */
static bool is_implied(const struct column *column) {
    return text_equal(column->name, "account") || text_equal(column->name, "character");
}

/* Columns that hold JSON stay text, since the order of their members may count. */
static void write_row(struct buffer *out, const struct record *row) {
    write_object(out, NULL);
    EACH_COLUMN (column, row->table) {
        const void *value = (const char *)row->fields + column->offset;
        if (is_implied(column)) continue;
        if (text_equal(column->name, "id")) write_id(out, "id", *(const uint64_t *)value);
        else if (!column->is_text) write_integer(out, column->name, *(const int64_t *)value);
        else if (*(const char *const *)value)
            write_text(out, column->name, *(const char *const *)value);
    }
    write_object_end(out);
}

static void write_unsigned(struct buffer *out, const struct past *past) {
    write_text(out, "format", FORMAT_NAME);
    write_integer(out, "version", EXPORT_VERSION);
    write_id(out, "account", (uint64_t)past_character(past)->account);
    write_id(out, "character", (uint64_t)past_character(past)->id);
    write_object(out, "save");
    write_integer(out, "ledger_entry", past->mark.entry);
    write_integer(out, "ledger_time", past->mark.wall_ms);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_array(out, table_specs[tables[i]].name);
        EACH (row, &past->rows.list) {
            if (row->table == tables[i]) write_row(out, row);
        }
        write_array_end(out);
    }
    write_object_end(out);
}

bool export_write(struct buffer *out, const struct config *config, const struct past *past,
                  struct error *error) {
    write_unsigned(out, past);
    if (out->length > EXPORT_BYTES_MAX)
        return refuse(error, ERROR_LIMIT_REACHED,
                      "the export would be over %d bytes, which could not be imported",
                      EXPORT_BYTES_MAX);
    struct arena arena = {0};
    json_error_t problem;
    char signature[SIGNATURE_CHARACTERS + 1];
    char *text = memory_format("{%s}", buffer_text(out));
    const bool ok =
        sign(read_json(&arena, text_span(text), &problem), config, true, signature, error);
    if (ok) write_text(out, "signature", signature);
    free(text);
    arena_free(&arena);
    return ok;
}

static int64_t whole_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    int64_t whole = 0;
    if (json_is_string(value)) return strtoll(json_string_value(value), NULL, 10);
    return read_whole_number(value, &whole) ? whole : 0;
}

static void read_row(const json_t *document, const json_t *row, enum table table,
                     struct records *rows) {
    int64_t fields[COLUMNS_MAX] = {0};
    EACH_COLUMN (column, table) {
        void *into = (char *)fields + column->offset;
        const char *text = text_at(row, column->name);
        const bool may_be_null =
            text_equal(column->name, "slot") || text_equal(column->name, "roll");
        if (column->is_text) *(const char **)into = text || may_be_null ? text : "";
        else *(int64_t *)into = whole_at(is_implied(column) ? document : row, column->name);
    }
    records_put(rows, table, fields);
}

#define refuse_export(error, code, reason, ...) \
    refuse_with((error), (code), \
                DETAILS(TEXT_DETAIL("field", "export"), TEXT_DETAIL("reason", (reason))), \
                __VA_ARGS__)

static bool check_document(const json_t *document, const struct config *config, uint64_t account,
                           struct error *error) {
    const char *format = text_at(document, "format");
    const char *given = text_at(document, "signature");
    char signature[SIGNATURE_CHARACTERS + 1];
    if (!format || !text_equal(format, FORMAT_NAME))
        return refuse_export(error, ERROR_BAD_REQUEST, "format",
                             "'export' is not what character.export gives");
    if (whole_at(document, "version") > EXPORT_VERSION)
        return refuse_export(error, ERROR_BAD_REQUEST, "version",
                             "that export is of version %" PRId64
                             ", from a newer questd; this one reads up to %d",
                             whole_at(document, "version"), EXPORT_VERSION);
    if (!sign(document, config, false, signature, error)) return false;
    if (json_object_size(document) != DOCUMENT_MEMBERS || !given ||
        strlen(given) != SIGNATURE_CHARACTERS ||
        sodium_memcmp(given, signature, SIGNATURE_CHARACTERS) != 0)
        return refuse_export(error, ERROR_FORBIDDEN, "signature",
                             "that export has been edited, or was signed with another key");
    return whole_at(document, "account") == (int64_t)account ||
           refuse_export(error, ERROR_FORBIDDEN, "account",
                         "that export is of account %" PRId64 ", not %" PRIu64,
                         whole_at(document, "account"), account);
}

bool export_read(const json_t *document, const struct config *config, uint64_t account,
                 struct past *past, struct error *error) {
    if (!check_document(document, config, account, error)) return false;
    const json_t *save = json_object_get(document, "save");
    if (json_array_size(json_object_get(save, table_specs[TABLE_CHARACTERS].name)) != 1)
        return refuse_export(error, ERROR_BAD_REQUEST, "format", "that export has no character");
    past->mark =
        (struct ledger_mark){whole_at(save, "ledger_entry"), whole_at(save, "ledger_time")};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const json_t *list = json_object_get(save, table_specs[tables[i]].name);
        for (size_t k = 0; k < json_array_size(list); k++)
            read_row(document, json_array_get(list, k), tables[i], &past->rows);
    }
    return true;
}
