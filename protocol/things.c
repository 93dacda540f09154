#include "protocol/things.h"

#include "base/number.h"
#include "game/economy/ground.h"
#include "game/space/projectiles.h"
#include "game/space/volumes.h"
#include "game/world/movement.h"
#include "protocol/items.h"

enum { PLACE_DECIMALS = 4, ANGLE_DECIMALS = 6 };

static void write_place(struct buffer *out, struct point place) {
    write_point(out, "pos",
                (struct point){number_round_to(place.x, PLACE_DECIMALS),
                               number_round_to(place.y, PLACE_DECIMALS)});
}

static void write_projectile(struct buffer *out, const struct thing *thing) {
    const struct projectile *projectile = (const struct projectile *)thing;
    write_text(out, "def", projectile->def->is.id);
    write_id(out, "source", thing->owner);
    write_place(out, projectile->from);
    write_integer(out, "start", projectile->start_ms);
    write_number(out, "heading", number_round_to(projectile->heading, ANGLE_DECIMALS));
    write_number(out, "speed", projectile->speed);
    if (projectile->curve != 0)
        write_number(out, "curve", number_round_to(projectile->curve, ANGLE_DECIMALS));
    write_integer(out, "ends", (int64_t)number_ceil(projectile->ends_ms));
}

static void write_volume(struct buffer *out, const struct thing *thing) {
    const struct volume *volume = (const struct volume *)thing;
    const struct region *region = &volume->region;
    write_text(out, "def", volume->def->is.id);
    write_id(out, "source", thing->owner);
    write_text(out, "shape", area_shape_names[region->shape]);
    if (volume->follows) write_id(out, "follows", volume->follows);
    else write_place(out, region->origin);
    if (!volume->follows && region->shape != AREA_CIRCLE)
        write_number(out, "heading", number_round_to(region->bearing, ANGLE_DECIMALS));
    write_number(out, region->shape == AREA_LINE ? "length" : "radius", region->reach);
    if (region->shape == AREA_LINE) write_number(out, "width", region->width);
    if (region->shape == AREA_CONE)
        write_number(out, "angle", number_round_to(region->angle, ANGLE_DECIMALS));
    if (volume->ends_ms != FOREVER) write_integer(out, "ends", volume->ends_ms);
}

static void write_drop(struct buffer *out, const struct thing *thing) {
    const struct drop *drop = (const struct drop *)thing;
    if (drop->currency) {
        write_text(out, "currency", drop->currency->is.id);
        write_integer(out, "count", drop->item.count);
    } else item_write_members(out, &drop->item);
    write_place(out, thing->at);
    write_integer(out, "ends", drop->end.at_ms);
}

const struct thing_spec thing_specs[THING_KIND_COUNT] = {
    [THING_PROJECTILE] = {"projectiles",
                          "`def`, `source`, `speed` and `ends`. It was at `pos` at the time "
                          "`start`, flying at `heading` (radians), which turns by `curve` each "
                          "second. One that homes is sent again when it turns.",
                          write_projectile},
    [THING_DROP] = {"drops",
                    "`pos`, `ends`, `count`, and `currency` or an item's `def` and roll. A player "
                    "sees only those that it may pick up.",
                    write_drop},
    [THING_VOLUME] = {"volumes",
                      "`def`, `source`, `shape`, its sizes (`angle` in radians) and perhaps "
                      "`ends`. It has `pos` and `heading`, or else takes those of the actor that "
                      "it `follows`. By the volume's `visible`.",
                      write_volume},
};

static bool is_in_use(const struct content *content, enum thing_kind kind) {
    if (kind == THING_DROP) return content->game.loot.dropping || content->loot.count;
    return kind == THING_PROJECTILE ? content->projectiles.count : content->volumes.count;
}

/* Rises whenever what a viewer in the zone is to be told may have changed. */
static uint64_t layout_of(const struct world *world, const struct zone *zone) {
    return zone->things_layout + zone->layout + world->hidings;
}

