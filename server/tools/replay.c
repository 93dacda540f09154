/* questd replay */
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "protocol/patch.h"
#include "tools/balance/progress.h"
#include "tools/cli.h"
#include "tools/replay/comparing.h"

enum { GAMES_MAX = 32, LINE_BYTES_MAX = JOURNAL_UNWRITTEN_BYTES_MAX };
enum { OWN_UNTIL, OWN_SHOW, OWN_EVENTS, OWN_AGAINST };

struct replay {
    const struct invocation *invocation;
    struct content *games[GAMES_MAX + 1]; /* after the recorded ones, the one to compare with */
    struct playback sides[2];
    uint32_t side_count;
    struct comparison comparison;
    uint64_t until_ms, shown;
    struct buffer state; /* of the actor to show, as it last was in memory */

    FILE *file;
    struct buffer text; /* of the line in hand */
    uint64_t line, hashes;
    const char *ending; /* why it stopped */
    bool has_diverged;  /* from a recorded hash */
    struct buffer events;
};

/* False at the end, or at a line that has no end. */
static bool read_line(struct replay *replay) {
    replay->text.length = 0;
    int byte = 0;
    while ((byte = getc_unlocked(replay->file)) != EOF && byte != '\n' &&
           replay->text.length < LINE_BYTES_MAX)
        buffer_add_char(&replay->text, (char)byte);
    replay->line += byte == '\n';
    return byte == '\n';
}

static void take_notes(struct replay *replay) {
    struct buffer *happened = &replay->sides[0].happened;
    if (replay->side_count == 2)
        comparison_update(&replay->comparison, replay->sides, replay->line);
    for (const char *line = buffer_text(happened); replay->invocation->own[OWN_EVENTS] && *line;
         line += strcspn(line, "\n") + 1) {
        const struct span text = {line, strcspn(line, "\n")};
        if (replay->invocation->options[OPTION_JSON]) write_raw(&replay->events, NULL, text);
        else printf("%.*s\n", (int)text.length, text.bytes);
        /* A long list goes out as it is made. Its last byte stays, for the next comma. */
        if (replay->events.length > 1)
            fwrite(replay->events.bytes, 1, replay->events.length - 1, stdout);
        if (replay->events.length > 1)
            buffer_drop_front(&replay->events, replay->events.length - 1);
    }
    for (uint32_t i = 0; i < replay->side_count; i++)
        replay->sides[i].happened.length = replay->sides[i].touched.count = 0;
}

/* A millisecond at a time, so that both sides are compared at the same moment. */
static bool advance(struct replay *replay, int64_t to_ms, const json_t *entry,
                    struct error *error) {
    for (int64_t next_ms = -1; next_ms < to_ms && !replay->comparison.course.is_found;) {
        next_ms = to_ms;
        for (uint32_t i = 0; i < replay->side_count; i++)
            next_ms = whole_min(next_ms, playback_next_ms(&replay->sides[i], entry));
        for (uint32_t i = 0; i < replay->side_count; i++) {
            if (!playback_advance(&replay->sides[i], next_ms, entry, error)) return false;
        }
        take_notes(replay);
    }
    return true;
}

static void note_shown(struct replay *replay) {
    const struct world *world = replay->sides[0].realm.world;
    const struct actor *actor = actor_find_loaded(world, replay->shown);
    if (!actor) return;
    replay->state.length = 0;
    write_object(&replay->state, NULL);
    patch_write_all_of(&replay->state, world, actor);
    write_object_end(&replay->state);
}

