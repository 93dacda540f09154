#include "game/party/party_commands.h"

#include <inttypes.h>

#include "game/party/chat.h"
#include "game/party/party.h"

enum { INVITATIONS_MAX = 16 };

struct party_arguments {
    actor_id actor;
};

#define ABOUT(text) FIELDS({AT(party_arguments, actor), FIELD_ID, (text), .required = true})

static struct actor *find_player(const struct command *command, const void *given) {
    const actor_id id = ((const struct party_arguments *)given)->actor;
    struct actor *other = actor_find(command->world, id);
    if (other == command->actor) error_set(command->error, ERROR_BAD_REQUEST, NULL, "that is you");
    else if (other && actor_is_character(other)) return other;
    else
        error_set(command->error, ERROR_NOT_FOUND, NULL,
                  "there is no player %" PRIu64 " in the world", id);
    return NULL;
}

static bool check_can_host(const struct command *command, const struct actor *host) {
    const int64_t max = command->world->content->game.party.max;
    if (host->party && host->party->leader != host)
        return refuse(command->error, ERROR_FORBIDDEN, "only a party's leader can add to it");
    return (host->party ? host->party->members.count : 1) < max ||
           refuse_with(command->error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", max)),
                       "a party has at most %" PRId64 " members", max);
}

static bool check_invited(const struct command *command, actor_id host) {
    EACH (id, &command->actor->invitations) {
        if (*id == host) return true;
    }
    return refuse(command->error, ERROR_NOT_FOUND, "you have no invitation from %" PRIu64, host);
}

static void withdraw(struct world *world, struct actor *guest, actor_id host) {
    array_remove_value(&guest->invitations, host);
    touch(world, guest, CHANGE_INVITATIONS, VISIBLE_OWNER);
}

static bool handle_invite(const struct command *command, const void *given) {
    struct actor *guest = find_player(command, given);
    if (!guest || !check_can_host(command, command->actor)) return false;
    if (guest->party)
        return refuse(command->error, ERROR_WRONG_STATE, "that player is in a party already");
    if (actor_has_blocked(guest, command->actor->id)) return true;
    withdraw(command->world, guest, command->actor->id);
    if (guest->invitations.count == INVITATIONS_MAX) array_remove(&guest->invitations, 0);
    array_push(&guest->invitations, command->actor->id);
    return true;
}

const struct command_spec party_invite_command = {
    .op = {"party.invite", "Invites a player, wherever it is. It keeps its latest 16 invitations.",
           .arguments = ABOUT("The guest.")},
    .handle = handle_invite,
    .when_dead = true,
};

static bool handle_accept(const struct command *command, const void *given) {
    struct actor *host = find_player(command, given);
    if (!host || !check_invited(command, host->id)) return false;
    if (command->actor->party)
        return refuse(command->error, ERROR_WRONG_STATE,
                      "you are in a party already; leave it first");
    if (!check_can_host(command, host)) return false;
    withdraw(command->world, command->actor, host->id);
    party_join(command->world, host, command->actor);
    return true;
}

const struct command_spec party_accept_command = {
    .op = {"party.accept", "Joins the party of a player who has invited you.",
           .arguments = ABOUT("The host.")},
    .handle = handle_accept,
    .when_dead = true,
};

static bool handle_decline(const struct command *command, const void *given) {
    const actor_id host = ((const struct party_arguments *)given)->actor;
    if (!check_invited(command, host)) return false;
    withdraw(command->world, command->actor, host);
    return true;
}

const struct command_spec party_decline_command = {
    .op = {"party.decline", "Drops an invitation.", .arguments = ABOUT("The host.")},
    .handle = handle_decline,
    .when_dead = true,
};

static bool check_in_party(const struct command *command) {
    return command->actor->party ||
           refuse(command->error, ERROR_WRONG_STATE, "you are in no party");
}

static bool handle_leave(const struct command *command, const void *given) {
    (void)given;
    if (!check_in_party(command)) return false;
    party_leave(command->world, command->actor);
    return true;
}

const struct command_spec party_leave_command = {
    .op = {"party.leave", "Leaves the party, as leaving the world does. A leader is followed by "
                          "the longest member, and a party of one ends."},
    .handle = handle_leave,
    .when_dead = true,
};

static struct actor *find_follower(const struct command *command, const void *given) {
    struct actor *other = check_in_party(command) ? find_player(command, given) : NULL;
    if (!other) return NULL;
    if (command->actor->party->leader != command->actor)
        error_set(command->error, ERROR_FORBIDDEN, NULL, "only the party's leader can do that");
    else if (other->party != command->actor->party)
        error_set(command->error, ERROR_NOT_FOUND, NULL, "that player is not in your party");
    else return other;
    return NULL;
}

static bool handle_kick(const struct command *command, const void *given) {
    struct actor *follower = find_follower(command, given);
    if (follower) party_leave(command->world, follower);
    return follower != NULL;
}

const struct command_spec party_kick_command = {
    .op = {"party.kick", "For the leader: removes a member.", .arguments = ABOUT("Whom.")},
    .handle = handle_kick,
    .when_dead = true,
};

static bool handle_promote(const struct command *command, const void *given) {
    struct actor *follower = find_follower(command, given);
    if (follower) party_set_leader(command->world, follower);
    return follower != NULL;
}

const struct command_spec party_promote_command = {
    .op = {"party.promote", "For the leader: hands the lead to a member.",
           .arguments = ABOUT("Whom.")},
    .handle = handle_promote,
    .when_dead = true,
};
