#include "config/config.h"

#include <ini.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/files.h"
#include "base/text.h"

#define QUOTES "\"'"

enum { CONFIG_BYTES_MAX = 1 << 20, LINE_BYTES_MAX = 8192, SETTINGS_MAX = 128 };

static bool read_address(struct arena *arena, const char *text, struct address *address) {
    const char *colon = strrchr(text, ':');
    uint64_t port = 0;
    if (!colon || colon == text || !text_to_unsigned(colon + 1, &port) || port > UINT16_MAX)
        return false;
    const bool bracketed = text[0] == '[' && colon[-1] == ']';
    *address = (struct address){
        arena_copy_span(arena, text + bracketed, (size_t)(colon - text) - (bracketed ? 2 : 0)),
        (uint16_t)port};
    /* Such as a no-break space that was pasted with it. */
    for (const char *at = address->host; *at; at++) {
        if (*at <= ' ' || *at > '~') return false;
    }
    return *address->host && (bracketed || !strchr(address->host, ':'));
}

static bool read_choice(const struct setting *setting, const char *value, unsigned *into,
                        struct error *error) {
    struct buffer all = {0};
    for (*into = 0; setting->choices[*into] && !text_equal(setting->choices[*into], value); ++*into)
        buffer_format(&all, "%s%s", *into ? ", " : "", setting->choices[*into]);
    const bool found = setting->choices[*into] ||
                       refuse(error, ERROR_BAD_REQUEST, "%s must be one of %s, not '%s'",
                              setting->key, buffer_text(&all), value);
    buffer_free(&all);
    return found;
}

static const char *read_path(struct arena *arena, const char *file, const char *value) {
    char *joined = file ? files_beside(file, value) : memory_copy_text(value);
    const char *path = arena_copy_text(arena, joined);
    free(joined);
    return path;
}

/* Commas or spaces separate the entries. They replace any that were set before. */
static bool read_list(struct arena *arena, const struct setting *setting, const char *value,
                      void *into, struct error *error) {
    static const char separators[] = ", \t";
    const bool is_networks = setting->type == SETTING_NETWORKS;
    memset(into, 0, is_networks ? sizeof(struct networks) : sizeof(struct origins));
    char *rest = NULL;
    for (const char *entry = strtok_r(arena_copy_text(arena, value), separators, &rest); entry;
         entry = strtok_r(NULL, separators, &rest)) {
        if (!(is_networks ? networks_add(into, entry, error) : origins_add(into, entry, error)))
            return refuse(error, ERROR_BAD_REQUEST, "%s: %s", setting->key, error->message);
    }
    return true;
}

/* The value is not shown: it may hold a password. */
static bool check_urls(const struct config *config, const struct setting *setting,
                       const char *value, struct error *error) {
    const void *into = (const char *)config + setting->offset;
    const bool is_postgres = text_is_postgres_url(value);
    if (into == &config->store_url)
        return is_postgres || !*value ||
               refuse(error, ERROR_BAD_REQUEST, "store.url must start with postgresql://");
    if (is_postgres)
        return refuse(error, ERROR_BAD_REQUEST,
                      "%s cannot be the URL of a database; did you mean store.url?", setting->key);
    if (into != &config->node_url || !*value) return true;
    const bool is_websocket = text_starts_with(value, "ws://") || text_starts_with(value, "wss://");
    bool fits = is_websocket && strlen(value) < ERROR_DETAIL_BYTES &&
                strcspn(strchr(value, '/') + 2, ":/?#") > 0;
    for (const char *at = value; *at; at++) fits &= *at > ' ' && *at <= '~';
    return fits || refuse(error, ERROR_BAD_REQUEST,
                          "node.url must be ws:// or wss:// and a host, such as "
                          "wss://a.example.com, in at most %d ASCII characters with no space",
                          ERROR_DETAIL_BYTES - 1);
}

