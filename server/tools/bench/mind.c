#include "tools/bench/mind.h"

#include "base/text.h"
#include "tools/bench/skim.h"

enum { ROAMING_SPAN = 16, ERRAND_SECONDS = 6, DRAWS_MAX = 8 };

#define REPORTED_STEP 0.05

const char *const pursuit_names[PURSUIT_COUNT] = {"move", "cast", "equip", "quest"};

const char *const deed_ops[DEED_COUNT] = {
    [DEED_MOVE] = "move",
    [DEED_REPORT] = "move.report",
    [DEED_CAST] = "cast",
    [DEED_EQUIP] = "equip",
    [DEED_UNEQUIP] = "unequip",
    [DEED_TALK] = "talk",
    [DEED_ACCEPT] = "quest.accept",
    [DEED_TURN_IN] = "quest.turn_in",
    [DEED_ABANDON] = "quest.abandon",
    [DEED_PING] = "ping",
};

struct turn {
    struct mind *mind;
    const struct lore *lore;
    const json_t *self;
    struct point pos;
    double now;
    enum pursuit pursuit;
    struct buffer *out;
    struct deed deed;
};

/* Picks evenly among things that are offered one by one. */
struct pick {
    const char *id;
    uint64_t offered;
};

static void offer(struct turn *turn, struct pick *pick, const char *id) {
    if (!random_below(&turn->mind->random, ++pick->offered)) pick->id = id;
}

/* Each function that may take the turn tells whether it has. */
static bool settle_on(struct turn *turn, enum deed_kind kind, const char *field, const char *id) {
    turn->deed.kind = kind;
    if (field) write_text(turn->out, field, id);
    return true;
}

/* As settle_on, and keeps the catalogue's copy of the id, which outlasts the state's. */
static bool settle_on_def(struct turn *turn, enum deed_kind kind, const char *field,
                          const char *plural, const char *id) {
    void *entry = id ? json_object_iter_at(member(turn->lore->catalog, plural), id) : NULL;
    if (!entry) return false;
    turn->deed.subject = json_object_iter_key(entry);
    return settle_on(turn, kind, field, id);
}

static void write_coordinates(struct buffer *out, const char *key, struct point point) {
    write_array(out, key);
    write_number(out, NULL, round(point.x * 100) / 100);
    write_number(out, NULL, round(point.y * 100) / 100);
}

static double distance_to(const struct turn *turn, struct point to) {
    return hypot(to.x - turn->pos.x, to.y - turn->pos.y);
}

static bool walk(struct turn *turn, struct point to) {
    if (!text_at_is(turn->mind->zone, "movement", "client")) {
        write_coordinates(turn->out, "to", to);
        write_array_end(turn->out);
        return settle_on(turn, DEED_MOVE, NULL, NULL);
    }
    /* A step so short that no game's speed forbids it. */
    const double share = REPORTED_STEP / fmax(REPORTED_STEP, distance_to(turn, to));
    write_coordinates(turn->out, "pos",
                      (struct point){turn->pos.x + (to.x - turn->pos.x) * share,
                                     turn->pos.y + (to.y - turn->pos.y) * share});
    write_number(turn->out, NULL, json_number_value(json_array_get(member(turn->self, "pos"), 2)));
    write_array_end(turn->out);
    return settle_on(turn, DEED_REPORT, NULL, NULL);
}

static struct point spot_near(struct turn *turn, struct point middle, double span) {
    struct random *random = &turn->mind->random;
    for (int draw = 0; draw < DRAWS_MAX; draw++) {
        struct point spot = middle;
        spot.x += (random_fraction(random) - 0.5) * span;
        spot.y += (random_fraction(random) - 0.5) * span;
        if (lore_is_open(turn->mind->zone, spot)) return spot;
    }
    return middle;
}

static bool roam(struct turn *turn) {
    return walk(turn, spot_near(turn, turn->mind->home, ROAMING_SPAN));
}

static struct point pos_of(const struct turn *turn, const char *other) {
    return point_at(member(turn->mind->sight.others, other), "pos");
}

static bool is_in_reach(const struct turn *turn, const char *other, double range) {
    return distance_to(turn, pos_of(turn, other)) <= range;
}

/* It has one errand at a time. */
static bool approach(struct turn *turn, const char *other) {
    struct mind *mind = turn->mind;
    if (turn->now >= mind->errand_ends) {
        mind->errand = turn->pursuit;
        mind->errand_ends = turn->now + ERRAND_SECONDS;
    }
    return mind->errand == turn->pursuit && walk(turn, pos_of(turn, other));
}

