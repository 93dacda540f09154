/* A record of everything that the world was given since it started, from which `questd replay`
 * makes the same world again. Each entry is one line of JSON. It holds no password, token, device
 * secret or request key, and nothing that a player said. */
#pragma once

#include "db/records.h"
#include "game/world.h"

enum { JOURNAL_FORMAT = 1, JOURNAL_UNWRITTEN_BYTES_MAX = 32 << 20 };
/* An entry that comes more than this after the one before also says how much, as `gap`. Otherwise
 * one damaged digit could have a replay play for years. */
enum { JOURNAL_GAP_MS = 60000 };

enum entry_kind {
    ENTRY_START,
    ENTRY_WALL,
    ENTRY_IDS,
    ENTRY_ACCOUNT,
    ENTRY_LOAD,
    ENTRY_UNLOAD,
    ENTRY_CREATE,
    ENTRY_RENAME,
    ENTRY_REPLACE,
    ENTRY_DELETE,
    ENTRY_ENTER,
    ENTRY_LEAVE,
    ENTRY_DROP,
    ENTRY_COMMAND,
    ENTRY_RUN,
    ENTRY_CALL_OFF,
    ENTRY_END_LINGERING,
    ENTRY_RELOAD,
    ENTRY_PLACE,
    ENTRY_VARIABLES,
    ENTRY_DEPART,
    ENTRY_TIDING,
    ENTRY_HASH,
    ENTRY_END,
    ENTRY_KIND_COUNT
};
extern const char *const entry_names[];

/* A zeroed one records nothing. */
struct journal {
    int64_t room;            /* bytes; 0 once it has ended */
    struct buffer unwritten; /* whole lines, for its owner to take */
    size_t entry_start;
    int64_t last_ms; /* of the last finished entry */
};

/* The open entry, for its own members; or NULL if nothing is being recorded. Begin it before the
 * world is given the input, and then finish it. */
struct buffer *journal_begin(struct journal *journal, const struct world *world,
                             enum entry_kind kind);
void journal_finish(struct journal *journal, const struct world *world);
/* Forgets the open entry. */
void journal_cancel(struct journal *journal);

/* An entry whose one member is `id`. */
void journal_note_id(struct journal *journal, const struct world *world, enum entry_kind kind,
                     uint64_t id);
/* One with an account's `id`, and those of the rows that the rules read. */
void journal_note_rows(struct journal *journal, const struct world *world, enum entry_kind kind,
                       uint64_t account, const struct records *rows);
/* The last entry. `why` is "stopped" or "full". */
void journal_end(struct journal *journal, const struct world *world, const char *why);

/* The rows of an entry that journal_note_rows made. False if they are malformed. */
bool journal_read_rows(const json_t *entry, struct records *rows);