bool things_are_stale(const struct views *views, const struct viewer *viewer) {
    const struct zone *zone = viewer->looked_zone;
    if (!viewer->things.count && !zone->things) return false;
    return zone->hidden || zone != viewer->things_zone ||
           layout_of(views->world, zone) != viewer->things_layout ||
           ((zone->flying || zone->moving) && views->world->now_ms != viewer->things_ms);
}

static int compare_ids(const void *left, const void *right) {
    const uint64_t a = ((const struct seen_thing *)left)->id;
    const uint64_t b = ((const struct seen_thing *)right)->id;
    return a < b ? -1 : a > b;
}

static int compare_claims(const void *left, const void *right) {
    const bool a = ((const struct seen_thing *)left)->kind == THING_VOLUME;
    const bool b = ((const struct seen_thing *)right)->kind == THING_VOLUME;
    return a != b ? b - a : -compare_ids(left, right);
}

/* By id. Past the limit, volumes come before projectiles, and the newer before the older. */
static void find_things(struct views *views, const struct actor *self) {
    const struct point here = actor_position(views->world, self);
    const double radius = self->zone->def->view_radius;
    things_search(self->zone, here, radius, &views->spots);
    views->things.count = 0;
    EACH_POINTER (spot, &views->spots) {
        const struct thing *thing = OWNER_OF_SPOT(struct thing, spot);
        const double size = thing->kind == THING_VOLUME ? thing->extent : 0;
        if (point_distance(here, thing->at) <= radius + size &&
            thing_is_for(views->world, thing, self))
            array_push(&views->things, (struct seen_thing){thing->id, thing->version, thing->kind});
    }
    if (views->things.count > THINGS_IN_VIEW_MAX) {
        array_sort(&views->things, compare_claims);
        views->things.count = THINGS_IN_VIEW_MAX;
    }
    array_sort(&views->things, compare_ids);
}

static void write_kind(struct views *views, const struct viewer *viewer, enum thing_kind kind) {
    struct buffer *out = &views->state;
    char id[NUMBER_TEXT_BYTES];
    const size_t before = out->length;
    write_object(out, thing_specs[kind].name);
    const size_t empty = out->length;
    uint32_t next = 0;
    for (uint32_t i = 0; i <= views->things.count; i++) {
        const struct seen_thing *now = i < views->things.count ? &views->things.at[i] : NULL;
        for (; next < viewer->things.count && (!now || viewer->things.at[next].id < now->id);
             next++) {
            if (viewer->things.at[next].kind == kind)
                write_null(out, format_id(id, viewer->things.at[next].id));
        }
        if (!now) break;
        const struct seen_thing *told =
            next < viewer->things.count && viewer->things.at[next].id == now->id
                ? &viewer->things.at[next++]
                : NULL;
        if (now->kind != kind || (told && told->version == now->version)) continue;
        write_object(out, format_id(id, now->id));
        thing_specs[kind].write(out, id_map_get(&views->world->things, now->id));
        write_object_end(out);
    }
    const bool is_new = viewer->owed_everything ||
                        (views->old_world && !is_in_use(views->old_world->content, kind));
    if (out->length == empty && !is_new) out->length = before;
    else write_object_end(out);
}

void things_write(struct views *views, struct viewer *viewer) {
    if (viewer->owed_everything) viewer->things.count = 0;
    else if (!views->old_world && !things_are_stale(views, viewer)) return;
    const struct actor *self = actor_find(views->world, viewer->self->id);
    find_things(views, self);
    for (enum thing_kind kind = 0; kind < THING_KIND_COUNT; kind++) {
        const bool is_used = is_in_use(views->world->content, kind);
        if (is_used) write_kind(views, viewer, kind);
        else if (views->old_world && is_in_use(views->old_world->content, kind))
            write_null(&views->state, thing_specs[kind].name);
    }
    viewer->things.count = 0;
    EACH (thing, &views->things) array_push(&viewer->things, *thing);
    viewer->things_zone = self->zone;
    viewer->things_layout = layout_of(views->world, self->zone);
    viewer->things_ms = views->world->now_ms;
}
