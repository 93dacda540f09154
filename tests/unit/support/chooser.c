#include "tests/unit/support/chooser.h"

#include <stdarg.h>

#include "game/battle/turns.h"

int below(const struct chooser *chooser, uint32_t bound) {
    return (int)random_below(chooser->random, bound);
}

bool one_in(const struct chooser *chooser, uint32_t odds) {
    return below(chooser, odds) == 0;
}

void say(struct chooser *chooser, const char *format, ...) {
    const size_t length = strlen(chooser->move.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(chooser->move.text + length, MOVE_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

const struct definition *any_definition(const struct chooser *chooser, enum kind kind) {
    const struct content *content = chooser->stage->content;
    const uint32_t count = content->kinds[kind].count;
    return count ? content->kinds[kind].at[below(chooser, count)] : NULL;
}

void say_id(struct chooser *chooser, const char *key, enum kind kind) {
    const struct definition *definition = any_definition(chooser, kind);
    say(chooser, ", '%s': '%s'", key, definition ? definition->id : "nothing");
}

void say_count(struct chooser *chooser, const char *key, uint32_t most) {
    say(chooser, ", '%s': %d", key, 1 + below(chooser, most));
}

void say_point(struct chooser *chooser, const char *key) {
    const struct point size = chooser->actor->zone->def->size.at;
    const double x = size.x * below(chooser, 43) / 40;
    const double y = size.y * below(chooser, 43) / 40;
    say(chooser, ", '%s': [%g, %g]", key, x, y);
}

actor_id any_actor(const struct chooser *chooser) {
    const struct stage *stage = chooser->stage;
    const struct zone *zone = chooser->actor->zone;
    if (!zone->actors.count || one_in(chooser, 6))
        return stage->players.at[below(chooser, stage->players.count)]->id;
    return zone->actors.at[below(chooser, zone->actors.count)]->id;
}

bool is_awaited(const struct actor *actor) {
    return actor->battle && turns_await(actor->battle, battle_player(actor->battle, actor->id));
}
