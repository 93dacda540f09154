/* Each path of an actor's state, and how it is written. */
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/abroad/directory.h"
#include "game/combat/effects.h"
#include "game/items/bag.h"
#include "game/logic/variables.h"
#include "game/party/party.h"
#include "game/quests/quests.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/world/doors.h"
#include "protocol/items.h"
#include "protocol/patch.h"
#include "protocol/progress_state.h"

static bool touches(const struct change *change, uint32_t part) {
    return change->parts & (part | PARTS_NEW);
}

/* A member that this one no longer has. */
static void write_lost(struct buffer *out, const struct change *change, uint32_t part,
                       const char *name) {
    if ((change->parts & part) &&
        (!(change->parts & PARTS_NEW) || (change->parts & PARTS_ITEM_RETURNED)))
        write_null(out, name);
}

WRITER(write_identity) {
    write_text(out, "name", actor_name(patch->actor));
    write_text(out, "def", patch->actor->def->is.id);
}

WRITER(write_zone) {
    write_text(out, name, patch->actor->zone->def->is.id);
}

WRITER(write_level) {
    write_integer(out, name, actor_level(patch->actor));
}

WRITER(write_pos) {
    const struct actor *actor = patch->actor;
    write_array(out, name);
    write_number(out, NULL, actor->pos.x);
    write_number(out, NULL, actor->pos.y);
    if (actor->zone->def->movement == MOVED_BY_CLIENT) write_number(out, NULL, actor->z);
    write_array_end(out);
}

WRITER(write_facing) {
    write_number(out, name, patch->actor->facing);
}

static void write_route(struct buffer *out, const struct patch *patch) {
    enum { LEGS_SHOWN_MAX = 8 };
    const struct actor *actor = patch->actor;
    if (!actor->route.count) {
        if (actor->zone->def->terrain || patch->world->content->zones.count > 1)
            write_absent(out, patch, "then");
        return;
    }
    write_array(out, "then");
    for (uint32_t i = 1; i <= actor->route.count && i <= LEGS_SHOWN_MAX; i++)
        write_point(out, NULL, actor->route.at[actor->route.count - i]);
    write_array_end(out);
}

WRITER(write_motion) {
    const struct motion *motion = &patch->actor->motion;
    if (!motion->arrival.set) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_point(out, "to", motion->to);
    write_number(out, "speed", motion->speed);
    write_integer(out, "start", motion->start_ms);
    write_route(out, patch);
    if (motion->is_forced) write_bool(out, "forced", true);
    else write_absent(out, patch, "forced");
    write_object_end(out);
}

WRITER(write_dead) {
    if (patch->actor->dead && !patch->actor->downed) write_bool(out, name, true);
    else write_absent(out, patch, name);
}

WRITER(write_downed) {
    if (patch->actor->downed) write_integer(out, name, patch->actor->respawn.at_ms);
    else write_absent(out, patch, name);
}

WRITER(write_attacking) {
    const struct cast *cast = &patch->actor->attacking;
    if (!cast->ability) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_text(out, "ability", cast->ability->is.id);
    if (cast->target) write_id(out, "target", cast->target);
    else write_absent(out, patch, "target");
    write_object_end(out);
}

WRITER(write_master) {
    const struct actor *master = actor_find(patch->world, patch->actor->master);
    if (master && master->is_hidden) write_absent(out, patch, name);
    else if (patch->actor->master) write_id(out, name, patch->actor->master);
}

WRITER(write_phase) {
    static const enum phase phases[] = {[CHANGE_CASTING] = PHASE_WINDUP,
                                        [CHANGE_CHANNELLING] = PHASE_CHANNEL,
                                        [CHANGE_RECOVERY] = PHASE_RECOVERY};
    if (patch->actor->phase != phases[change->kind]) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_text(out, "ability", patch->actor->cast.ability->is.id);
    write_integer(out, "ends", patch->actor->phase_end.at_ms);
    write_object_end(out);
}

WRITER(write_xp) {
    write_integer(out, name, patch->actor->xp);
}

