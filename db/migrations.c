#include "db/migrations.h"

/* clang-format off */
const char *const sqlite_migrations[SCHEMA_VERSION] = {
    "CREATE TABLE meta (\n"
    "  last_commit INTEGER NOT NULL, next_id INTEGER NOT NULL, boots INTEGER NOT NULL,\n"
    "  wall_ms INTEGER NOT NULL) STRICT;\n"
    "INSERT INTO meta VALUES (0, 1, 0, 0);\n"

    "CREATE TABLE accounts (\n"
    "  account INTEGER PRIMARY KEY, created_ms INTEGER NOT NULL, name TEXT,\n"
    "  folded_name TEXT UNIQUE, password_hash TEXT, device_hash TEXT UNIQUE) STRICT;\n"

    "CREATE TABLE sessions (\n"
    "  token_hash TEXT PRIMARY KEY, account INTEGER NOT NULL, expires_ms INTEGER NOT NULL\n"
    ") STRICT, WITHOUT ROWID;\n"
    "CREATE INDEX sessions_by_account ON sessions (account);\n"
    "CREATE INDEX sessions_by_expiry ON sessions (expires_ms);\n"

    "CREATE TABLE characters (\n"
    "  id INTEGER PRIMARY KEY, account INTEGER NOT NULL, name TEXT NOT NULL,\n"
    "  folded_name TEXT NOT NULL UNIQUE, class TEXT NOT NULL, level INTEGER NOT NULL,\n"
    "  xp INTEGER NOT NULL, format INTEGER NOT NULL, saved_ms INTEGER NOT NULL,\n"
    "  game_version TEXT NOT NULL, state TEXT NOT NULL) STRICT;\n"
    "CREATE INDEX characters_by_account ON characters (account);\n"

    "CREATE TABLE items (\n"
    "  id INTEGER PRIMARY KEY, account INTEGER NOT NULL, character INTEGER NOT NULL,\n"
    "  def TEXT NOT NULL, count INTEGER NOT NULL, place TEXT NOT NULL, slot TEXT,\n"
    "  cell INTEGER NOT NULL, serial INTEGER NOT NULL) STRICT;\n"
    "CREATE INDEX items_by_account ON items (account);\n"

    "CREATE TABLE wallets (\n"
    "  account INTEGER NOT NULL, character INTEGER NOT NULL, currency TEXT NOT NULL,\n"
    "  amount INTEGER NOT NULL, PRIMARY KEY (account, character, currency)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE quests (\n"
    "  account INTEGER NOT NULL, character INTEGER NOT NULL, quest TEXT NOT NULL,\n"
    "  status TEXT NOT NULL, progress TEXT NOT NULL, PRIMARY KEY (account, character, quest)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE request_keys (\n"
    "  account INTEGER NOT NULL, key TEXT NOT NULL, body_hash TEXT NOT NULL,\n"
    "  result TEXT NOT NULL, expires_ms INTEGER NOT NULL, PRIMARY KEY (account, key)\n"
    ") STRICT, WITHOUT ROWID;\n"
    "CREATE INDEX request_keys_by_expiry ON request_keys (expires_ms);\n",

    "CREATE TABLE variables (\n"
    "  account INTEGER NOT NULL, scope TEXT NOT NULL, owner TEXT NOT NULL, name TEXT NOT NULL,\n"
    "  value TEXT NOT NULL, PRIMARY KEY (account, scope, owner, name)) STRICT, WITHOUT ROWID;\n",

    "ALTER TABLE items ADD COLUMN bound INTEGER NOT NULL DEFAULT 0;\n"
    "ALTER TABLE items ADD COLUMN roll TEXT;\n"

    "CREATE TABLE ledger (\n"
    "  entry INTEGER PRIMARY KEY AUTOINCREMENT, wall_ms INTEGER NOT NULL, account INTEGER NOT NULL,\n"
    "  character INTEGER NOT NULL, item INTEGER NOT NULL, def TEXT NOT NULL,\n"
    "  change INTEGER NOT NULL, cause TEXT NOT NULL, \"by\" TEXT NOT NULL) STRICT;\n"
    "CREATE INDEX ledger_by_item ON ledger (item) WHERE item != 0;\n"

    "CREATE TABLE balances (\n"
    "  item INTEGER NOT NULL, account INTEGER NOT NULL, character INTEGER NOT NULL,\n"
    "  def TEXT NOT NULL, amount INTEGER NOT NULL, PRIMARY KEY (item, account, character, def)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE flows (\n"
    "  day INTEGER NOT NULL, currency TEXT NOT NULL, cause TEXT NOT NULL, \"by\" TEXT NOT NULL,\n"
    "  gained INTEGER NOT NULL, lost INTEGER NOT NULL, PRIMARY KEY (day, currency, cause, \"by\")\n"
    ") STRICT, WITHOUT ROWID;\n"

    "INSERT INTO ledger SELECT NULL, wall_ms, account, character, id, def, count, 'opening', ''\n"
    "  FROM items, meta ORDER BY id;\n"
    "INSERT INTO ledger SELECT NULL, wall_ms, account, character, 0, currency, amount, 'opening', ''\n"
    "  FROM wallets, meta WHERE amount != 0;\n"
    "INSERT INTO flows SELECT wall_ms / 86400000, currency, 'opening', '',\n"
    "  CAST(min(total(amount), 4e18) AS INTEGER), 0\n"
    "  FROM wallets, meta WHERE amount != 0 GROUP BY currency;\n",

    "CREATE TABLE identities (\n"
    "  subject TEXT PRIMARY KEY, account INTEGER NOT NULL) STRICT, WITHOUT ROWID;\n"
    "CREATE INDEX identities_by_account ON identities (account);\n"

    "CREATE TABLE standings (\n"
    "  account INTEGER PRIMARY KEY, banned_until_ms INTEGER NOT NULL, ban_reason TEXT,\n"
    "  muted_until_ms INTEGER NOT NULL, staff INTEGER NOT NULL) STRICT;\n"

    "CREATE TABLE receipts (\n"
    "  account INTEGER NOT NULL, character INTEGER NOT NULL, number INTEGER NOT NULL,\n"
    "  wall_ms INTEGER NOT NULL, PRIMARY KEY (account, character, number)) STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE grants (\n"
    "  account INTEGER NOT NULL, number INTEGER NOT NULL, before_id INTEGER NOT NULL,\n"
    "  per_account INTEGER NOT NULL, expires_ms INTEGER NOT NULL, actions TEXT NOT NULL,\n"
    "  message TEXT, PRIMARY KEY (account, number)) STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE controls (\n"
    "  account INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL,\n"
    "  PRIMARY KEY (account, name)) STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE audit (\n"
    "  entry INTEGER PRIMARY KEY AUTOINCREMENT, wall_ms INTEGER NOT NULL,\n"
    "  subject INTEGER NOT NULL, operator TEXT NOT NULL, address TEXT NOT NULL, op TEXT NOT NULL,\n"
    "  arguments TEXT NOT NULL, outcome TEXT NOT NULL) STRICT;\n"
    "CREATE INDEX audit_by_subject ON audit (subject);\n"

    "CREATE TABLE deliveries (\n"
    "  entry INTEGER PRIMARY KEY AUTOINCREMENT, wall_ms INTEGER NOT NULL, body TEXT NOT NULL\n"
    ") STRICT;\n",
};
/* clang-format on */