/* The nearest that lives and is of that definition or, with none, is an enemy. */
static const char *find_other(const struct turn *turn, const char *def) {
    const char *nearest = NULL;
    double least = INFINITY;
    const char *id = NULL;
    json_t *other = NULL;
    EACH_MEMBER (turn->mind->sight.others, id, other) {
        const double distance = distance_to(turn, point_at(other, "pos"));
        if (json_is_true(member(other, "dead")) || distance >= least) continue;
        if (def ? !text_at_is(other, "def", def)
                : !lore_are_enemies(turn->lore, text_at(turn->self, "def"), text_at(other, "def")))
            continue;
        nearest = id;
        least = distance;
    }
    return nearest;
}

/* A cost or a range that is a formula is left for the server to judge. */
static bool is_ready(const struct turn *turn, const char *id, const json_t *ability) {
    if (!ability || (member(ability, "passive") && !member(ability, "actions")) ||
        member(member(turn->self, "cooldowns"), id))
        return false;
    const json_t *shares = member(ability, "shares");
    for (size_t i = 0; i < json_array_size(shares); i++) {
        const char *shared = json_string_value(json_array_get(shares, i));
        if (member(member(turn->self, "shared_cooldowns"), shared)) return false;
    }
    const char *pool = NULL;
    json_t *cost = NULL;
    EACH_MEMBER (member(ability, "cost"), pool, cost) {
        const json_t *held = member(member(turn->self, "pools"), pool);
        if (held && json_number_value(held) < json_number_value(cost)) return false;
    }
    return true;
}

static bool cast(struct turn *turn) {
    const char *enemy = find_other(turn, NULL);
    struct pick pick = {0};
    const char *id = NULL;
    json_t *known = NULL;
    EACH_MEMBER (member(turn->self, "abilities"), id, known) {
        const json_t *ability = lore_find(turn->lore, "abilities", id);
        if (is_ready(turn, id, ability) && (enemy || !text_at_is(ability, "target", "enemy")))
            offer(turn, &pick, id);
    }
    if (!pick.id) return false;
    const json_t *ability = lore_find(turn->lore, "abilities", pick.id);
    const double range = json_number_value(member(ability, "range"));
    if (text_at_is(ability, "target", "enemy")) {
        if (range > 0 && !is_in_reach(turn, enemy, range)) return approach(turn, enemy);
        write_text(turn->out, "target", enemy);
    } else if (text_at_is(ability, "target", "any")) {
        write_text(turn->out, "target", turn->mind->sight.id);
    } else if (text_at_is(ability, "target", "point")) {
        write_coordinates(turn->out, "pos", spot_near(turn, turn->pos, range > 0 ? range : 2));
        write_array_end(turn->out);
    }
    return settle_on(turn, DEED_CAST, "ability", pick.id);
}

/* Puts on something from its bag, or takes off something that it wears. */
static bool dress(struct turn *turn) {
    struct pick pick = {0};
    const char *id = NULL;
    json_t *item = NULL;
    EACH_MEMBER (turn->mind->sight.items, id, item) {
        if (!member(item, "unit") &&
            member(lore_find(turn->lore, "items", text_at(item, "def")), "slot") &&
            (text_at_is(item, "place", "bag") || text_at_is(item, "place", "equipped")))
            offer(turn, &pick, id);
    }
    item = member(turn->mind->sight.items, pick.id);
    if (text_at_is(item, "place", "equipped"))
        return settle_on_def(turn, DEED_UNEQUIP, "slot", "slots", text_at(item, "slot"));
    return settle_on_def(turn, DEED_EQUIP, "item", "items", text_at(item, "def"));
}

static double talk_range(const struct turn *turn) {
    return json_number_value(member(member(turn->lore->catalog, "game"), "talk_range"));
}

/* `role` is the field of the quest that names whom it must be near, if anyone. */
static bool see_about(struct turn *turn, enum deed_kind kind, const char *quest, const char *role) {
    const char *def = text_at(lore_find(turn->lore, "quests", quest), role);
    const char *other = def ? find_other(turn, def) : NULL;
    if (def && !other) return false;
    if (other && !is_in_reach(turn, other, talk_range(turn))) return approach(turn, other);
    return settle_on_def(turn, kind, "quest", "quests", quest);
}

