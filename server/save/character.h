/* A character as saved records. Whatever a save holds of content that has been removed lies
 * dormant: rows are left as they are, and parts of rows are carried along, until the content
 * returns. */
#pragma once

#include "base/json_reader.h"
#include "db/records.h"
#include "game/world.h"

/* Of a character's row and its `state`. */
enum { SAVE_FORMAT = 3 };

struct character {
    struct actor *actor;
    struct account *account;
    char *folded_name;
    /* An account's characters are oldest first by this, and then by id. Ids alone would not do,
     * since each node draws on a block of its own. */
    int64_t seniority;
    json_t
        *dormant; /* shaped like `state`, with `class` and `progress.QUEST` besides; may be NULL */

    struct changes unsaved; /* its items, currencies and quests that were touched */
    bool lingers;           /* it has no connection, and a hold on its account until it leaves */
    bool is_due;            /* it goes into the next commit */
    bool has_drifted;       /* something that can wait a few seconds has changed */
    /* Its own row was written at rest, and only its holdings and stats were touched since. */
    bool is_row_current;
    int64_t saved_ms; /* when that was, in game time */
};

/* Call it for every character of a commit before any is written, since an item may have gone from
 * one to another. */
void character_erase_lost_items(struct records *out, const struct character *character);
/* Something that its `state` holds changes with time alone. */
bool character_has_running_clocks(const struct character *character);
/* Its own row is recent, and would differ only in its time played, the time of saving, its
 * allowance of chat, and a serial that reading can make up for. */
bool character_row_can_wait(const struct world *world, const struct character *character);
/* Puts a row for each of `unsaved`, which it empties, and its own row. If that can wait, it has
 * drifted instead. */
void character_write(struct records *out, const struct world *world, struct character *character,
                     struct buffer *scratch);

/* Puts every row that it has in memory, and leaves `unsaved` alone. */
void character_write_whole(struct records *out, const struct world *world,
                           struct character *character, struct buffer *scratch);
/* Makes the character from its row and from its account's other rows. What had to change to fit
 * today's content is reported by the world, or put in `corrections`. NULL if the row cannot be
 * understood. */
struct character *character_read(struct world *world, const struct character_record *record,
                                 const struct records *rows, struct records *corrections,
                                 struct error *error);
/* Whether character_read would make it. */
bool character_check_readable(const struct content *content, const struct character_record *record,
                              struct error *error);
void character_free(struct character *character);

/* The `state` column: all that has no row of its own. Times in it count from the moment of saving.
 */
void state_write(struct buffer *out, const struct world *world, const struct character *character);
/* The part that a unit has too. In a battle, it is written as it was before that. */
void state_write_members(struct buffer *out, const struct world *world,
                         const struct character *character);
int64_t state_read_seniority(const json_t *state);
void state_read(struct world *world, struct character *character, const json_t *state);
/* An effect's members, and the effect that they make, which is to be released. */
void state_write_effect(struct buffer *out, const struct content *content,
                        const struct effect *effect, int64_t now_ms);
struct effect state_read_effect(const struct content *content, const struct effect_def *def,
                                const json_t *saved, int64_t now_ms);
/* As the member `seat`, unless it is none. */
void state_write_seat(struct buffer *out, struct seat seat);
struct seat state_read_seat(const json_t *object);
/* Makes it if need be. With no `section`, the whole. */
json_t *character_dormant_section(struct character *character, const char *section);

/* Logs it, and keeps a copy of `value`, if there is one, at dormant.SECTION.ID. */
void character_keep_dormant(struct character *character, const char *section, const char *id,
                            const json_t *value);
/* Writes the members of dormant.SECTION into the open object. */
void write_dormant_members(struct buffer *out, const json_t *section);
