#include "net/social/wire.h"

#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "save/character.h"

static const char *const kind_names[TIDING_KIND_COUNT] = {
    [TIDING_NODE_CAME] = "node_came",
    [TIDING_NODE_WENT] = "node_went",
    [TIDING_VARIABLES] = "variables",
    [TIDING_PROFILE] = "profile",
    [TIDING_GONE] = "gone",
    [TIDING_EFFECT] = "effect",
    [TIDING_SCHEDULE] = "schedule",
    [TIDING_WHISPER] = "whisper",
    [TIDING_PARTY_CHAT] = "party_chat",
    [TIDING_INVITE] = "invite",
    [TIDING_ACCEPT] = "accept",
    [TIDING_SEAT] = "seat",
    [TIDING_KICK] = "kick",
    [TIDING_PROMOTE] = "promote",
};

/* One that is absent is 0. */
static void write_count(struct buffer *out, const char *key, uint64_t count) {
    if (count) write_integer(out, key, (int64_t)count);
}

static uint64_t count_at(const json_t *object, const char *key) {
    return (uint64_t)number_to_count(json_number_value(json_object_get(object, key)));
}

static const void *definition_at(const struct world *world, const json_t *object, const char *key,
                                 enum kind kind) {
    const char *id = text_at(object, key);
    return id ? content_find_saved(world->content, kind, id) : NULL;
}

static void write_profile(struct buffer *out, const struct profile *profile) {
    write_count(out, "id", profile->id);
    write_text(out, "name", profile->name);
    write_text(out, "zone", profile->zone);
    write_integer(out, "level", profile->level);
    write_count(out, "host", profile->host);
    state_write_seat(out, profile->seat);
    if (profile->is_in_transit) write_bool(out, "transit", true);
}

static bool read_profile(const json_t *object, struct profile *profile) {
    *profile = (struct profile){count_at(object, "id"),
                                text_at(object, "name"),
                                text_at(object, "zone"),
                                (int64_t)count_at(object, "level"),
                                count_at(object, "host"),
                                state_read_seat(object),
                                json_is_true(json_object_get(object, "transit"))};
    return profile->id && profile->name && profile->zone;
}

static void write_bearing(struct buffer *out, const struct world *world,
                          const struct bearing *bearing) {
    if (bearing->faction) write_text(out, "faction", bearing->faction->is.id);
    write_count(out, "party", bearing->party);
    write_text(out, "effect", bearing->stamp.def->is.id);
    write_integer(out, "at", bearing->stamp.wall_ms);
    write_count(out, "by", bearing->stamp.node);
    if (!bearing->effect) return;
    write_object(out, "borne");
    state_write_effect(out, world->content, bearing->effect, world->now_ms);
    write_object_end(out);
}

static bool read_bearing(const struct world *world, const json_t *object, struct bearing *bearing) {
    const json_t *borne = json_object_get(object, "borne");
    *bearing = (struct bearing){GROUP_OF_WORLD,
                                definition_at(world, object, "faction", KIND_FACTION),
                                count_at(object, "party"),
                                {definition_at(world, object, "effect", KIND_EFFECT),
                                 (int64_t)count_at(object, "at"), count_at(object, "by")}};
    if (!bearing->stamp.def || (text_at(object, "faction") && !bearing->faction)) return false;
    if (bearing->faction) bearing->level = GROUP_OF_FACTION;
    else if (bearing->party) bearing->level = GROUP_OF_PARTY;
    if (!borne) return true;
    const struct effect effect =
        state_read_effect(world->content, bearing->stamp.def, borne, world->now_ms);
    bearing->effect = memory_copy(&effect, sizeof effect);
    return true;
}

static void write_readings(struct buffer *out, const struct tiding *tiding) {
    write_array(out, "readings");
    EACH (reading, &tiding->readings) {
        write_object(out, NULL);
        write_text(out, "variable", reading->def->is.id);
        if (tiding->hook) write_number(out, "before", reading->before);
        write_number(out, "value", reading->value);
        write_object_end(out);
    }
    write_array_end(out);
}

static void read_readings(const struct world *world, const json_t *list, struct tiding *tiding) {
    if (!json_array_size(list)) return;
    tiding->readings.at = memory_new(json_array_size(list), sizeof *tiding->readings.at);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        const struct variable_reading reading = {
            definition_at(world, each, "variable", KIND_VARIABLE),
            json_number_value(json_object_get(each, "before")),
            json_number_value(json_object_get(each, "value"))};
        if (reading.def && reading.def->scope == VARIABLE_OF_WORLD)
            tiding->readings.at[tiding->readings.count++] = reading;
    }
}

static const struct hook *find_schedule(const struct content *content, const char *key) {
    EACH (hook, &content->game.grants.hooks) {
        if (key && hook->every_ms && text_equal(hook->key, key)) return hook;
    }
    return NULL;
}

void tiding_write_members(struct buffer *out, const struct world *world,
                          const struct tiding *tiding) {
    write_text(out, "kind", kind_names[tiding->kind]);
    write_count(out, "to", tiding->to);
    write_count(out, "from", tiding->from);
    write_count(out, "hops", (uint64_t)tiding->hops);
    if (tiding->text) {
        write_text(out, "name", tiding->name);
        write_text(out, "text", tiding->text);
    }
    if (tiding->kind == TIDING_PROFILE) write_profile(out, &tiding->profile);
    else state_write_seat(out, tiding->seat);
    if (tiding->kind == TIDING_EFFECT) write_bearing(out, world, &tiding->bearing);
    if (tiding->hook) write_text(out, "hook", tiding->hook->key);
    if (tiding->readings.count) write_readings(out, tiding);
}

bool tiding_read(const struct world *world, const json_t *object, struct tiding *tiding) {
    const char *name = text_at(object, "kind");
    enum tiding_kind kind = 0;
    while (kind < TIDING_KIND_COUNT && !(name && text_equal(kind_names[kind], name))) kind++;
    *tiding =
        (struct tiding){kind, .to = count_at(object, "to"), .from = count_at(object, "from"),
                        .hops = (int64_t)count_at(object, "hops"), .seat = state_read_seat(object)};
    read_readings(world, json_object_get(object, "readings"), tiding);
    switch (kind) {
    case TIDING_PROFILE: return read_profile(object, &tiding->profile);
    case TIDING_EFFECT: return read_bearing(world, object, &tiding->bearing);
    case TIDING_SCHEDULE:
        tiding->hook = find_schedule(world->content, text_at(object, "hook"));
        return tiding->hook != NULL;
    case TIDING_WHISPER:
    case TIDING_PARTY_CHAT:
        tiding->name = text_at(object, "name");
        tiding->text = text_at(object, "text");
        return tiding->name && tiding->text;
    default: return kind != TIDING_KIND_COUNT;
    }
}

void tiding_release(const struct tiding *tiding) {
    free(tiding->readings.at);
    if (tiding->bearing.effect) effect_release(tiding->bearing.effect);
    free((struct effect *)tiding->bearing.effect);
}