WRITER(write_xp_to_next) {
    write_integer(out, name, (int64_t)patch->actor->values[VALUE_XP_TO_NEXT]);
}

WRITER(write_attribute_points) {
    write_integer(out, name, patch->actor->attribute_points);
}

WRITER(write_stat) {
    const struct stat_def *stat = patch->world->content->stats.at[change->key];
    write_number(out, stat->is.id, patch->actor->values[value_of_stat(stat)]);
}

WRITER(write_pool) {
    const struct pool_def *pool = patch->world->content->pools.at[change->key];
    write_number(out, pool->is.id, pool_held(patch->world, patch->actor, pool));
}

WRITER(write_effect) {
    char text[NUMBER_TEXT_BYTES];
    const char *id = format_id(text, change->key);
    const struct effect *effect = effect_find(patch->actor, change->key);
    if (!effect) {
        write_absent(out, patch, id);
        return;
    }
    write_object(out, id);
    if (touches(change, 0)) write_text(out, "def", effect->def->is.id);
    if (touches(change, PARTS_EFFECT_STACKS)) write_integer(out, "stacks", effect->stacks);
    if (effect->ends_ms == FOREVER) write_lost(out, change, PARTS_EFFECT_ENDS, "ends");
    else if (touches(change, PARTS_EFFECT_ENDS)) write_integer(out, "ends", effect->ends_ms);
    if (effect->def->absorb.amount && touches(change, PARTS_EFFECT_ABSORB))
        write_number(out, "absorb", effect->absorb);
    write_object_end(out);
}

WRITER(write_tag) {
    const struct tag_def *tag = patch->world->content->tags.at[change->key];
    const uint32_t count = actor_count_exact_tag(patch->world, patch->actor, tag);
    if (count) write_integer(out, tag->is.id, count);
    else write_absent(out, patch, tag->is.id);
}

WRITER(write_equipment) {
    const char *slot = patch->world->content->slots.at[change->key]->is.id;
    const struct worn *worn = &patch->actor->equipment[change->key];
    if (!worn->def) {
        write_absent(out, patch, slot);
        return;
    }
    write_object(out, slot);
    write_id(out, "item", worn->item);
    write_text(out, "def", worn->def->is.id);
    write_object_end(out);
}

WRITER(write_ability) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    if (known_rank(patch->world, patch->actor, ability)) write_bool(out, ability->is.id, true);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_cooldown) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    const struct cooldown *cooldown = cooldown_find(patch->actor, ability);
    if (cooldown) write_integer(out, ability->is.id, cooldown->alarm.at_ms);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_rank) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    const int64_t rank = known_rank(patch->world, patch->actor, ability);
    if (rank) write_integer(out, ability->is.id, rank);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_charges) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    const struct cooldown *cooldown = cooldown_find(patch->actor, ability);
    if (cooldown) write_integer(out, ability->is.id, cooldown->spent);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_shared_cooldown) {
    const struct cooldown_def *def = patch->world->content->cooldowns.at[change->key];
    const struct shared_cooldown *cooldown = shared_cooldown_find(patch->actor, def);
    if (cooldown) write_integer(out, def->is.id, cooldown->alarm.at_ms);
    else write_absent(out, patch, def->is.id);
}

WRITER(write_state) {
    const struct graph_def *graph = patch->world->content->graphs.at[change->key];
    const struct state_def *latest = NULL;
    EACH (state, &patch->actor->states) {
        if (state->graph == graph) latest = state->state;
    }
    if (latest) write_text(out, graph->is.id, latest->id);
    else write_absent(out, patch, graph->is.id);
}

WRITER(write_variable) {
    const struct variable_def *def = patch->world->content->variables.at[change->key];
    write_number(out, def->is.id, variable_get(patch->world, patch->actor, def));
}

static void write_elsewhere(struct buffer *out, const struct party *party) {
    write_array(out, "elsewhere");
    EACH_POINTER (member, &party->elsewhere) {
        write_object(out, NULL);
        write_id(out, "actor", member->profile.id);
        write_text(out, "name", member->profile.name);
        write_text(out, "zone", member->profile.zone);
        write_integer(out, "level", member->profile.level);
        write_object_end(out);
    }
    write_array_end(out);
}

