#include "game/party/chat.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "game/abroad/directory.h"
#include "game/party/party.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

enum channel_kind { CHANNEL_NEAR, CHANNEL_ZONE, CHANNEL_PARTY, CHANNEL_WHISPER };
static const char *const channel_names[] = {"near", "zone", "party", "whisper", NULL};

enum { TEXT_CHARACTERS_MAX = 2000 };

struct chat_arguments {
    enum channel_kind channel;
    const char *text, *name;
    actor_id actor;
};

bool actor_has_blocked(const struct actor *actor, actor_id other) {
    EACH (id, &actor->blocked) {
        if (*id == other) return true;
    }
    return false;
}

/* Control characters, line separators, and those that turn the text after them around. */
static bool has_control(const unsigned char *text) {
    for (; *text; text++) {
        if (*text < 0x20 || *text == 0x7f || (text[0] == 0xc2 && text[1] < 0xa0)) return true;
        if (text[0] == 0xe2 && ((text[1] == 0x80 && text[2] >= 0xa8 && text[2] <= 0xae) ||
                                (text[1] == 0x81 && text[2] >= 0xa6 && text[2] <= 0xa9)))
            return true;
    }
    return false;
}

static bool check_may_speak(const struct command *command, const char *text) {
    const struct world *world = command->world;
    const struct chat_def *chat = &world->content->game.chat;
    const int64_t muted_ms = command->actor->muted_ms - world_wall_ms(world);
    const int64_t early_ms =
        command->actor->chat_due_ms - world_wall_ms(world) - (chat->burst - 1) * chat->every_ms;
    if (!chat->burst) return refuse(command->error, ERROR_FORBIDDEN, "this game has no chat");
    if (muted_ms > 0)
        return refuse_with(command->error, ERROR_FORBIDDEN,
                           DETAILS(TEXT_DETAIL("reason", "muted"), NUMBER_DETAIL("left", muted_ms)),
                           "you are muted");
    if ((int64_t)text_count_characters(text_span(text)) > chat->length ||
        has_control((const unsigned char *)text))
        return refuse_with(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "text")),
                           "a message is one line of up to %" PRId64 " characters", chat->length);
    return early_ms <= 0 ||
           refuse_with(command->error, ERROR_RATE_LIMITED, DETAILS(NUMBER_DETAIL("left", early_ms)),
                       "you are chatting too fast");
}

/* On any node; 0 if there is none. */
static actor_id find_listener(const struct command *command,
                              const struct chat_arguments *arguments) {
    const struct world *world = command->world;
    const struct actor *found = actor_find(world, arguments->actor);
    for (uint32_t i = 0; arguments->name && !found && i < world->zones.count; i++) {
        EACH_POINTER (player, &world->zones.at[i]->players)
            found = text_equal(player->name, arguments->name) ? player : found;
    }
    if (found && actor_is_character(found)) return found->id;
    const struct foreigner *foreigner = arguments->name
                                            ? foreigner_find_named(world, arguments->name)
                                            : foreigner_find(world, arguments->actor);
    if (foreigner) return foreigner->profile.id;
    error_set(command->error, ERROR_NOT_FOUND, NULL, "there is no such player in the world");
    return 0;
}

/* Whoever speaks near or to the zone while hidden is heard, but not named. */
static void tell(struct world *world, const struct actor *speaker, const struct actor *listener,
                 struct event event, bool is_aloud) {
    if (actor_has_blocked(listener, speaker->id)) return;
    event.only = listener->id;
    if (is_aloud && !actor_perceives(world, listener, speaker)) {
        event.source = 0;
        event.name = NULL;
    }
    array_push(&world->events, event);
}

void chat_hear(struct world *world, const struct actor *listener, const struct tiding *tiding) {
    const bool is_whisper = tiding->kind == TIDING_WHISPER;
    if (actor_has_blocked(listener, tiding->from)) return;
    array_push(
        &world->events,
        (struct event){.kind = EVENT_CHAT,
                       .channel = channel_names[is_whisper ? CHANNEL_WHISPER : CHANNEL_PARTY],
                       .source = tiding->from,
                       .target = is_whisper ? listener->id : 0,
                       .only = listener->id,
                       .name = arena_copy_text(&world->event_texts, tiding->name),
                       .message = arena_copy_text(&world->event_texts, tiding->text)});
}

/* To a player on any node. */
static void confide(struct world *world, const struct actor *speaker, actor_id id,
                    struct event event) {
    const struct actor *listener = actor_find(world, id);
    if (listener) tell(world, speaker, listener, event, false);
    else
        tidings_deliver(world, (struct tiding){event.target ? TIDING_WHISPER : TIDING_PARTY_CHAT,
                                               .to = id, .from = speaker->id, .name = event.name,
                                               .text = event.message});
}

