#include "game/events.h"

#include "game/world.h"

#define ACTOR_FIELD(text) \
    { NAMED("actor", event, target), FIELD_ID, (text), .required = true }
#define CAUSE_FIELDS \
    {AT(event, ability), FIELD_TEXT, "The ability that caused it."}, { \
        AT(event, effect), FIELD_TEXT, "The effect that caused it." \
    }

const struct event_spec event_specs[EVENT_KIND_COUNT] = {
    [EVENT_DAMAGE] =
        {"damage",
         "A hit landed. Unless its pool is public, only the owners of the source and the target "
         "are told.",
         FIELDS(
             {AT(event, source), FIELD_ID, "Who dealt it. It may have left the world."},
             {AT(event, target), FIELD_ID, "Who took it.", .required = true},
             {AT(event, amount), FIELD_NUMBER, "With any overkill, and without what was absorbed.",
              .required = true},
             {NAMED("type", event, name), FIELD_TEXT, "The damage type of its largest part.",
              .required = true},
             {AT(event, parts), FIELD_JSON, "The amount of each type, if there are several."},
             {AT(event, crit), FIELD_BOOL, "It was critical."},
             {AT(event, absorbed), FIELD_NUMBER, "What shields took."},
             {NAMED("overkill", event, excess), FIELD_NUMBER, "What was more than the target had."},
             CAUSE_FIELDS)},
    [EVENT_MISS] = {"miss", "A hit missed.",
                    FIELDS({AT(event, source), FIELD_ID, "Whose."},
                           {AT(event, target), FIELD_ID, "Whom it missed.", .required = true},
                           CAUSE_FIELDS)},
    [EVENT_DOWNED] = {"downed", "An actor went down, and dies unless it is revived.",
                      FIELDS(ACTOR_FIELD("Who."), {AT(event, source), FIELD_ID,
                                                   "Who dealt the last hit, if anyone did."})},
    [EVENT_INTERRUPTED] = {"interrupted", "A wind-up, a channel or waiting actions were cut short.",
                           FIELDS(ACTOR_FIELD("Who was casting."),
                                  {AT(event, ability), FIELD_TEXT, "What.", .required = true},
                                  {NAMED("by", event, name), FIELD_TEXT,
                                   "`move`, `damage`, `tag`, `action`, `stop` or `reload`.",
                                   .required = true})},
    [EVENT_HEAL] = {"heal",
                    "A pool was refilled. Unless the pool is public, only the owners of the source "
                    "and the target are told.",
                    FIELDS({AT(event, source), FIELD_ID, "Who healed."},
                           {AT(event, target), FIELD_ID, "Who was healed.", .required = true},
                           {AT(event, amount), FIELD_NUMBER,
                            "Without any overheal, so it may be 0.", .required = true},
                           {NAMED("pool", event, name), FIELD_TEXT, "The pool.", .required = true},
                           {NAMED("overheal", event, excess), FIELD_NUMBER,
                            "What there was no room for."},
                           CAUSE_FIELDS)},
    [EVENT_DEATH] = {"death", "An actor died.",
                     FIELDS(ACTOR_FIELD("Who died."),
                            {AT(event, source), FIELD_ID, "Who dealt the last hit, if anyone did."},
                            {AT(event, target), FIELD_ID,
                             "The same as `actor`, so that hits and deaths read alike.",
                             .required = true})},
    [EVENT_RESPAWN] = {"respawn", "A dead actor came back to life under the same id.",
                       FIELDS(ACTOR_FIELD("Who."))},
    [EVENT_CUE] =
        {"cue", "The game asks clients for a sound or a picture.",
         FIELDS(
             {AT(event, name), FIELD_TEXT, "As the action gave it.", .required = true},
             {AT(event, source), FIELD_ID, "Who caused it."},
             {AT(event, target), FIELD_ID, "Whom it landed on."},
             {AT(event, pos), FIELD_POINT,
              "The point at which the ability was aimed, or where a projectile or a volume was."},
             CAUSE_FIELDS)},
    [EVENT_LEVEL_UP] = {"level_up", "An actor gained a level. There is one for each level.",
                        FIELDS(ACTOR_FIELD("Who."), {NAMED("level", event, amount), FIELD_NUMBER,
                                                     "The level reached.", .required = true})},
    [EVENT_CAST_FAILED] =
        {"cast_failed",
         "To the owner: a queued cast could not start, a wind-up or a channel could not go on, or "
         "a script or a loop failed.",
         FIELDS(ACTOR_FIELD("Who was casting."),
                {AT(event, ability), FIELD_TEXT, "What.", .required = true},
                {NAMED("code", event, name), FIELD_TEXT, "An error code.", .required = true},
                {AT(event, message), FIELD_TEXT, "The cause.", .required = true})},
    [EVENT_QUEST_DONE] = {"quest_done", "To the owner: a quest was completed and rewarded.",
                          FIELDS(ACTOR_FIELD("Whose."), {NAMED("quest", event, name), FIELD_TEXT,
                                                         "Which.", .required = true})},
    [EVENT_TRADE_CLOSED] = {"trade_closed", "To both sides: a trade is over.",
                            FIELDS({AT(event, source), FIELD_ID, "The side that ended it.",
                                    .required = true},
                                   {AT(event, target), FIELD_ID, "The other.", .required = true},
                                   {NAMED("reason", event, name), FIELD_TEXT,
                                    "`done`; or, with nothing moved, `cancelled`, `left` (the zone "
                                    "or the world), `died` or `offer_gone`.",
                                    .required = true})},
    [EVENT_CHAT] = {"chat", "To each who hears it, the speaker too. Show it only as text.",
                    FIELDS({AT(event, channel), FIELD_TEXT, "`near`, `zone`, `party` or `whisper`.",
                            .required = true},
                           {AT(event, source), FIELD_ID,
                            "Who spoke; absent if it is hidden from this player."},
                           {AT(event, name), FIELD_TEXT, "Its name."},
                           {AT(event, target), FIELD_ID, "Whom a whisper is for."},
                           {NAMED("text", event, message), FIELD_TEXT, "What it said.",
                            .required = true})},
    [EVENT_PORTAL_REFUSED] =
        {"portal_refused", "To the owner: it walked into a portal that did not take it.",
         FIELDS(ACTOR_FIELD("Who."),
                {NAMED("region", event, name), FIELD_TEXT, "The portal.", .required = true},
                {AT(event, message), FIELD_TEXT, "The cause.", .required = true})},
    [EVENT_DUPLICATE] =
        {"duplicate", "To the owner: an aspect that it already had became experience or currency.",
         FIELDS(ACTOR_FIELD("Whose."),
                {NAMED("def", event, name), FIELD_TEXT, "The aspect.", .required = true},
                {AT(event, amount), FIELD_NUMBER, "How much.", .required = true})},
    [EVENT_UNLOCKED] = {"unlocked", "To the owner: its account earned an unlock.",
                        FIELDS(ACTOR_FIELD("With whom."), {NAMED("unlock", event, name), FIELD_TEXT,
                                                           "Which.", .required = true})},
    [EVENT_ACHIEVED] = {"achieved", "To the owner: its account earned an achievement.",
                        FIELDS(ACTOR_FIELD("With whom."),
                               {NAMED("achievement", event, name), FIELD_TEXT, "Which.",
                                .required = true})},
    [EVENT_RUN_ENDED] = {"run_ended", "To the owner: its run is over.",
                         FIELDS(ACTOR_FIELD("Whose."),
                                {NAMED("run", event, name), FIELD_TEXT, "Which.", .required = true},
                                {NAMED("outcome", event, message), FIELD_TEXT, "`won` or `lost`.",
                                 .required = true},
                                {NAMED("cleared", event, amount), FIELD_NUMBER, "How many stages.",
                                 .required = true})},
    [EVENT_TURN] = {"turn", "A fighter's turn began.",
                    FIELDS(ACTOR_FIELD("Whose."),
                           {NAMED("turn", event, amount), FIELD_NUMBER,
                            "Its number in the battle, from 1.", .required = true})},
    [EVENT_WALKED] = {"walked",
                      "A fighter moved on a battle's grid. Its `pos` is already at the end.",
                      FIELDS(ACTOR_FIELD("Who."),
                             {NAMED("path", event, parts), FIELD_JSON,
                              "A list of the middle of each cell, from where it stood.",
                              .required = true})},
    [EVENT_COUNTERED] = {"countered", "A cast was removed from a battle's stack.",
                         FIELDS({AT(event, source), FIELD_ID, "Who removed it."},
                                {AT(event, target), FIELD_ID, "Whose it was.", .required = true},
                                {AT(event, ability), FIELD_TEXT, "What.", .required = true})},
    [EVENT_TIMED_OUT] = {"timed_out", "A player let a battle's time limit run out.",
                         FIELDS(ACTOR_FIELD("Its character."))},
    [EVENT_BATTLE_ENDED] =
        {"battle_ended", "To each player: its battle is over, and it is back where it was.",
         FIELDS(ACTOR_FIELD("Its character."),
                {NAMED("battle", event, name), FIELD_TEXT, "Which.", .required = true},
                {NAMED("outcome", event, message), FIELD_TEXT,
                 "`won`, `lost`, `draw`, `fled`, or `void` if it is as if it had not begun.",
                 .required = true})},
    [EVENT_RELOADED] = {"reloaded",
                        "To every player: the game's content has changed. The same frame has what "
                        "that did to the state.",
                        FIELDS({NAMED("catalog", event, name), FIELD_TEXT,
                                "The hash of the catalogue now.", .required = true})},
    [EVENT_NOTICE] =
        {"notice", "From the operator, to a client that has logged in. Show it only as text.",
         FIELDS({NAMED("kind", event, name), FIELD_TEXT,
                 "`broadcast`, `message` (to this player alone), `gift`, `muted`, `drain` or "
                 "`drain_cancelled`; or, just before the close, `kicked`, `banned` or `revoked`.",
                 .required = true},
                {NAMED("text", event, message), FIELD_TEXT, "The operator's words, if any."},
                {NAMED("left", event, amount), FIELD_NUMBER,
                 "Milliseconds until a drain sends everyone away, or a mute or a ban ends."})},
    [EVENT_REDIRECT] = {"redirect",
                        "The character has been saved, and goes on at another node. The close code "
                        "4004 follows: connect there, log in and enter again.",
                        FIELDS({NAMED("url", event, name), FIELD_TEXT, "That node's.",
                                .required = true})},
    [EVENT_OVERFLOW] =
        {"overflow", "To the owner: items did not fit in the bag, and wait for `item.claim`.",
         FIELDS(ACTOR_FIELD("Whose."),
                {NAMED("def", event, name), FIELD_TEXT, "The item's definition.", .required = true},
                {NAMED("count", event, amount), FIELD_NUMBER, "How many.", .required = true})},
};

void report_event(struct world *world, struct event event) {
    if (event.visible == VISIBLE_SERVER) return;
    if (event.message) event.message = arena_copy_text(&world->event_texts, event.message);
    array_push(&world->events, event);
}