WRITER(write_party) {
    const struct party *party = patch->actor->party;
    if (!party) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_id(out, "leader", party->leader);
    write_array(out, "members");
    for (struct party_cursor member = {0}; party_next(party, &member);)
        write_id(out, NULL, member.id);
    write_array_end(out);
    if (party->elsewhere.count) write_elsewhere(out, party);
    else if (patch->world->node) write_absent(out, patch, "elsewhere");
    write_object_end(out);
}

WRITER(write_invitations) {
    if (!patch->actor->invitations.count) {
        write_absent(out, patch, name);
        return;
    }
    write_array(out, name);
    EACH (host, &patch->actor->invitations) write_id(out, NULL, *host);
    write_array_end(out);
}

WRITER(write_trade) {
    if (!patch->actor->trade) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    trade_write_members(out, patch->world, patch->actor);
    write_object_end(out);
}

WRITER(write_trade_askers) {
    if (!patch->actor->trade_askers.count) {
        write_absent(out, patch, name);
        return;
    }
    write_array(out, name);
    EACH (asker, &patch->actor->trade_askers) write_id(out, NULL, *asker);
    write_array_end(out);
}

WRITER(write_elite) {
    if (patch->actor->is_elite) write_text(out, name, patch->actor->spawn->elite->is.id);
}

WRITER(write_doors) {
    const struct zone *zone = patch->actor->zone;
    if (!patch->world->content->has_doors) return;
    write_array(out, name);
    EACH (door, &zone->def->doors) {
        if (door_is_open(zone, door->word)) write_text(out, NULL, door->id);
    }
    write_array_end(out);
}

WRITER(write_dialogue) {
    const struct conversation *conversation = &patch->actor->conversation;
    const struct node_def *node = conversation->node;
    if (!node) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_id(out, "with", conversation->with);
    write_text(out, "def", conversation->dialogue->is.id);
    write_text(out, "node", node->id);
    write_text(out, "text", node->text);
    write_text(out, "key", node->key);
    if (node->shop) write_text(out, "shop", node->shop->is.id);
    else write_absent(out, patch, "shop");
    write_array(out, "choices");
    EACH (choice, &node->choices) {
        if (!(conversation->offered >> (unsigned)(choice - node->choices.at) & 1U)) continue;
        write_object(out, NULL);
        write_text(out, "id", choice->id);
        write_text(out, "text", choice->text);
        write_text(out, "key", choice->key);
        if (choice->accept) write_text(out, "accept", choice->accept->is.id);
        if (choice->turn_in) write_text(out, "turn_in", choice->turn_in->is.id);
        write_object_end(out);
    }
    write_array_end(out);
    write_object_end(out);
}

WRITER(write_blocked) {
    if (!patch->actor->blocked.count) {
        write_absent(out, patch, name);
        return;
    }
    write_array(out, name);
    EACH (id, &patch->actor->blocked) write_id(out, NULL, *id);
    write_array_end(out);
}

WRITER(write_item) {
    char text[NUMBER_TEXT_BYTES];
    const char *id = format_id(text, change->key);
    const struct item *item = item_find(patch->actor, change->key);
    if (!item) {
        write_absent(out, patch, id);
        return;
    }
    write_object(out, id);
    if (touches(change, 0)) {
        write_text(out, "def", item->def->is.id);
        item_write_roll(out, item);
    }
    if (item_is_bound(item) && touches(change, PARTS_ITEM_BOUND)) write_bool(out, "bound", true);
    if (touches(change, PARTS_ITEM_COUNT)) write_integer(out, "count", item->count);
    if (touches(change, PARTS_ITEM_PLACE)) write_text(out, "place", place_names[item->place]);
    if (item->place != PLACE_EQUIPPED) write_lost(out, change, PARTS_ITEM_SLOT, "slot");
    else if (touches(change, PARTS_ITEM_SLOT))
        write_text(out, "slot", patch->world->content->slots.at[item->position]->is.id);
    if (!item->wearer && (patch->world->content->game.roster.max || patch->actor->units.count))
        write_lost(out, change, PARTS_ITEM_SLOT, "unit");
    else if (item->wearer && touches(change, PARTS_ITEM_SLOT)) write_id(out, "unit", item->wearer);
    if (item->place != PLACE_BAG && item->place != PLACE_STASH)
        write_lost(out, change, PARTS_ITEM_CELL, "cell");
    else if (touches(change, PARTS_ITEM_CELL)) write_integer(out, "cell", item->position);
    write_object_end(out);
}