/* Talking is the one objective that it sets out to meet. */
static bool further(struct turn *turn, const char *quest, const json_t *state) {
    const char *id = NULL;
    json_t *objective = NULL;
    EACH_MEMBER (member(lore_find(turn->lore, "quests", quest), "objectives"), id, objective) {
        const char *def = text_at(objective, "talk");
        const char *other = def ? find_other(turn, def) : NULL;
        if (!other || json_number_value(member(member(state, "progress"), id)) > 0) continue;
        return is_in_reach(turn, other, talk_range(turn))
                   ? settle_on(turn, DEED_TALK, "actor", other)
                   : approach(turn, other);
    }
    return settle_on_def(turn, DEED_ABANDON, "quest", "quests", quest);
}

/* It cannot work out what a quest `requires`, so it tries such a one only as a last resort. */
static void offer_quests(struct turn *turn, const char *giver, struct pick picks[2]) {
    const json_t *quests = member(turn->lore->offerers, giver);
    for (size_t i = 0; i < json_array_size(quests); i++) {
        const char *id = json_string_value(json_array_get(quests, i));
        const json_t *def = lore_find(turn->lore, "quests", id);
        if (!member(turn->mind->sight.quests, id) || text_at_is(def, "repeat", "always"))
            offer(turn, &picks[member(def, "requires") != NULL], id);
    }
}

static bool quest(struct turn *turn) {
    const char *id = NULL;
    json_t *value = NULL;
    EACH_MEMBER (turn->mind->sight.quests, id, value) {
        if (text_at_is(value, "status", "ready"))
            return see_about(turn, DEED_TURN_IN, id, "turn_in");
        if (text_at_is(value, "status", "active")) return further(turn, id, value);
    }
    struct pick picks[2] = {0};
    offer_quests(turn, "", picks);
    EACH_MEMBER (turn->mind->sight.others, id, value)
        offer_quests(turn, text_at(value, "def"), picks);
    return see_about(turn, DEED_ACCEPT, picks[0].id ? picks[0].id : picks[1].id, "giver");
}

static bool pursue(struct turn *turn, enum pursuit pursuit) {
    static bool (*const ways[PURSUIT_COUNT])(struct turn *) = {roam, cast, dress, quest};
    struct mind *mind = turn->mind;
    turn->pursuit = pursuit;
    const bool has_acted = ways[pursuit](turn);
    const bool walks = turn->deed.kind == DEED_MOVE || turn->deed.kind == DEED_REPORT;
    if (pursuit == mind->errand && !walks) mind->errand_ends = 0;
    return has_acted;
}

static enum pursuit draw_pursuit(struct mind *mind, const struct mix *mix) {
    uint64_t total = 0;
    for (enum pursuit each = 0; each < PURSUIT_COUNT; each++) total += mix->weights[each];
    enum pursuit pursuit = 0;
    for (uint64_t drawn = random_below(&mind->random, total); drawn >= mix->weights[pursuit];)
        drawn -= mix->weights[pursuit++];
    return pursuit;
}

struct deed mind_choose(struct mind *mind, const struct lore *lore, const struct mix *mix,
                        double now, struct buffer *out) {
    const json_t *self = mind->sight.self;
    struct turn turn = {
        mind, lore, self, point_at(self, "pos"), now, .out = out, .deed = {DEED_PING}};
    const json_t *zone = lore_find(lore, "zones", text_at(self, "zone"));
    if (zone != mind->zone) mind->home = turn.pos;
    mind->zone = zone;
    if (member(self, "dead") || member(self, "downed")) return turn.deed;

    enum pursuit pursuit = draw_pursuit(mind, mix);
    if (now < mind->errand_ends && (pursuit == PURSUIT_MOVE || !member(self, "motion")))
        pursuit = mind->errand;
    if (pursue(&turn, pursuit) || (now < mind->errand_ends && pursue(&turn, mind->errand)))
        return turn.deed;
    if (mix->weights[PURSUIT_MOVE]) roam(&turn);
    return turn.deed;
}

static bool wears(const struct mind *mind, const char *def) {
    const char *slot = NULL;
    json_t *worn = NULL;
    EACH_MEMBER (member(mind->sight.self, "equipment"), slot, worn) {
        if (text_at_is(worn, "def", def)) return true;
    }
    return false;
}

bool mind_sees_done(const struct mind *mind, struct deed deed, struct span result) {
    const json_t *quest = member(mind->sight.quests, deed.subject);
    switch (deed.kind) {
    case DEED_CAST: return skim_find(result, "queued").bytes;
    case DEED_EQUIP: return wears(mind, deed.subject);
    case DEED_UNEQUIP: return !member(member(mind->sight.self, "equipment"), deed.subject);
    case DEED_ACCEPT: return quest;
    case DEED_TURN_IN: return text_at_is(quest, "status", "done");
    case DEED_ABANDON: return !text_at_is(quest, "status", "active");
    default: return true;
    }
}
