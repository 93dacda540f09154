/* The operator's settings: an INI file, then `--set` overrides. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/log.h"
#include "config/networks.h"
#include "config/origins.h"

struct address {
    const char *host; /* without the brackets of an IPv6 address */
    uint16_t port;
};

enum clock_kind { CLOCK_REAL, CLOCK_MANUAL };

enum switch_position { SWITCH_ON, SWITCH_OFF };

enum jwt_algorithm { JWT_OFF, JWT_HS256, JWT_RS256, JWT_ES256, JWT_EDDSA };

enum restoring { RESTORE_MANUAL, RESTORE_AUTOMATIC };

struct seed {
    bool given;
    uint64_t value;
};

/* What a reload may change. For each limit, 0 means none. */
struct live_config {
    int64_t requests_per_second, connections_per_address, logins_per_minute, connections,
        characters_per_account, session_days, ledger_days, audit_days;
    int64_t handshakes, handshakes_per_address, handshake_seconds, login_seconds;
    struct networks trusted_proxies;
    struct origins origins;
    enum log_level log_level;
    enum log_format log_format;
    enum switch_position playground;
};

/* A text or a path that is not set is NULL. */
struct config {
    struct arena arena;
    struct address game_listen, admin_listen;
    const char *tls_cert_file, *tls_key_file;
    enum clock_kind clock;
    const char *admin_token, *admin_token_file, *game_dir, *store_path, *journal_path, *backup_dir;
    /* With a store_url, store_path is its default and means nothing. */
    const char *store_url, *node_url, *node_zones;
    int64_t node_lease;
    int64_t journal_mb, backup_every, backup_keep;
    enum restoring restoring;
    enum jwt_algorithm jwt_algorithm;
    const char *jwt_key_file, *jwt_issuer, *jwt_audience, *export_key_file;
    const char *webhook_url, *webhook_secret_file, *webhook_events, *webhook_ca_file;
    int64_t webhook_backlog_mb;
    enum switch_position watch;
    struct seed seed;
    struct live_config live;
    bool is_store_path_given;
};

/* A URL, which must never be shown, or else a path. */
static inline const char *config_database(const struct config *config) {
    return config->store_url ? config->store_url : config->store_path;
}

enum setting_type {
    SETTING_TEXT,
    SETTING_PATH,
    SETTING_ADDRESS,
    SETTING_NETWORKS,
    SETTING_ORIGINS,
    SETTING_WHOLE,
    SETTING_SEED,
    SETTING_CHOICE
};

struct setting {
    const char *key;
    enum setting_type type;
    size_t offset;
    const char *fallback; /* "" for one that may be left empty */
    const char *doc;
    int64_t min, max;
    const char *const *choices;
};
/* Ends with a zeroed one. */
extern const struct setting settings[];

struct config_source {
    const char *file; /* may be NULL */
    ARRAY(const char *) overrides;
};

/* Free the config whether or not this succeeds. */
bool config_load(struct config *config, const struct config_source *source, struct error *error);
void config_free(struct config *config);

/* The admin API's token: as set, or from its file. With neither set, it is in a file beside the
 * database, which `generate` creates if need be. */
const char *config_admin_token(struct config *config, bool generate, struct error *error);
