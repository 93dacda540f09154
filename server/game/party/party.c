#include "game/party/party.h"

#include "base/number.h"
#include "game/abroad/directory.h"
#include "game/world/zones.h"

struct party *party_open(struct world *world, uint64_t id) {
    struct party *party = party_find(world, id);
    if (party) return party;
    party = memory_copy(&(struct party){.group.id = id}, sizeof *party);
    id_map_put(&world->parties, id, party);
    return party;
}

static void party_free(struct party *party) {
    group_free(&party->group);
    array_free(&party->members);
    array_free(&party->elsewhere);
    free(party);
}

void parties_free(struct world *world) {
    uint32_t cursor = 0;
    for (struct party *party = NULL; (party = id_map_next(&world->parties, &cursor));)
        party_free(party);
    id_map_free(&world->parties);
}

/* Two nodes may give out the same place at once. */
static bool sits_before(const struct seat *seat, actor_id id, const struct seat *other,
                        actor_id other_id) {
    return seat->order != other->order ? seat->order < other->order : id < other_id;
}

bool party_next(const struct party *party, struct party_cursor *cursor) {
    const struct actor *near =
        cursor->here < party->members.count ? party->members.at[cursor->here] : NULL;
    const struct profile *far = cursor->elsewhere < party->elsewhere.count
                                    ? &party->elsewhere.at[cursor->elsewhere]->profile
                                    : NULL;
    if (near && (!far || sits_before(&near->seat, near->id, &far->seat, far->id)))
        *cursor = (struct party_cursor){cursor->here + 1, cursor->elsewhere, near->id, &near->seat};
    else if (far)
        *cursor = (struct party_cursor){cursor->here, cursor->elsewhere + 1, far->id, &far->seat};
    return near || far;
}

int64_t party_next_lead(const struct party *party) {
    int64_t highest = 0;
    for (struct party_cursor each = {0}; party_next(party, &each);)
        highest = whole_max(highest, each.seat->lead);
    return highest + 1;
}

/* The highest `lead` leads, or else the longest member. One who has been overtaken gives its own
 * up, so that the lead does not come back to it. */
static void review(struct world *world, struct party *party) {
    int64_t highest = -1;
    for (struct party_cursor each = {0}; party_next(party, &each);) {
        if (each.seat->lead <= highest) continue;
        highest = each.seat->lead;
        party->leader = each.id;
    }
    EACH_POINTER (member, &party->members) {
        if (!member->present) continue;
        touch(world, member, CHANGE_PARTY, VISIBLE_OWNER);
        zone_stir(world, member->zone);
        if (!member->seat.lead || member->id == party->leader) continue;
        member->seat.lead = 0;
        directory_announce(world, member);
    }
}

/* After somebody has gone. The party may be freed. */
static void review_or_end(struct world *world, struct party *party) {
    if (!party_size(party)) {
        id_map_remove(&world->parties, party->group.id);
        party_free(party);
    } else if (party_size(party) == 1 && party->members.count) {
        party_leave(world, party->members.at[0]);
    } else {
        review(world, party);
    }
}

static void tell_summons(struct world *world, const struct actor *master) {
    EACH (id, &master->summons) actor_find(world, *id)->master_party = party_id_of(master);
    EACH_POINTER (unit, &master->units) unit->master_party = party_id_of(master);
}

static void add_member(struct world *world, struct actor *actor) {
    struct party *party = actor->party = party_open(world, actor->seat.party);
    uint32_t place = 0;
    EACH_POINTER (member, &party->members)
        place += sits_before(&member->seat, member->id, &actor->seat, actor->id);
    array_insert(&party->members, place, actor);
    tell_summons(world, actor);
    review(world, party);
}

static void remove_member(struct world *world, struct actor *actor) {
    struct party *party = actor->party;
    touch(world, actor, CHANGE_PARTY, VISIBLE_OWNER);
    zone_stir(world, actor->zone);
    actor->party = NULL;
    array_remove_value(&party->members, actor);
    tell_summons(world, actor);
    effects_recall(world, actor, party->group.id, NULL);
    review_or_end(world, party);
}

struct seat party_make_seat(struct world *world, struct actor *host) {
    if (!host->party) party_join(world, host, (struct seat){world_new_id(world), 1});
    struct party_cursor last = {.seat = &host->seat};
    while (party_next(host->party, &last)) continue;
    return (struct seat){host->seat.party, last.seat->order + 1};
}

void party_join(struct world *world, struct actor *guest, struct seat seat) {
    guest->seat = seat;
    add_member(world, guest);
    directory_announce(world, guest);
    group_lend_all(world, &guest->party->group, guest);
}

void party_leave(struct world *world, struct actor *actor) {
    if (!actor->party) return;
    actor->seat = (struct seat){0};
    directory_announce(world, actor);
    remove_member(world, actor);
}

void party_set_lead(struct world *world, struct actor *member, int64_t lead) {
    member->seat.lead = lead;
    directory_announce(world, member);
    review(world, member->party);
}

/* While a party is all on one node, the others are not told of its zones, levels and effects. */
static void catch_others_up(struct world *world, const struct party *party) {
    EACH_POINTER (member, &party->members) directory_announce(world, member);
    groups_tell_party(world, party->group.id);
}

void party_add_foreigner(struct world *world, struct foreigner *foreigner) {
    const struct profile *profile = &foreigner->profile;
    if (!profile->seat.party) return;
    struct party *party = party_open(world, profile->seat.party);
    uint32_t place = 0;
    EACH_POINTER (other, &party->elsewhere)
        place += sits_before(&other->profile.seat, other->profile.id, &profile->seat, profile->id);
    array_insert(&party->elsewhere, place, foreigner);
    if (party->elsewhere.count == 1 && party->members.count) catch_others_up(world, party);
    review(world, party);
}

void party_remove_foreigner(struct world *world, const struct foreigner *foreigner) {
    struct party *party = party_find(world, foreigner->profile.seat.party);
    if (!party) return;
    array_remove_value(&party->elsewhere, foreigner);
    review_or_end(world, party);
}

void party_note_departure(struct world *world, struct actor *actor) {
    if (!actor->party) return;
    groups_tell_party(world, actor->seat.party); /* it may be bound for a node that is new */
    remove_member(world, actor);
}

void party_resume(struct world *world, struct actor *actor) {
    if (actor->seat.party) add_member(world, actor);
}

void party_note_arrival(struct world *world, struct actor *actor) {
    review(world, actor->party);
    group_lend_all(world, &actor->party->group, actor);
}

void party_await_news(struct world *world, const struct party *party) {
    if (party_size(party) == 1)
        alarm_set(world, NULL, &(struct alarm){0}, world->now_ms + PARTY_NEWS_MS_MAX, ALARM_NO_NEWS,
                  party->group.id);
}

void party_on_no_news(struct world *world, uint64_t key) {
    struct party *party = party_find(world, key);
    if (party && party_size(party) == 1) review_or_end(world, party);
}
