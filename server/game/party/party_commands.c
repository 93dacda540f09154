#include "game/party/party_commands.h"

#include <inttypes.h>

#include "game/abroad/directory.h"
#include "game/party/chat.h"
#include "game/party/party.h"

struct party_arguments {
    actor_id actor;
};

#define ABOUT(text) FIELDS({AT(party_arguments, actor), FIELD_ID, (text), .required = true})

static actor_id id_in(const void *given) {
    return ((const struct party_arguments *)given)->actor;
}

/* That of a player on any node; NULL if it is nowhere. */
static const struct seat *seat_of(const struct world *world, actor_id id) {
    const struct actor *actor = actor_find(world, id);
    const struct foreigner *foreigner = foreigner_find(world, id);
    if (actor && actor_is_character(actor)) return &actor->seat;
    return foreigner ? &foreigner->profile.seat : NULL;
}

static const struct seat *find_player(const struct command *command, actor_id id) {
    const struct seat *seat = seat_of(command->world, id);
    if (id == command->actor->id) error_set(command->error, ERROR_BAD_REQUEST, NULL, "that is you");
    else if (seat) return seat;
    else
        error_set(command->error, ERROR_NOT_FOUND, NULL,
                  "there is no player %" PRIu64 " in the world", id);
    return NULL;
}

static bool check_can_host(const struct world *world, actor_id host, struct error *error) {
    const int64_t max = world->content->game.party.max;
    const struct party *party = party_find(world, seat_of(world, host)->party);
    if (party && party->leader != host)
        return refuse(error, ERROR_FORBIDDEN, "only a party's leader can add to it");
    return party_size(party) < max ||
           refuse_with(error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", max)),
                       "a party has at most %" PRId64 " members", max);
}

/* A player on this node hears of it at once. */
static bool ask(const struct command *command, enum tiding_kind kind, actor_id of,
                struct seat seat) {
    tidings_deliver(command->world,
                    (struct tiding){kind, .to = of, .from = command->actor->id, .seat = seat});
    return true;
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

static void hear_invitation(struct world *world, struct actor *guest, actor_id host) {
    if (guest->party || actor_has_blocked(guest, host)) return;
    withdraw(world, guest, host);
    if (guest->invitations.count == INVITATIONS_MAX) array_remove(&guest->invitations, 0);
    array_push(&guest->invitations, host);
}

/* The seat counts as taken from now on, so two guests cannot both have the last. */
static void hear_acceptance(struct world *world, struct actor *host, actor_id guest) {
    const struct seat *has = seat_of(world, guest);
    struct error untold;
    if (!has || has->party || guest == host->id || !check_can_host(world, host->id, &untold))
        return;
    const struct seat seat = party_make_seat(world, host);
    const struct foreigner *foreigner = foreigner_find(world, guest);
    if (foreigner) {
        struct profile seated = foreigner->profile;
        seated.seat = seat;
        directory_put(world, foreigner->node, &seated);
        groups_tell_party(world, seat.party);
    }
    tidings_deliver(world,
                    (struct tiding){TIDING_SEAT, .to = guest, .from = host->id, .seat = seat});
}

void party_hear(struct world *world, struct actor *actor, const struct tiding *tiding) {
    const bool is_of_its_party = actor->party && actor->seat.party == tiding->seat.party;
    if (tiding->kind == TIDING_INVITE) {
        hear_invitation(world, actor, tiding->from);
    } else if (tiding->kind == TIDING_ACCEPT) {
        hear_acceptance(world, actor, tiding->from);
    } else if (tiding->kind == TIDING_SEAT && !actor->party && tiding->seat.party) {
        party_join(world, actor, tiding->seat);
        party_await_news(world, actor->party);
    } else if (tiding->kind == TIDING_KICK && is_of_its_party) {
        party_leave(world, actor);
    } else if (tiding->kind == TIDING_PROMOTE && is_of_its_party) {
        party_set_lead(world, actor, tiding->seat.lead);
    } else {
        directory_announce(world, actor); /* the sender is wrong about its seat */
    }
}

static bool handle_invite(const struct command *command, const void *given) {
    const struct seat *seat = find_player(command, id_in(given));
    if (!seat || !check_can_host(command->world, command->actor->id, command->error)) return false;
    if (seat->party)
        return refuse(command->error, ERROR_WRONG_STATE, "that player is in a party already");
    return ask(command, TIDING_INVITE, id_in(given), (struct seat){0});
}

const struct command_spec party_invite_command = {
    .op = {"party.invite", "Invites a player, wherever it is. It keeps its latest 16 invitations.",
           .arguments = ABOUT("The guest.")},
    .handle = handle_invite,
    .when_dead = true,
};

static bool handle_accept(const struct command *command, const void *given) {
    const actor_id host = id_in(given);
    if (!find_player(command, host) || !check_invited(command, host)) return false;
    if (command->actor->party)
        return refuse(command->error, ERROR_WRONG_STATE,
                      "you are in a party already; leave it first");
    if (!check_can_host(command->world, host, command->error)) return false;
    withdraw(command->world, command->actor, host);
    return ask(command, TIDING_ACCEPT, host, (struct seat){0});
}

const struct command_spec party_accept_command = {
    .op = {"party.accept", "Joins the party of a player who has invited you.",
           .arguments = ABOUT("The host.")},
    .handle = handle_accept,
    .when_dead = true,
};

static bool handle_decline(const struct command *command, const void *given) {
    const actor_id host = id_in(given);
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

static bool check_follower(const struct command *command, actor_id id) {
    const struct seat *seat = check_in_party(command) ? find_player(command, id) : NULL;
    if (!seat) return false;
    if (command->actor->party->leader != command->actor->id)
        return refuse(command->error, ERROR_FORBIDDEN, "only the party's leader can do that");
    return seat->party == command->actor->seat.party ||
           refuse(command->error, ERROR_NOT_FOUND, "that player is not in your party");
}

static bool handle_kick(const struct command *command, const void *given) {
    return check_follower(command, id_in(given)) &&
           ask(command, TIDING_KICK, id_in(given), (struct seat){command->actor->seat.party});
}

const struct command_spec party_kick_command = {
    .op = {"party.kick", "For the leader: removes a member.", .arguments = ABOUT("Whom.")},
    .handle = handle_kick,
    .when_dead = true,
};

static bool handle_promote(const struct command *command, const void *given) {
    const struct actor *leader = command->actor;
    return check_follower(command, id_in(given)) &&
           ask(command, TIDING_PROMOTE, id_in(given),
               (struct seat){leader->seat.party, .lead = party_next_lead(leader->party)});
}

const struct command_spec party_promote_command = {
    .op = {"party.promote", "For the leader: hands the lead to a member.",
           .arguments = ABOUT("Whom.")},
    .handle = handle_promote,
    .when_dead = true,
};
