#include "tests/unit/support/play.h"

#include "base/text.h"
#include "game/battle/battle.h"
#include "game/world/doors.h"
#include "protocol/queries.h"

enum { COMMIT_WAIT_MS = 120000 };

static const char *const move_names[] = {
    [MOVE_REQUEST] = "request", [MOVE_ACTIONS] = "actions",   [MOVE_WAIT] = "wait",
    [MOVE_TICK] = "tick",       [MOVE_REPLY] = "reply",       [MOVE_COMMIT] = "commit",
    [MOVE_FOLLOW] = "follow",   [MOVE_UNFOLLOW] = "unfollow", [MOVE_LEAVE] = "leave",
    [MOVE_ENTER] = "enter",     [MOVE_RESTART] = "restart",   [MOVE_DISCONNECT] = "disconnect",
};

static const char *const situations[] = {"an instance",
                                         "a way round a wall",
                                         "a held direction",
                                         "stealth",
                                         "a hunt",
                                         "a stashed item",
                                         "an open door",
                                         "a duel",
                                         "a party in battle",
                                         "a unit in battle",
                                         "a battle of a run"};

void play_abort(const struct play *play, const char *message) {
    ck_abort_msg("seed %" PRIu64 ", move %u (player %u, %s %s): %s", play->seed, play->moves,
                 play->last.player, move_names[play->last.kind], play->last.text, message);
    abort();
}

/* Each playable class in turn. */
static const struct actor_def *next_class(const struct content *content, uint32_t *cursor) {
    const struct actor_def *class = NULL;
    do class = content->actors.at[(*cursor)++ % content->actors.count];
    while (!class->playable);
    return class;
}

struct play play_start_on(struct content *content, uint64_t seed) {
    static const char *const names[PLAY_PLAYERS] = {"ash", "birch", "cedar", "elm", "fir"};
    struct play play = {.stage = memory_new(1, sizeof *play.stage),
                        .seed = seed,
                        .choices = {hash_scramble(seed)},
                        .tally = json_object()};
    struct error error;
    play_require(&play, stage_open(play.stage, content, seed, &error), "%s", error.message);
    uint32_t cursor = 0;
    for (size_t i = 0; i < PLAY_PLAYERS; i++)
        play_require(&play,
                     stage_add_player(play.stage, names[i], next_class(content, &cursor), &error),
                     "%s", error.message);
    return play;
}

struct play play_start_in(const char *folder, uint64_t seed) {
    struct problems problems = {0};
    struct content *content = content_load(folder, &game_vocabulary, &problems);
    if (problems.list.count) problems_print(&problems, stderr);
    require(content && !problems.list.count, "%s does not load cleanly", folder);
    problems_free(&problems);
    return play_start_on(content, seed);
}

struct play play_start(uint64_t seed) {
    return play_start_in(RICH_GAME_DIR, seed);
}

void play_free(struct play *play) {
    stage_destroy(play->stage);
    json_decref(play->tally);
}

struct move play_choose(struct play *play) {
    return move_choose(play->stage, &play->choices);
}

static json_int_t times(const struct play *play, const char *what, const char *how) {
    return json_integer_value(json_object_get(json_object_get(play->tally, what), how));
}

static void count(struct play *play, const char *what, const char *how) {
    if (!json_object_get(play->tally, what)) json_object_set_new(play->tally, what, json_object());
    json_object_set_new(json_object_get(play->tally, what), how,
                        json_integer(times(play, what, how) + 1));
}

static void count_events(struct play *play) {
    EACH_POINTER (player, &play->stage->players) {
        for (size_t i = 0; i < json_array_size(player->events); i++)
            count(play, json_string_value(json_object_get(json_array_get(player->events, i), "ev")),
                  "seen");
    }
    stage_forget_events(play->stage);
}

/* What no op or event shows to have happened. */
static void count_situations(struct play *play) {
    EACH_POINTER (player, &play->stage->players) {
        const struct actor *actor = player->character->actor;
        const struct battle *battle = actor->battle;
        const bool holds[COUNT_OF(situations)] = {
            actor->zone->is_instance,
            actor->route.count > 0,
            actor->push.given,
            actor->is_hidden,
            actor->hunters.count > 0,
            actor->estate->stash.count > 0,
            actor->zone->def->doors.count &&
                door_is_open(actor->zone, actor->zone->def->doors.at[0].word),
            battle && battle->def->duel,
            battle && !battle->def->duel && battle->players.count > 1,
            battle && actor->units.count && actor->units.at[0]->battle,
            battle && battle->players.at[0].is_for_run};
        for (size_t i = 0; i < COUNT_OF(situations); i++) {
            if (holds[i]) count(play, situations[i], "seen");
        }
    }
}