static bool follow(struct replay *replay, const json_t *entry, struct error *error) {
    const int64_t time_ms = entry_time_ms(entry);
    const enum entry_kind kind = entry_kind_of(entry);
    if (!json_is_integer(json_object_get(entry, "t")) ||
        time_ms < replay->sides[0].realm.world->now_ms || time_ms > WHOLE_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it is no entry of a journal, or is out of order");
    const int64_t gap_ms = time_ms - replay->sides[0].realm.world->now_ms;
    if (gap_ms > JOURNAL_GAP_MS && gap_ms != json_integer_value(json_object_get(entry, "gap")))
        return refuse(error, ERROR_BAD_REQUEST, "its time is damaged, or lines are missing");
    if ((uint64_t)time_ms > replay->until_ms) {
        replay->ending = "until";
        return advance(replay, (int64_t)replay->until_ms, NULL, error);
    }
    const char *why = text_at(entry, "why");
    if (kind == ENTRY_END) replay->ending = why && text_equal(why, "full") ? "full" : "stopped";
    if (!advance(replay, time_ms, entry, error)) return false;
    if (kind == ENTRY_UNLOAD || kind == ENTRY_DELETE) note_shown(replay);
    for (uint32_t i = 0; i < replay->side_count && !replay->comparison.course.is_found; i++) {
        if (!playback_apply(&replay->sides[i], entry, error)) return false;
    }
    take_notes(replay);
    if (replay->comparison.course.is_found) replay->ending = "difference";
    if (kind != ENTRY_HASH || replay->ending) return true;
    replay->has_diverged = world_hash(replay->sides[0].realm.world) != entry_id(entry, "id");
    replay->hashes += !replay->has_diverged;
    if (replay->has_diverged) replay->ending = "diverged";
    return true;
}

static bool start(struct replay *replay, const json_t *entry, struct error *error) {
    if (!playback_start(&replay->sides[0], entry, error)) return false;
    if (entry_id(entry, "content") != replay->games[0]->hash)
        return refuse(error, ERROR_BAD_REQUEST,
                      "it was recorded under another version of the game than %s; name that one, "
                      "and give a changed one as --against",
                      replay->invocation->operands.at[1]);
    if (replay->side_count == 2 && !playback_start(&replay->sides[1], entry, error)) return false;
    for (uint32_t i = 0; i < replay->side_count; i++) comparison_touch_all(&replay->sides[i]);
    return true;
}

static bool play(struct replay *replay, struct error *error) {
    struct stat status = {0};
    fstat(fileno(replay->file), &status);
    struct progress progress = progress_begin("replaying", (uint64_t)status.st_size);
    bool ok = true;
    while (ok && !replay->ending && read_line(replay)) {
        struct arena arena = {0};
        json_error_t problem;
        const json_t *entry = read_json(&arena, buffer_span(&replay->text), &problem);
        ok = replay->line == 1 ? start(replay, entry, error) : follow(replay, entry, error);
        arena_free(&arena);
        progress_show(&progress, (uint64_t)whole_max(0, ftell(replay->file)));
    }
    progress_end(&progress);
    if (ok && !replay->sides[0].realm.world)
        ok = refuse(error, ERROR_BAD_REQUEST, "it is not a journal");
    if (!replay->ending) replay->ending = "cut_off";
    if (!ok)
        error_set(error, error->code, NULL, "%s:%" PRIu64 ": %s",
                  replay->invocation->operands.at[0], whole_max(1, (int64_t)replay->line),
                  error->message);
    return ok;
}

static void write_divergence(struct buffer *out, const char *key,
                             const struct divergence *divergence) {
    if (!divergence->is_found) return;
    write_object(out, key);
    write_integer(out, "t", divergence->time_ms);
    write_integer(out, "line", (int64_t)divergence->line);
    write_raw(out, "was", buffer_span(&divergence->was));
    write_raw(out, "now", buffer_span(&divergence->now));
    write_object_end(out);
}

static void write_report(struct buffer *out, const struct replay *replay,
                         const struct buffer *state) {
    const struct world *world = replay->sides[0].realm.world;
    write_bool(out, "ok", !replay->has_diverged);
    write_text(out, "ending", replay->ending);
    write_integer(out, "t", world->now_ms);
    write_integer(out, "lines", (int64_t)replay->line);
    write_integer(out, "hashes_matched", (int64_t)replay->hashes);
    write_id(out, "hash", world_hash(world));
    if (state->length) write_raw(out, "state", buffer_span(state));
    write_divergence(out, "first_state_difference", &replay->comparison.state);
    write_divergence(out, "first_event_difference", &replay->comparison.course);
    write_object_end(out);
}

static void describe_divergence(struct buffer *out, const char *what,
                                struct divergence *divergence) {
    if (!divergence->is_found) buffer_format(out, "\nNo %s differs.", what);
    else
        buffer_format(out,
                      "\nThe first %s that differs, at t=%" PRId64 " (line %" PRIu64
                      "):\n  was: %s\n  now: %s",
                      what, divergence->time_ms, divergence->line, buffer_text(&divergence->was),
                      buffer_text(&divergence->now));
}

static void describe_report(struct buffer *out, struct replay *replay, struct buffer *state) {
    static const char *const endings[][2] = {
        {"stopped", "to where the server stopped"},
        {"full", "to where the journal was full"},
        {"until", "as far as was asked"},
        {"cut_off", "to where the journal is cut off"},
        {"difference", "to the first difference"},
        {"diverged",
         "and the state is NOT what was recorded there; was it another build of questd?"}};
    const struct world *world = replay->sides[0].realm.world;
    size_t ending = 0;
    while (!text_equal(endings[ending][0], replay->ending)) ending++;
    if (state->length) buffer_format(out, "%s\n", buffer_text(state));
    buffer_format(
        out,
        "Replayed %" PRIu64 " lines, up to t=%" PRId64 ", %s.\nThe state's hash is %" PRIu64
        ". Recorded hashes that matched: %" PRIu64 ".",
        replay->line, world->now_ms, endings[ending][1], world_hash(world), replay->hashes);
    if (replay->side_count < 2) return;
    describe_divergence(out, "state", &replay->comparison.state);
    describe_divergence(out, "event or reply", &replay->comparison.course);
}

static int report(struct replay *replay) {
    const bool as_json = replay->invocation->options[OPTION_JSON];
    const bool lists_events = as_json && replay->invocation->own[OWN_EVENTS];
    struct buffer *out = &replay->events;

    struct error error;
    if (lists_events) buffer_add_text(out, "{\"events\":[");
    bool ok = play(replay, &error);
    if (ok) note_shown(replay);
    if (ok && replay->shown && !replay->state.length)
        ok = refuse(&error, ERROR_NOT_FOUND, "there is no actor %" PRIu64 " at t=%" PRId64,
                    replay->shown, replay->sides[0].realm.world->now_ms);
    if (!ok && !lists_events) return cli_fail(replay->invocation, &error);

    if (as_json) buffer_add_char(out, lists_events ? ']' : '{');
    if (!ok) {
        buffer_add_text(out, ",\"ok\":false,\"error\":{");
        error_write_members(out, &error);
        buffer_add_text(out, "}}");
    } else if (as_json) {
        write_report(out, replay, &replay->state);
    } else {
        describe_report(out, replay, &replay->state);
    }
    cli_print(out);

    return ok && !replay->has_diverged ? EXIT_DONE : EXIT_AT_FAULT;
}

static bool load_games(struct replay *replay) {
    const struct invocation *invocation = replay->invocation;
    const uint32_t recorded = invocation->operands.count - 1;
    replay->side_count = invocation->own[OWN_AGAINST] ? 2 : 1;
    for (uint32_t i = 0; i < recorded + replay->side_count - 1; i++) {
        struct invocation one = *invocation;
        const char *folder =
            i < recorded ? invocation->operands.at[i + 1] : invocation->own[OWN_AGAINST];
        one.operands.at = &folder;
        replay->games[i] = cli_load_game(&one);
        if (!replay->games[i]) return false;
    }
    const struct content *const *games = (const struct content *const *)replay->games;
    replay->sides[0] = (struct playback){games, recorded, .is_faithful = true};
    replay->sides[1] = (struct playback){games + recorded, 1};
    return true;
}

static int run_replay(const struct invocation *invocation) {
    struct replay replay = {.invocation = invocation, .until_ms = (uint64_t)WHOLE_MAX};
    if (!cli_own_whole_option(invocation, OWN_UNTIL, 0, (uint64_t)WHOLE_MAX, &replay.until_ms) ||
        !cli_own_whole_option(invocation, OWN_SHOW, 1, (uint64_t)WHOLE_MAX, &replay.shown))
        return EXIT_WRONG_CALL;
    struct error error;
    replay.file = fopen(invocation->operands.at[0], "rb");
    if (!replay.file) {
        error_set(&error, ERROR_NOT_FOUND, NULL, "cannot read %s: %s", invocation->operands.at[0],
                  strerror(errno));
        return cli_fail(invocation, &error);
    }
    const int status = load_games(&replay) ? report(&replay) : EXIT_AT_FAULT;
    fclose(replay.file);
    playback_close(&replay.sides[0]);
    playback_close(&replay.sides[1]);
    comparison_free(&replay.comparison);
    for (size_t i = 0; i < COUNT_OF(replay.games); i++) content_free(replay.games[i]);
    buffer_free(&replay.text);
    buffer_free(&replay.state);
    buffer_free(&replay.events);
    return status;
}

const struct subcommand replay_subcommand = {
    .name = "replay",
    .operands = "JOURNAL GAME [GAME...]",
    .summary = "play a recorded journal again",
    .details =
        "Plays what a server recorded in journal.path through the same rules, and checks the "
        "state\nagainst each hash that was recorded. GAME is the game as it was when that server "
        "started;\nname others for each version that it reloaded. It exits 1 if a hash differs.",
    .fewest = 2,
    .most = 1 + GAMES_MAX,
    .options = 1U << OPTION_JSON,
    .own_options =
        (const struct option_spec[]){
            [OWN_UNTIL] = {"--until", "MS", "stop at this game time, which is a frame's `t`"},
            [OWN_SHOW] = {"--show", "ACTOR", "print all that actor's state, where it stops"},
            [OWN_EVENTS] = {"--events", NULL, "print each event and each reply"},
            [OWN_AGAINST] = {"--against", "GAME",
                             "also play it under this changed game, and show the first difference"},
            {0}},
    .run = run_replay,
};
