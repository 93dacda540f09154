#include "tests/fuzz/playing.h"

#include "base/text.h"
#include "game/logic/game_ops.h"
#include "protocol/queries.h"
#include "tests/unit/support/links.h"
#include "tests/unit/support/soundness.h"

#define START_WALL_MS INT64_C(1893456000000)

enum { WAIT_SLICES_MAX = 2 };

const struct content *rich_game(void) {
    static struct content *content;
    struct problems problems = {0};
    if (!content) content = content_load(RICH_GAME_DIR, &game_vocabulary, &problems);
    insist(content, "%s does not load", RICH_GAME_DIR);
    problems_free(&problems);
    return content;
}

static bool commit_nothing(struct store *store, struct commit commit, struct error *error) {
    (void)store, (void)commit, (void)error;
    return true;
}

static bool claim_anything(struct store *store, uint64_t account, struct error *error) {
    (void)store, (void)account, (void)error;
    return true;
}

static void release_nothing(struct store *store, uint64_t account) {
    (void)store, (void)account;
}

static bool load_nothing(struct store *store, uint64_t account, struct records *rows,
                         struct error *error) {
    (void)store, (void)account, (void)rows, (void)error;
    return true;
}

static void close_store(struct store *store) {
    free(store);
}

struct store *open_forgetful_store(void) {
    static const struct store_ops ops = {.commit = commit_nothing,
                                         .claim = claim_anything,
                                         .release = release_nothing,
                                         .load = load_nothing,
                                         .close = close_store};
    return memory_copy(&(struct store){&ops}, sizeof(struct store));
}

static void receive(struct outlet *outlet, struct span text, bool is_first_part) {
    (void)outlet, (void)is_first_part;
    insist_on_json(text);
}

struct player *playing_enter(struct stage *stage, struct character *character) {
    struct player *player = arena_new(&stage->arena, 1, sizeof *player);
    struct error error;
    *player = (struct player){.outlet.send = receive,
                              .name = character->actor->name,
                              .id = character->actor->id,
                              .account = character->account,
                              .character = character};
    array_push(&stage->players, player);
    realm_settle(&stage->realm);
    insist(stage_enter(stage, player, &error), "%s", error.message);
    return player;
}

void playing_open(struct stage *stage, struct setting setting) {
    static const char *const names[] = {"ash", "birch", "cedar"};
    const struct content *content = setting.content;
    const struct realm_origin origin = {1, setting.ids_used + 1, START_WALL_MS};
    struct error error;
    *stage = (struct stage){.content = content, .store = open_forgetful_store()};
    insist(realm_open(&stage->realm,
                      &(struct realm_options){.content = content,
                                              .store = stage->store,
                                              .journal_bytes = setting.journal_bytes,
                                              .origin = &origin},
                      &error),
           "%s", error.message);
    struct vault *vault = stage->realm.vault;
    for (uint32_t cursor = 0; stage->players.count < setting.players; cursor++) {
        const struct actor_def *class = content->actors.at[cursor % content->actors.count];
        const char *name = names[stage->players.count];
        if (class->playable)
            playing_enter(stage, account_create_character(vault, vault_create_account(vault, NULL),
                                                          name, name, class));
    }
}

static const struct command_spec *find_command(const char *name) {
    uint32_t cursor = 0;
    const struct command_spec *spec = commands_next(&cursor);
    while (spec && !text_equal(spec->op.name, name)) spec = commands_next(&cursor);
    return spec;
}

static bool run_request(struct stage *stage, struct player *player, struct request *request,
                        struct work *work) {
    const struct command_spec *spec = find_command(request->op);
    work->op = spec ? &spec->op : request_choose_game_op(request, stage->content, request->op);
    if (!work->op) return refuse(work->error, ERROR_UNKNOWN_OP, "unknown op");
    return request_read_arguments(request, work->op, stage->content, work->error) &&
           realm_command(&stage->realm, player->character, spec ? spec : &game_op_command, work);
}

bool playing_request(struct stage *stage, struct player *player, struct span text) {
    struct arena arena = {0};
    struct buffer result = {0};
    struct buffer reply = {0};
    struct request request;
    struct error error = {0};
    struct work work = {.request = &request, .result = &result, .error = &error};
    const bool done = request_parse(&request, &arena, text, &error) &&
                      request_read_envelope(&request, &error) &&
                      run_request(stage, player, &request, &work);
    insist(done || *error.message, "a refusal gave no cause");
    write_object(&reply, NULL);
    if (done) reply_write_result(&reply, request.id, buffer_span(&result));
    else reply_write_error(&reply, request.id, &error);
    write_object_end(&reply);
    insist_on_json(buffer_span(&reply));
    buffer_free(&reply);
    buffer_free(&result);
    arena_free(&arena);
    return done;
}

bool playing_actions(struct stage *stage, struct player *player, struct span text) {
    struct arena arena = {0};
    struct error error = {0};
    const json_t *actions = read_json(&arena, text, NULL);
    const bool done = actions && realm_run(&stage->realm, player->character->actor,
                                           player->character, actions, &error);
    if (actions && !done) insist_on_sound_error(&error);
    arena_free(&arena);
    return done;
}

void playing_wait(struct stage *stage, int64_t duration_ms) {
    const int64_t to_ms = stage->realm.world->now_ms + duration_ms;
    for (int slice = 0; slice < WAIT_SLICES_MAX && !realm_advance(&stage->realm, to_ms); slice++)
        continue;
    stage_flush(stage);
}

/* The random player writes ' for ", and ` for ', and gives a request no id. */
static void spell_out(struct move *move) {
    const struct move written = *move;
    if (move->kind == MOVE_REQUEST)
        snprintf(move->text, sizeof move->text, "{'id':1,%.500s", written.text + 1);
    for (char *at = move->text; *at; at++) {
        if (*at == '\'') *at = '"';
        else if (*at == '`') *at = '\'';
    }
}

bool playing_at_random(struct stage *stage, struct random *random, struct move *move) {
    do *move = move_choose(stage, random);
    while (move->kind != MOVE_REQUEST && move->kind != MOVE_ACTIONS && move->kind != MOVE_WAIT);
    spell_out(move);
    struct player *player = stage->players.at[move->player];
    if (move->kind == MOVE_REQUEST) return playing_request(stage, player, text_span(move->text));
    if (move->kind == MOVE_ACTIONS) return playing_actions(stage, player, text_span(move->text));
    playing_wait(stage, move->wait_ms);
    return true;
}

void play_abort(const struct play *play, const char *message) {
    (void)play;
    target_abort("%s", message);
}

void insist_on_sound_world(struct stage *stage) {
    const struct play play = {.stage = stage};
    play_require_soundness(&play);
    play_require_sound_links(&play);
}