/* A relative path is taken from beside `file`, if there is one. */
static bool apply(struct config *config, const struct setting *setting, const char *value,
                  const char *file, struct error *error) {
    void *into = (char *)config + setting->offset;
    struct seed *seed = into;
    uint64_t whole = 0;
    if (!*value && *setting->fallback)
        return refuse(error, ERROR_BAD_REQUEST, "%s needs a value; its default is %s", setting->key,
                      setting->fallback);
    if (!check_urls(config, setting, value, error)) return false;
    config->is_store_path_given |= into == &config->store_path;
    switch (setting->type) {
    case SETTING_TEXT:
        *(const char **)into = *value ? arena_copy_text(&config->arena, value) : NULL;
        return true;
    case SETTING_PATH:
        *(const char **)into = *value ? read_path(&config->arena, file, value) : NULL;
        return true;
    case SETTING_CHOICE: return read_choice(setting, value, into, error);
    case SETTING_NETWORKS:
    case SETTING_ORIGINS: return read_list(&config->arena, setting, value, into, error);
    case SETTING_ADDRESS:
        return read_address(&config->arena, value, into) ||
               refuse(error, ERROR_BAD_REQUEST,
                      "%s must be host:port with a port up to 65535, such as %s, not '%s'",
                      setting->key, setting->fallback, value);
    case SETTING_SEED:
        seed->given = *value != '\0';
        return !seed->given || text_to_unsigned(value, &seed->value) ||
               refuse(error, ERROR_BAD_REQUEST,
                      "%s must be a whole number from 0 to %" PRId64 ", not '%s'", setting->key,
                      INT64_MAX, value);
    default:
        if (!text_to_unsigned(value, &whole) || (int64_t)whole < setting->min ||
            (int64_t)whole > setting->max)
            return refuse(error, ERROR_BAD_REQUEST,
                          "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                          setting->key, setting->min, setting->max, value);
        *(int64_t *)into = (int64_t)whole;
        return true;
    }
}

static const struct setting *find_setting(const char *key, struct error *error) {
    char shown[SHOWN_KEY_BYTES];
    struct nearest nearest = {.wanted = text_show_key(shown, key)};
    for (const struct setting *setting = settings; setting->key; setting++) {
        if (text_equal(setting->key, key)) return setting;
        nearest_offer(&nearest, setting->key);
    }
    error_set(error, ERROR_BAD_REQUEST, NULL, "unknown key '%s'%s", shown, nearest_hint(&nearest));
    return NULL;
}

struct parsing {
    struct config *config;
    const char *file, *rest;
    int line, set_on_line[SETTINGS_MAX];
    bool failed;
    struct error *error;
};

/* A comment starts at a ; or # that is first in its word, and not inside a quoted value. */
static void cut_comment(char *line) {
    for (char *at = line; *at; at++) {
        const bool starts_word = at == line || strchr(" \t", at[-1]);
        if (starts_word && strchr(";#", *at)) {
            *at = '\0';
            return;
        }
        char *closing = strchr(QUOTES, *at) ? strchr(at + 1, *at) : NULL;
        if (closing && (starts_word || at[-1] == '=')) at = closing;
    }
}

/* inih would drop it without a word. */
static bool has_text_after_section(const char *line) {
    const char *end = line[0] == '[' ? strchr(line, ']') : NULL;
    return end && !strchr(";#", end[1 + strspn(end + 1, " \t")]);
}

/* Takes any kind of line end. Drops indentation, which inih would take for the continuation of a
 * value, and comments, which it would find inside quotes too. */
static char *next_line(char *line, int size, void *context) {
    struct parsing *parsing = context;
    if (!*parsing->rest || parsing->failed) return NULL;
    const char *start = parsing->rest + strspn(parsing->rest, " \t");
    const size_t length = strcspn(start, "\r\n");
    parsing->rest =
        start + length + (text_starts_with(start + length, "\r\n") ? 2 : start[length] != '\0');
    parsing->line++;
    if (length + 2 > (size_t)size) {
        parsing->failed =
            !refuse(parsing->error, ERROR_BAD_REQUEST, "a line is at most %d bytes long", size - 2);
        return NULL;
    }
    snprintf(line, (size_t)size, "%.*s", (int)length, start);
    cut_comment(line);
    parsing->failed =
        has_text_after_section(line) &&
        !refuse(parsing->error, ERROR_BAD_REQUEST, "a [section] must be on a line of its own");
    return parsing->failed ? NULL : line;
}

static bool set_from_file(struct parsing *parsing, const char *key, const char *value) {
    const struct setting *setting = find_setting(key, parsing->error);
    if (!setting) return false;
    int *earlier = &parsing->set_on_line[setting - settings];
    if (*earlier)
        return refuse(parsing->error, ERROR_BAD_REQUEST, "%s is repeated; it is also on line %d",
                      key, *earlier);
    *earlier = parsing->line;
    /* Quotes around a value are a habit from other formats, and never part of it. */
    const size_t length = strlen(value);
    const bool quoted = length >= 2 && strchr(QUOTES, value[0]) && value[length - 1] == value[0];
    return apply(parsing->config, setting,
                 quoted ? arena_copy_span(&parsing->config->arena, value + 1, length - 2) : value,
                 parsing->file, parsing->error);
}

static int on_pair(void *context, const char *section, const char *name, const char *value) {
    struct parsing *parsing = context;
    section = text_trim(arena_copy_text(&parsing->config->arena, section));
    char *key = memory_format("%s%s%s", section, *section ? "." : "", name);
    parsing->failed = !set_from_file(parsing, key, value);
    free(key);
    return !parsing->failed;
}

static bool read_file(struct config *config, const char *file, struct error *error) {
    if (text_is_postgres_url(file))
        return refuse(error, ERROR_BAD_REQUEST,
                      "--config takes a file; the URL of a database belongs in store.url");
    struct buffer text = {0};
    bool ok = files_read_text(file, CONFIG_BYTES_MAX, &text, error);
    if (ok) {
        struct parsing parsing = {
            .config = config, .file = file, .rest = buffer_text(&text), .error = error};
        /* Debian's inih takes its options at run time. */
        ini_max_line = LINE_BYTES_MAX;
        ini_stop_on_first_error = true;
        ini_allow_inline_comments = false;
        const int bad_line = ini_parse_stream(next_line, &parsing, on_pair, &parsing);
        if (parsing.failed)
            ok = refuse(error, ERROR_BAD_REQUEST, "%s:%d: %s", file, parsing.line, error->message);
        else if (bad_line)
            ok = refuse(error, ERROR_BAD_REQUEST, "%s:%d: expected [section] or key = value", file,
                        bad_line);
    }
    buffer_free(&text);
    return ok;
}

static bool apply_override(struct config *config, const char *pair, struct error *error) {
    char *key = arena_copy_text(&config->arena, pair);
    char *equals = strchr(key, '=');
    if (!equals) return refuse(error, ERROR_BAD_REQUEST, "--set takes section.key=value");
    *equals = '\0';
    const struct setting *setting = find_setting(text_trim(key), error);
    return (setting && apply(config, setting, text_trim(equals + 1), NULL, error)) ||
           refuse(error, ERROR_BAD_REQUEST, "--set: %s", error->message);
}

bool config_load(struct config *config, const struct config_source *source, struct error *error) {
    *config = (struct config){0};
    for (const struct setting *setting = settings; setting->key; setting++) {
        if (!apply(config, setting, setting->fallback, source->file, error)) return false;
    }
    config->is_store_path_given = false;
    if (source->file && !read_file(config, source->file, error)) return false;
    EACH_POINTER (pair, &source->overrides) {
        if (!apply_override(config, pair, error)) return false;
    }
    if (config->store_url && config->is_store_path_given)
        return refuse(error, ERROR_BAD_REQUEST, "set store.path or store.url, not both");
    if (config->store_url && config->restoring != RESTORE_MANUAL)
        return refuse(error, ERROR_BAD_REQUEST,
                      "backup.restore = automatic replaces a SQLite file, so it cannot go with "
                      "store.url; give PostgreSQL a standby instead");
    if (config->store_url && !config->backup_dir) config->backup_every = 0;
    if (!config->tls_cert_file != !config->tls_key_file)
        return refuse(error, ERROR_BAD_REQUEST,
                      "set both tls.cert_file and tls.key_file, or neither");
    return !config->admin_token || !config->admin_token_file ||
           refuse(error, ERROR_BAD_REQUEST, "set admin.token or admin.token_file, not both");
}

void config_free(struct config *config) {
    arena_free(&config->arena);
}