static bool handle_chat(const struct command *command, const void *given) {
    const struct chat_arguments *arguments = given;
    struct world *world = command->world;
    struct actor *speaker = command->actor;
    const enum channel_kind channel = arguments->channel;
    if ((channel == CHANNEL_WHISPER) != ((arguments->actor != 0) + (arguments->name != NULL)) ||
        (arguments->actor && arguments->name))
        return refuse(command->error, ERROR_BAD_REQUEST,
                      "a whisper needs either 'actor' or 'name', and no other channel takes them");
    if (channel == CHANNEL_PARTY && !speaker->party)
        return refuse(command->error, ERROR_WRONG_STATE, "you are in no party");
    const actor_id listener =
        channel == CHANNEL_WHISPER ? find_listener(command, arguments) : speaker->id;
    if (!listener || !check_may_speak(command, arguments->text)) return false;

    speaker->chat_due_ms =
        whole_max(speaker->chat_due_ms, world_wall_ms(world)) + world->content->game.chat.every_ms;
    const struct event event = {.kind = EVENT_CHAT,
                                .channel = channel_names[channel],
                                .source = speaker->id,
                                .target = channel == CHANNEL_WHISPER ? listener : 0,
                                .name = arena_copy_text(&world->event_texts, speaker->name),
                                .message = arena_copy_text(&world->event_texts, arguments->text)};
    if (channel == CHANNEL_WHISPER) {
        tell(world, speaker, speaker, event, false);
        if (listener != speaker->id) confide(world, speaker, listener, event);
    } else if (channel == CHANNEL_PARTY) {
        for (struct party_cursor member = {0}; party_next(speaker->party, &member);)
            confide(world, speaker, member.id, event);
    } else {
        EACH_POINTER (player, &speaker->zone->players) {
            if (channel == CHANNEL_ZONE || number_compare(actor_distance(world, speaker, player),
                                                          world->content->game.chat.range) <= 0)
                tell(world, speaker, player, event, true);
        }
    }
    return true;
}

const struct command_spec chat_command = {
    .op = {"chat",
           "Says something. Nothing is saved, and the speaker is not told who has blocked it.",
           .arguments = FIELDS({AT(chat_arguments, text), FIELD_TEXT, "One line.", .required = true,
                                .min = 1, .max = TEXT_CHARACTERS_MAX},
                               {AT(chat_arguments, channel), FIELD_CHOICE, "Who hears it.",
                                .choices = channel_names, .fallback = "\"near\""},
                               {AT(chat_arguments, actor), FIELD_ID, "Whom a whisper is for."},
                               {AT(chat_arguments, name), FIELD_TEXT,
                                "Or that player's name, exactly.", .min = 1, .max = 64})},
    .handle = handle_chat,
    .in_battle = BATTLE_ANY_TIME,
    .when_dead = true,
};

static bool handle_unblock(const struct command *command, const void *given) {
    array_remove_value(&command->actor->blocked, ((const struct chat_arguments *)given)->actor);
    touch(command->world, command->actor, CHANGE_BLOCKED, VISIBLE_OWNER);
    touch(command->world, command->actor, CHANGE_DURABLE, VISIBLE_SERVER);
    return true;
}

static bool handle_block(const struct command *command, const void *given) {
    const actor_id id = ((const struct chat_arguments *)given)->actor;
    if (id == command->actor->id || id > WHOLE_MAX)
        return refuse(command->error, ERROR_BAD_REQUEST, "that is not another player's id");
    if (command->actor->blocked.count == BLOCKED_MAX && !actor_has_blocked(command->actor, id))
        return refuse_with(command->error, ERROR_LIMIT_REACHED,
                           DETAILS(NUMBER_DETAIL("max", BLOCKED_MAX)),
                           "you can block at most %d players", BLOCKED_MAX);
    handle_unblock(command, given);
    array_push(&command->actor->blocked, id);
    array_remove_value(&command->actor->invitations, id);
    touch(command->world, command->actor, CHANGE_INVITATIONS, VISIBLE_OWNER);
    return true;
}

static const struct field block_fields[] = {
    {AT(chat_arguments, actor), FIELD_ID, "A character, online or not.", .required = true}, {0}};

const struct command_spec chat_block_command = {
    .op = {"chat.block",
           "Stops a player's messages, invitations and requests to trade from reaching this "
           "character.",
           .keyed = true, .arguments = block_fields},
    .handle = handle_block,
    .in_battle = BATTLE_ANY_TIME,
    .when_dead = true,
};

const struct command_spec chat_unblock_command = {
    .op = {"chat.unblock", "Undoes that.", .keyed = true, .arguments = block_fields},
    .handle = handle_unblock,
    .in_battle = BATTLE_ANY_TIME,
    .when_dead = true,
};