WRITER(write_currency) {
    write_integer(out, patch->world->content->currencies.at[change->key]->is.id,
                  patch->actor->wallet[change->key]);
}

WRITER(write_quest) {
    const struct quest_def *def = patch->world->content->quests.at[change->key];
    const struct quest *quest = quest_find(patch->actor, def);
    if (!quest) {
        write_absent(out, patch, def->is.id);
        return;
    }
    write_object(out, def->is.id);
    if (touches(change, PARTS_QUEST_STATUS))
        write_text(out, "status", quest_status_names[quest->status]);
    if (def->has_stages) write_integer(out, "stage", quest_stage(quest));
    if (def->repeat) write_integer(out, "times", quest->times);
    if (def->repeat > REPEAT_ALWAYS && quest->times)
        write_integer(out, "again", quest_again_ms(patch->world->content, quest));
    if (touches(change, ~(uint32_t)PARTS_QUEST_STATUS)) {
        write_object(out, "progress");
        for (uint32_t i = 0; i < def->objectives.count; i++) {
            if (touches(change, PARTS_OBJECTIVE(i)))
                write_integer(out, def->objectives.at[i].id, quest->progress[i]);
        }
        write_object_end(out);
    }
    write_object_end(out);
}

const struct state_spec state_specs[CHANGE_LEFT] = {
    [CHANGE_IDENTITY] = {"name", NULL, VISIBLE_PUBLIC,
                         "Its name. Beside it, `def` is its definition or class.", write_identity},
    [CHANGE_ZONE] = {"zone", NULL, VISIBLE_PUBLIC, "The zone that it is in.", write_zone},
    [CHANGE_LEVEL] = {"level", NULL, VISIBLE_PUBLIC, "From 1.", write_level},
    [CHANGE_POS] = {"pos", NULL, VISIBLE_PUBLIC,
                    "`[x, y]`, or `[x, y, z]` in a zone where clients move. While it moves, where "
                    "the motion started.",
                    write_pos},
    [CHANGE_FACING] = {"facing", NULL, VISIBLE_PUBLIC,
                       "Radians from the x axis towards the y axis.", write_facing},
    [CHANGE_MOTION] = {"motion", NULL, VISIBLE_PUBLIC,
                       "While it moves: `to`, `speed`, `start`, up to 8 further points in `then`, "
                       "and `forced` in a dash or a "
                       "knockback. At time t it has gone `speed * (t "
                       "- start) / 1000` from `pos` towards `to`.",
                       write_motion},
    [CHANGE_DEAD] = {"dead", NULL, VISIBLE_PUBLIC, "True, or absent.", write_dead},
    [CHANGE_CASTING] = {"casting", NULL, VISIBLE_PUBLIC, "During a wind-up: `ability`, `ends`.",
                        write_phase},
    [CHANGE_DOWNED] = {"downed", NULL, VISIBLE_PUBLIC, "While it is downed: when it will die.",
                       write_downed},
    [CHANGE_CHANNELLING] = {"channelling", NULL, VISIBLE_PUBLIC,
                            "During a channel: `ability`, `ends`.", write_phase},
    [CHANGE_ATTACKING] = {"attacking", NULL, VISIBLE_PUBLIC,
                          "While it has an auto-attack: `ability`, `target`.", write_attacking},
    [CHANGE_MASTER] =
        {"master", NULL, VISIBLE_PUBLIC,
         "Whose unit it is, or who summoned it. It is absent while that one is hidden.",
         write_master},
    [CHANGE_RECOVERY] = {"recovery", NULL, VISIBLE_PUBLIC, "During a recovery: `ability`, `ends`.",
                         write_phase},
    [CHANGE_XP] = {"xp", NULL, VISIBLE_OWNER, "Experience into this level.", write_xp},
    [CHANGE_XP_TO_NEXT] = {"xp_to_next", NULL, VISIBLE_OWNER,
                           "What this level costs in all; 0 at the highest.", write_xp_to_next},
    [CHANGE_ATTRIBUTE_POINTS] = {"attribute_points", NULL, VISIBLE_OWNER, "Unspent.",
                                 write_attribute_points},
    [CHANGE_STAT] = {"stats", "STAT", VISIBLE_PUBLIC,
                     "A number, for those whom the stat's `visible` allows.", write_stat},
    [CHANGE_POOL] = {"pools", "POOL", VISIBLE_PUBLIC,
                     "A number, for those whom the pool's `visible` allows.", write_pool},
    [CHANGE_EFFECT] =
        {"effects", "INSTANCE", VISIBLE_PUBLIC,
         "`def`, `stacks`, a shield's `absorb` and, unless it is endless, `ends`; by the effect's "
         "`visible`. Instance ids are unique within one actor.",
         write_effect},
    [CHANGE_TAG] = {"tags", "TAG", VISIBLE_PUBLIC,
                    "How many sources grant it; by the tag's `visible`.", write_tag},
    [CHANGE_EQUIPMENT] = {"equipment", "SLOT", VISIBLE_PUBLIC, "`item`, `def`.", write_equipment},
    [CHANGE_ABILITY] = {"abilities", "ABILITY", VISIBLE_OWNER, "True.", write_ability},
    [CHANGE_COOLDOWN] = {"cooldowns", "ABILITY", VISIBLE_OWNER, "When it ends. It is removed then.",
                         write_cooldown},
    [CHANGE_STATE] = {"states", "GRAPH", VISIBLE_PUBLIC,
                      "The state that a running graph is in; by the graph's `visible`.",
                      write_state},
    [CHANGE_VARIABLE] = {"vars", "VARIABLE", VISIBLE_PUBLIC,
                         "An `actor` or `character` variable; by its `visible`.", write_variable},
    [CHANGE_RANK] = {"ranks", "ABILITY", VISIBLE_OWNER,
                     "Its rank, for an ability that has several.", write_rank},
    [CHANGE_CHARGES] = {"charges_spent", "ABILITY", VISIBLE_OWNER,
                        "The charges that have yet to come back. `cooldowns` says when the next "
                        "does, and `describe` how many there are.",
                        write_charges},
    [CHANGE_SHARED_COOLDOWN] = {"shared_cooldowns", "COOLDOWN", VISIBLE_OWNER,
                                "When it ends. It is removed then.", write_shared_cooldown},
    [CHANGE_SHARED_VARIABLE] =
        {"vars", "VARIABLE", VISIBLE_OWNER,
         "An `account`, `zone` or `world` variable, unless it is for the server.", write_variable},
    [CHANGE_PARTY] =
        {"party", NULL, VISIBLE_OWNER,
         "While in one: `leader`, and a list of `members`. Those on other nodes are not in "
         "`actors`, but in a list `elsewhere`, each with its `actor`, `name`, `zone` and `level`.",
         write_party},
    [CHANGE_INVITATIONS] = {"invitations", NULL, VISIBLE_OWNER,
                            "A list of the players who have invited it to a party, if any have.",
                            write_invitations},
    [CHANGE_TRADE] = {"trade", NULL, VISIBLE_OWNER,
                      "While one is open: `with`, `revision`, and `mine` and `theirs`, each with a "
                      "list of `items`, a `wallet` and `accepted`.",
                      write_trade},
    [CHANGE_TRADE_ASKERS] = {"trade_requests", NULL, VISIBLE_OWNER,
                             "A list of the players who have asked it to trade, if any have.",
                             write_trade_askers},
    [CHANGE_CLOCK] = {"clock", NULL, VISIBLE_PUBLIC,
                      "In a battle: the time that its effects, cooldowns, volumes and `downed` go "
                      "by. It gains 1000 at the start of each of its turns.",
                      write_clock},
    [CHANGE_SKILL_POINTS] = {"skill_points", NULL, VISIBLE_OWNER,
                             "Unspent, in a game that has skills.", write_skill_points},
    [CHANGE_SKILL] = {"skills", "SKILL", VISIBLE_OWNER, "Its rank.", write_skill},
    [CHANGE_SYNERGIES] = {"synergies", NULL, VISIBLE_OWNER,
                          "A list of those that its aspects make.", write_synergies},
    [CHANGE_ASPECT] = {"aspects", "ITEM", VISIBLE_OWNER,
                       "`tier` and `xp`, once there is progress with that aspect.", write_aspect},
    [CHANGE_UNLOCK] = {"unlocks", "UNLOCK", VISIBLE_OWNER,
                       "When the account earned it, in milliseconds since 1970.", write_honor},
    [CHANGE_ACHIEVEMENT] = {"achievements", "ACHIEVEMENT", VISIBLE_OWNER, "The same.", write_honor},
    [CHANGE_ROSTER] = {"roster", NULL, VISIBLE_OWNER,
                       "Lists of the `active` units and of the `reserve`. Each is in `actors`, "
                       "with all that an owner sees.",
                       write_roster},
    [CHANGE_RUN] = {"run", NULL, VISIBLE_OWNER,
                    "While on one: `def`, how many `stages` it has and how many are `cleared`, and "
                    "the next `stage` and its `battle`.",
                    write_run},
    [CHANGE_BATTLE] =
        {"battle", NULL, VISIBLE_OWNER,
         "While in one: `def`, the player's `side` (0 or 1), `round`, `turn`, the `actor` whose "
         "turn it is with its `actions` and `moves` left, and lists of `fighters` (`actor`, "
         "`side`, `player`, `charge`), of who is `next`, and of the `stack` from the bottom "
         "(`ability`, `side`, `source`, `target`, `pos`). While it waits for a player, `ends` is "
         "the time limit. Flags: `awaited` (for this player), `can_undo`, `auto`.",
         write_battle},
    [CHANGE_CHALLENGES] =
        {"challenges", NULL, VISIBLE_OWNER,
         "A list of the duels that it has been asked for, if any: `actor`, `battle`.",
         write_challenges},
    [CHANGE_ELITE] = {"elite", NULL, VISIBLE_PUBLIC,
                      "Its kind of elite. Its affixes are among its effects.", write_elite},
    [CHANGE_DOORS] = {"open_doors", NULL, VISIBLE_OWNER,
                      "A list of the doors of its zone that are open.", write_doors},
    [CHANGE_DIALOGUE] = {"dialogue", NULL, VISIBLE_OWNER,
                         "While in one: `with`, `def`, `node`, `text`, `key`, perhaps a `shop` to "
                         "open, and a list of `choices`, each with `id`, `text`, `key` and perhaps "
                         "a quest to `accept` or `turn_in`.",
                         write_dialogue},
    [CHANGE_BLOCKED] = {"blocked", NULL, VISIBLE_OWNER,
                        "A list of the players that it has blocked, if any.", write_blocked},
    [CHANGE_ITEM] =
        {"items", "ID", VISIBLE_OWNER,
         "`def`, `count`, `place` (`bag`, `equipped`, `overflow`, `stash` or `keys`), `cell` (in "
         "the bag or the stash, from 0, row by row), `slot` (when equipped), `unit` (if one of the "
         "roster wears it), `bound`, `rarity`. A "
         "rolled one has a `level`, and a list of `affixes`, each with `def`, `tier` and `value`.",
         write_item},
    [CHANGE_CURRENCY] = {"wallet", "CURRENCY", VISIBLE_OWNER, "A whole number.", write_currency},
    [CHANGE_QUEST] =
        {"quests", "QUEST", VISIBLE_OWNER,
         "`status` (`active`, `ready` or `done`), `progress.OBJECTIVE`, and `stage` if it has "
         "stages. One that repeats has `times`, and perhaps `again`, in milliseconds since 1970.",
         write_quest},
};