static bool attempt(struct play *play, const struct move *move, struct error *error) {
    struct stage *stage = play->stage;
    struct player *player = play_player(play, move);
    struct views *views = &stage->realm.views;
    switch (move->kind) {
    case MOVE_REQUEST: return try_request(stage, player, move->text, error);
    case MOVE_ACTIONS: return try_actions(stage, player, move->text, error);
    case MOVE_WAIT: return stage_wait(stage, move->wait_ms, error);
    case MOVE_TICK: stage_flush(stage); return true;
    case MOVE_REPLY: viewer_flush(views, player->viewer, (struct span){0}); return true;
    case MOVE_COMMIT:
        return vault_drain(stage->realm.vault, COMMIT_WAIT_MS) ||
               refuse(error, ERROR_STORAGE_UNAVAILABLE, "saving failed");
    case MOVE_FOLLOW: return viewer_follow(views, player->viewer, move->followed, error);
    case MOVE_UNFOLLOW: viewer_unfollow(player->viewer, move->followed); return true;
    case MOVE_LEAVE: return stage_leave(stage, player, error);
    case MOVE_DISCONNECT: return stage_disconnect(stage, player, error);
    case MOVE_RESTART: return stage_restart(stage, error);
    default: return stage_enter(stage, player, error);
    }
}

bool play_make(struct play *play, const struct move *move) {
    play->moves++;
    play->last = *move;
    if (move->kind == MOVE_RESTART ? play_world(play)->battles > 0
                                   : play_player(play, move)->character->actor->battle != NULL)
        count(play, move_names[move->kind], "made in a battle");
    struct error error = {0};
    const bool done = attempt(play, move, &error);
    const bool may_be_refused =
        move->kind == MOVE_REQUEST || move->kind == MOVE_ACTIONS || move->kind == MOVE_FOLLOW;
    play_require(play, done || may_be_refused, "%s", error.message);
    play_require(play, done || *error.message, "a refusal gave no cause");
    realm_settle(&play->stage->realm);
    if (move->kind == MOVE_FOLLOW || move->kind == MOVE_UNFOLLOW) /* these are requests too */
        viewer_flush(&play->stage->realm.views, play_player(play, move)->viewer, (struct span){0});
    count(play, move->op ? move->op : move_names[move->kind], done ? "done" : "refused");
    count_events(play);
    count_situations(play);
    return done;
}

/* Something that has yet to happen. */
struct gap {
    const char *what, *how;
};

static void look_for(struct gap *gap, const struct play *play, const char *what, const char *how) {
    if (!times(play, what, how)) *gap = (struct gap){what, how};
}

static bool can_be_refused(const struct command_spec *spec) {
    static const char *const always_done[] = {"cast.stop", "trade.cancel", "dialogue.leave",
                                              "chat.unblock"};
    for (size_t i = 0; i < COUNT_OF(always_done); i++) {
        if (text_equal(spec->op.name, always_done[i])) return false;
    }
    return !spec->is_query;
}

static struct gap find_gap(const struct play *play) {
    struct gap gap = {0};
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));) {
        look_for(&gap, play, spec->op.name, "done");
        if (can_be_refused(spec)) look_for(&gap, play, spec->op.name, "refused");
    }
    EACH_POINTER (op, &play->stage->content->ops) {
        look_for(&gap, play, op->op.name, "done");
        look_for(&gap, play, op->op.name, "refused");
    }
    for (size_t kind = MOVE_ACTIONS; kind < COUNT_OF(move_names); kind++)
        look_for(&gap, play, move_names[kind], "done");
    look_for(&gap, play, move_names[MOVE_ACTIONS], "refused");
    for (size_t kind = MOVE_LEAVE; kind <= MOVE_RESTART; kind++)
        look_for(&gap, play, move_names[kind], "made in a battle");
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        /* A play keeps one game, on one node. tests/e2e/random_reloads.test.js changes the game. */
        if (kind != EVENT_RELOADED && kind != EVENT_NOTICE && kind != EVENT_REDIRECT)
            look_for(&gap, play, event_specs[kind].name, "seen");
    }
    for (size_t i = 0; i < COUNT_OF(situations); i++) look_for(&gap, play, situations[i], "seen");
    return gap;
}

bool play_goes_on(const struct play *play) {
    enum { MOVES_BETWEEN_LOOKS = 250 };
    if (play->moves < PLAY_MOVES || play->moves % MOVES_BETWEEN_LOOKS) return true;
    const struct gap gap = find_gap(play);
    play_require(play, !gap.what || play->moves < PLAY_MOVES_MAX,
                 "the play was too dull: %s was never %s in %s", gap.what, gap.how,
                 json_as_text(play->tally));
    return gap.what != NULL;
}
