#include "config/config.h"

#define AT(member) offsetof(struct config, member)

enum { LIMIT_MAX = 1000000000 };

const struct setting settings[] = {
    {"server.listen", SETTING_ADDRESS, AT(game_listen), "127.0.0.1:7350",
     .doc = "Where players connect: host:port. Use 0.0.0.0 or [::] to be reached from other "
            "machines. Port 0 picks a free one."},
    {"server.clock", SETTING_CHOICE, AT(clock), "real",
     .choices = (const char *const[]){"real", "manual", NULL},
     .doc = "With manual, game time moves only by the admin op advance. That is for tests."},
    {"server.playground", SETTING_CHOICE, AT(live.playground), "on",
     .choices = (const char *const[]){"on", "off", NULL},
     .doc = "Whether the game port serves the playground, a client for browsers, at GET /."},
    {"server.origins", SETTING_ORIGINS, AT(live.origins), "",
     .doc = "The web pages that may open a websocket, separated by commas, such as "
            "https://play.example.com. A host that starts with *. stands for its subdomains. "
            "Others get 403. A client that sends no Origin is always accepted. By default, any."},
    {"server.trusted_proxies", SETTING_NETWORKS, AT(live.trusted_proxies), "",
     .doc = "The proxies whose X-Forwarded-For is believed: addresses, or ranges such as "
            "10.0.0.0/8, separated by commas. By default, none."},
    {"tls.cert_file", SETTING_PATH, AT(tls_cert_file), "",
     .doc = "The game port's certificate and then its chain, in PEM. With it, that port speaks "
            "only wss and https. SIGHUP reads it again."},
    {"tls.key_file", SETTING_PATH, AT(tls_key_file), "",
     .doc = "Its private key, in PEM, with no passphrase."},
    {"admin.listen", SETTING_ADDRESS, AT(admin_listen), "127.0.0.1:7351",
     .doc = "Where the admin API listens. It is plain HTTP: keep it on loopback or a private "
            "network."},
    {"admin.token", SETTING_TEXT, AT(admin_token), "",
     .doc = "The admin API's bearer token. With neither this nor token_file, one is generated into "
            "a file that only its owner can read: store.path with .token added."},
    {"admin.token_file", SETTING_PATH, AT(admin_token_file), "",
     .doc = "A file that holds the token, in place of admin.token."},
    {"game.dir", SETTING_PATH, AT(game_dir), "",
     .doc = "The game's folder. By default, the starter game that comes with questd."},
    {"game.seed", SETTING_SEED, AT(seed), "",
     .doc = "The random seed, a whole number. It is mixed with the count of boots. By default it "
            "comes from the operating system."},
    {"game.watch", SETTING_CHOICE, AT(watch), "off",
     .choices = (const char *const[]){"on", "off", NULL},
     .doc = "With on, the game is reloaded whenever a file in its folder changes. That is for "
            "designing."},
    {"journal.path", SETTING_PATH, AT(journal_path), "",
     .doc = "A file in which to record every input from start-up on, for questd replay. The one "
            "before is kept with .1 added. By default nothing is recorded."},
    {"journal.max_mb", SETTING_WHOLE, AT(journal_mb), "256", .min = 1, .max = 1000000,
     .doc = "The recording ends at this size, and the game goes on."},
    {"store.path", SETTING_PATH, AT(store_path), "questd.db",
     .doc = "The SQLite file. It is created if its folder exists."},
    {"store.url", SETTING_TEXT, AT(store_url), "",
     .doc =
         "A PostgreSQL database, in place of store.path: "
         "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any of libpq's options. Nodes that "
         "share it form one world."},
    {"node.url", SETTING_TEXT, AT(node_url), "",
     .doc = "Where clients reach this node, when another sends them here: a ws or wss URL. By "
            "default, its listening address."},
    {"node.zones", SETTING_TEXT, AT(node_zones), "",
     .doc = "The zones that this node prefers, separated by commas. It takes others when their "
            "owner is gone. By default, any."},
    {"node.lease", SETTING_WHOLE, AT(node_lease), "10", .min = 1, .max = 3600,
     .doc = "Seconds after which a silent node loses its zones and accounts."},
    {"backup.dir", SETTING_PATH, AT(backup_dir), "",
     .doc = "The folder for backups, which should be on another disk and hold no other world's. "
            "By default, store.path with .backups added. With store.url there is no default, and a "
            "node without one takes no backups."},
    {"backup.every", SETTING_WHOLE, AT(backup_every), "21600", .max = LIMIT_MAX,
     .doc = "Seconds from one backup to the next. With 0, they are taken only on request."},
    {"backup.keep", SETTING_WHOLE, AT(backup_keep), "3", .min = 1, .max = 10000,
     .doc = "How many are kept. The oldest is deleted once a new one has passed its check."},
    {"backup.restore", SETTING_CHOICE, AT(restoring), "manual",
     .choices = (const char *const[]){"manual", "automatic", NULL},
     .doc = "With automatic, a database that is found damaged at start-up is replaced by the "
            "newest good backup. With manual, the server stops, for questd db restore. Either way "
            "the damaged file is kept. It must be manual with store.url."},
    {"export.key_file", SETTING_PATH, AT(export_key_file), "",
     .doc = "A file that holds the secret with which exported characters are signed. By default "
            "one is generated: store.path with .export-key added, or a row in the database at "
            "store.url."},
    {"webhook.url", SETTING_TEXT, AT(webhook_url), "",
     .doc = "Where the studio's backend is told what happens: an http or https URL. By default "
            "nothing is sent."},
    {"webhook.secret_file", SETTING_PATH, AT(webhook_secret_file), "",
     .doc = "A file with the secret that signs each delivery: whsec_ and 24 to 64 bytes in base64. "
            "It may have up to 4, one a line. webhook.url needs it, and SIGHUP reads it again."},
    {"webhook.events", SETTING_TEXT, AT(webhook_events), "",
     .doc =
         "Those to send, separated by commas, such as account.created, game.*. By default, all."},
    {"webhook.ca_file", SETTING_PATH, AT(webhook_ca_file), "",
     .doc = "The certificates to trust for an https URL, in PEM. By default, the system's."},
    {"webhook.backlog_mb", SETTING_WHOLE, AT(webhook_backlog_mb), "32", .min = 1, .max = 1024,
     .doc = "How much may wait for the backend, on disk and in memory. While it is full, new "
            "events are dropped."},
    {"ledger.keep_days", SETTING_WHOLE, AT(live.ledger_days), "90", .max = 36500,
     .doc = "Older entries of the ledger are folded into balances, and leave an item's history. 0 "
            "keeps them all."},
    {"audit.keep_days", SETTING_WHOLE, AT(live.audit_days), "365", .max = 36500,
     .doc = "Older entries of the audit log are deleted. 0 keeps them all."},
    {"auth.session_days", SETTING_WHOLE, AT(live.session_days), "30", .min = 1, .max = 3650,
     .doc = "How long a session can be resumed."},
    {"auth.jwt_algorithm", SETTING_CHOICE, AT(jwt_algorithm), "off",
     .choices = (const char *const[]){"off", "HS256", "RS256", "ES256", "EdDSA", NULL},
     .doc = "How the tokens of auth.token are signed. One that names any other is refused."},
    {"auth.jwt_key_file", SETTING_PATH, AT(jwt_key_file), "",
     .doc = "For HS256, a file with the secret, of 32 bytes or more. Otherwise up to 8 public keys "
            "in PEM. SIGHUP reads it again."},
    {"auth.jwt_issuer", SETTING_TEXT, AT(jwt_issuer), "",
     .doc = "What a token's iss must be. By default, anything."},
    {"auth.jwt_audience", SETTING_TEXT, AT(jwt_audience), "",
     .doc = "What a token's aud must be or hold. By default a token must have no aud."},
    {"limits.requests_per_second", SETTING_WHOLE, AT(live.requests_per_second), "200",
     .max = LIMIT_MAX,
     .doc = "For each connection, which may send that many at once. More get rate_limited. 0 means "
            "no limit."},
    {"limits.logins_per_minute", SETTING_WHOLE, AT(live.logins_per_minute), "120", .max = LIMIT_MAX,
     .doc = "Tries at a device, a password or a token from one address. More get "
            "rate_limited. 0 means no limit."},
    {"limits.connections_per_address", SETTING_WHOLE, AT(live.connections_per_address), "128",
     .max = LIMIT_MAX,
     .doc = "More are closed with 1013. An IPv6 /64 is one address. Behind a proxy, set "
            "server.trusted_proxies, or all players share one. 0 means no limit."},
    {"limits.connections", SETTING_WHOLE, AT(live.connections), "20000", .max = LIMIT_MAX,
     .doc = "In all. More are closed with 1013. 0 means no limit."},
    {"limits.handshakes", SETTING_WHOLE, AT(live.handshakes), "2048", .max = LIMIT_MAX,
     .doc = "Sockets on the game port that are not yet websockets, downloads among them. More "
            "wait, or take the place of one that has had 2 s. 0 means no limit."},
    {"limits.handshakes_per_address", SETTING_WHOLE, AT(live.handshakes_per_address), "256",
     .max = LIMIT_MAX,
     .doc = "More are closed at once, but for a trusted proxy's. There is no limit if this or "
            "connections_per_address is 0."},
    {"limits.handshake_seconds", SETTING_WHOLE, AT(live.handshake_seconds), "10", .min = 1,
     .max = 300,
     .doc = "A socket on either port is dropped if TLS and the head of its request take longer "
            "than this. So is one whose request body does, or whose download stands still."},
    {"limits.login_seconds", SETTING_WHOLE, AT(live.login_seconds), "60", .max = LIMIT_MAX,
     .doc = "A websocket that has not logged in by then is closed with 1008. 0 means no limit."},
    {"limits.characters_per_account", SETTING_WHOLE, AT(live.characters_per_account), "20",
     .min = 1, .max = 100, .doc = "More get limit_reached."},
    {"log.level", SETTING_CHOICE, AT(live.log_level), "info", .choices = log_level_names,
     .doc = "The least that is written to stderr."},
    {"log.format", SETTING_CHOICE, AT(live.log_format), "text", .choices = log_format_names,
     .doc = "With json, each line is one object."},
    {0},
};
