#include "game/party/party.h"

#include "game/combat/effects.h"
#include "game/combat/groups.h"
#include "game/world/zones.h"

static void tell_members(struct world *world, const struct party *party) {
    EACH_POINTER (member, &party->members) {
        touch(world, member, CHANGE_PARTY, VISIBLE_OWNER);
        zone_stir(world, member->zone);
    }
}

static void tell_summons(struct world *world, const struct actor *master) {
    EACH (id, &master->summons) actor_find(world, *id)->master_party = party_id_of(master);
    EACH_POINTER (unit, &master->units) unit->master_party = party_id_of(master);
}

static void add_member(struct world *world, struct party *party, struct actor *actor) {
    actor->party = party;
    array_push(&party->members, actor);
    tell_summons(world, actor);
}

void party_join(struct world *world, struct actor *host, struct actor *guest) {
    if (!host->party) {
        const struct party party = {.group.id = world_new_id(world), .leader = host};
        add_member(world, memory_copy(&party, sizeof party), host);
    }
    add_member(world, host->party, guest);
    tell_members(world, host->party);
    group_lend_all(world, &host->party->group, guest);
}

void party_release(struct actor *actor) {
    struct party *party = actor->party;
    if (!party) return;
    actor->party = NULL;
    array_remove_value(&party->members, actor);
    if (party->members.count) return;
    group_free(&party->group);
    array_free(&party->members);
    free(party);
}

void party_leave(struct world *world, struct actor *actor) {
    struct party *party = actor->party;
    if (!party) return;
    const uint64_t lender = party->group.id;
    struct actor *next =
        party->members.count > 1 ? party->members.at[party->members.at[0] == actor] : NULL;
    if (party->leader == actor) party->leader = next;
    tell_members(world, party);
    party_release(actor);
    tell_summons(world, actor);
    effects_recall(world, actor, lender, NULL);
    if (next && next->party->members.count == 1) party_leave(world, next);
}

void party_set_leader(struct world *world, struct actor *leader) {
    leader->party->leader = leader;
    tell_members(world, leader->party);
}
