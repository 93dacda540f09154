/* Zones: their walls, spawns, regions, doors and encounters. */
#include <strings.h>

#include "content/catalog_zones.h"
#include "content/kinds/shapes.h"
#include "content/maps/solids.h"
#include "content/path.h"

enum { VIEW_LIMIT_MAX = 2000, CORNERS_MAX = 1024 };
#define ZONE_SIZE_MAX 1e9
/* A region that is only a point is a square this wide around it. */
#define SPOT_WIDTH 1.0

static const struct shape spawn_shape = {
    .title = "spawn",
    .size = sizeof(struct spawn_def),
    .fields = FIELDS(
        {AT(spawn_def, actor), FIELD_REF, "What stands here.", .required = true,
         .kind = KIND_ACTOR},
        {AT(spawn_def, pos), FIELD_POINT, "Where.", .required = true},
        {AT(spawn_def, facing), FIELD_NUMBER, "In degrees, from the x axis towards the y axis.",
         .fallback = "0", .min = -360, .max = 360},
        {AT(spawn_def, level), FIELD_WHOLE, "In place of the actor's own level.", .min = 1,
         .max = LEVEL_MAX},
        {NAMED("respawn", spawn_def, respawn_ms), FIELD_SECONDS,
         "How long after its death a new one replaces the corpse. With none, it stays dead until a "
         "restart.",
         .min = 0.001},
        {AT(spawn_def, elite), FIELD_REF, "It is an elite of this kind.", .kind = KIND_ELITE},
        {AT(spawn_def, elite_chance), FIELD_NUMBER, "With this chance, each time.", .fallback = "1",
         .max = 1}),
};

#define OUTLINE_FIELDS(type) \
    {NAMED("pos", type, outline.pos), FIELD_POINT, \
     "Its top left corner; or with no `size`, the middle of a square of one unit."}, \
        {NAMED("size", type, outline.size), FIELD_POINT, "Its width and height."}, { \
        NAMED("points", type, outline.points), FIELD_POINTS, \
            "In place of those two: the corners of a polygon." \
    }

static void check_outline(struct reader *reader, struct outline *outline) {
    if (reader_has(reader, "pos") == reader_has(reader, "points"))
        reader_error(reader, NULL, "needs either 'pos' or 'points'");
    if (outline->points.at && (outline->points.count < 3 || outline->points.count > CORNERS_MAX))
        reader_error(reader, "points", "a polygon has 3 to %d corners", CORNERS_MAX);
    if (outline->size.given && fmin(outline->size.at.x, outline->size.at.y) <= 0)
        reader_error(reader, "size", "width and height must be above 0");
    const struct point size =
        outline->size.given ? outline->size.at : (struct point){SPOT_WIDTH, SPOT_WIDTH};
    const double inset = outline->size.given ? 0 : SPOT_WIDTH / 2;
    const struct point at = {outline->pos.at.x - inset, outline->pos.at.y - inset};
    const struct point box[] = {
        at, {at.x + size.x, at.y}, {at.x + size.x, at.y + size.y}, {at.x, at.y + size.y}};
    outline->count = outline->points.at ? outline->points.count : COUNT_OF(box);
    struct point *corners = arena_new(reader->arena, outline->count, sizeof *corners);
    outline->low = (struct point){INFINITY, INFINITY};
    outline->high = (struct point){-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < outline->count; i++) {
        corners[i] = outline->points.at ? outline->points.at[i].at : box[i];
        if (fmax(fabs(corners[i].x), fabs(corners[i].y)) > 2 * ZONE_SIZE_MAX) {
            reader_error(reader, NULL, "it lies far outside any zone");
            corners[i] = (struct point){0};
        }
        outline->low =
            (struct point){fmin(outline->low.x, corners[i].x), fmin(outline->low.y, corners[i].y)};
        outline->high = (struct point){fmax(outline->high.x, corners[i].x),
                                       fmax(outline->high.y, corners[i].y)};
    }
    outline->corners = corners;
}

bool outline_contains(const struct outline *outline, struct point point) {
    if (point.x < outline->low.x || point.x > outline->high.x || point.y < outline->low.y ||
        point.y > outline->high.y)
        return false;
    if (!outline->points.count) return true;
    bool is_inside = false;
    for (uint32_t i = 0, before = outline->count - 1; i < outline->count; before = i++) {
        const struct point a = outline->corners[before];
        const struct point b = outline->corners[i];
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
            is_inside = !is_inside;
    }
    return is_inside;
}

const struct shape destination_shape = {
    .size = sizeof(struct destination),
    .fields = FIELDS({AT(destination, zone), FIELD_REF, "By default, the same zone.",
                      .kind = KIND_ZONE, .shown = true},
                     {AT(destination, pos), FIELD_POINT, "Where in it. By default, its middle."},
                     {AT(destination, region), FIELD_WORD, "Or the middle of this region of it."}),
};

static void check_site(struct reader *reader, void *value) {
    struct site_def *site = value;
    check_outline(reader, &site->outline);
    site->word = reader_word(reader, site->id);
    if (reader_has(reader, "to") && !site->to.zone && !site->to.pos.given && !site->to.region)
        reader_error(reader, "to", "a portal needs a zone, a region or a position to lead to");
    if (reader_has(reader, "to") && !site->to.zone)
        site->to.zone = (const struct zone_def *)reader->definition;
    if (reader_has(reader, "requires") && !reader_has(reader, "to"))
        reader_error(reader, "requires", "'requires' is for a portal, which has a 'to'");
}

static const struct shape site_shape = {
    .title = "region",
    .size = sizeof(struct site_def),
    .scope = SCOPE_ACTION,
    .check = check_site,
    .show = catalog_show_region,
    .fields =
        FIELDS(OUTLINE_FIELDS(site_def),
               {AT(site_def, name), FIELD_TEXT, "What players see it called.", .shown = true},
               {AT(site_def, to), FIELD_OBJECT, "A portal's other end.",
                .shape = &destination_shape, .shown = true},
               {NAMED("requires", site_def, requirement), FIELD_FORMULA,
                "With `to` it is a portal, which takes a player that walks in, if this holds.",
                .scope = SCOPE_CONDITION},
               {AT(site_def, on_enter), FIELD_ACTIONS, "Runs for a player that comes in."},
               {AT(site_def, on_leave), FIELD_ACTIONS,
                "Runs for a player that goes out, and stays in the zone."}),
};

static void check_door(struct reader *reader, void *value) {
    struct door_def *door = value;
    check_outline(reader, &door->outline);
    door->word = reader_word(reader, door->id);
    reader->load->content->has_doors = true;
}

static const struct shape door_shape = {
    .title = "gate",
    .size = sizeof(struct door_def),
    .check = check_door,
    .show = catalog_show_door,
    .fields = FIELDS(OUTLINE_FIELDS(door_def),
                     {AT(door_def, open), FIELD_BOOL, "It starts open.", .shown = true}),
};

static void check_wall(struct reader *reader, void *value) {
    check_outline(reader, &((struct wall_def *)value)->outline);
}

static const struct shape wall_shape = {.title = "wall",
                                        .size = sizeof(struct wall_def),
                                        .check = check_wall,
                                        .fields = FIELDS(OUTLINE_FIELDS(wall_def))};

static const struct shape encounter_shape = {
    .title = "encounter",
    .size = sizeof(struct encounter_def),
    .scope = SCOPE_ACTION,
    .fields = FIELDS(
        {AT(encounter_def, spawns), FIELD_NAMES,
         "Those that fight as one. It starts when any of them does, and none respawns meanwhile.",
         .required = true},
        {AT(encounter_def, region), FIELD_WORD,
         "Its players count only while they are here. By default, anywhere in the zone."},
        {NAMED("patience", encounter_def, patience_ms), FIELD_SECONDS,
         "How long it goes on with none of its players alive there. Then all its spawns are "
         "replaced.",
         .fallback = "3"},
        {AT(encounter_def, on_start), FIELD_ACTIONS,
         "Runs with its first spawn as the holder, and the player as the target."},
        {AT(encounter_def, on_reset), FIELD_ACTIONS,
         "Runs with its first spawn, now new, as the holder."},
        {AT(encounter_def, on_win), FIELD_ACTIONS,
         "Runs when all are dead, with its first spawn as the holder."}),
};

const struct site_def *zone_site(const struct zone_def *zone, const char *word) {
    EACH (site, &zone->sites) {
        if (site->word == word) return site;
    }
    return NULL;
}

const struct door_def *zone_door(const struct zone_def *zone, const char *word) {
    EACH (door, &zone->doors) {
        if (door->word == word) return door;
    }
    return NULL;
}

bool zone_is_walkable(const struct zone_def *zone, struct point point) {
    struct doors all;
    memset(&all, 0xff, sizeof all);
    return zone_contains(zone, point) &&
           !(zone->terrain && terrain_is_solid(zone->terrain, &all, point));
}

bool zone_plan_terrain(const struct zone_def *zone, struct terrain_plan *plan,
                       struct error *error) {
    bool ok = true;
    *plan = (struct terrain_plan){zone->size.at.x, zone->size.at.y, zone->origin.at};
    EACH_POINTER (layer, &zone->solid) {
        if (zone->map) ok &= map_add_solid_layer(zone->map, layer, zone->tile_shapes, plan, error);
    }
    for (uint32_t i = 0; zone->map && i < zone->map->objects.count; i++) {
        if (strcasecmp(zone->map->objects.at[i].class_name, "wall") == 0)
            map_add_solid_object(&zone->map->objects.at[i], 0, plan);
    }
    EACH (wall, &zone->walls) {
        if (wall->outline.count >= 3)
            array_push(&plan->shapes,
                       (struct terrain_shape){wall->outline.corners, wall->outline.count, true});
    }
    EACH (door, &zone->doors) {
        const uint32_t number = (uint32_t)(door - zone->doors.at) + 1;
        if (door->outline.count >= 3 && number <= TERRAIN_DOORS_MAX)
            array_push(&plan->shapes, (struct terrain_shape){door->outline.corners,
                                                             door->outline.count, true, number});
    }
    return ok;
}

static void make_terrain(struct reader *reader, struct zone_def *zone) {
    struct terrain_plan plan;
    struct error error;
    if (zone->solid.count && !reader_has(reader, "map"))
        reader_error(reader, "solid", "'solid' needs a 'map'");
    if (!zone_plan_terrain(zone, &plan, &error)) reader_error(reader, "solid", "%s", error.message);
    if (plan.layers.count || plan.shapes.count) zone->terrain = terrain_make(reader->arena, &plan);
    terrain_plan_free(&plan);
}

static const struct site_def *find_site(struct reader *reader, const struct zone_def *zone,
                                        const char *word) {
    struct nearest nearest = {.wanted = word};
    const struct site_def *found = zone_site(zone, word);
    if (found || (zone->map_name && !zone->map)) return found;
    EACH (site, &zone->sites) nearest_offer(&nearest, site->id);
    reader_error(reader, "region", "the zone '%s' has no region '%s'%s", zone->is.id, word,
                 nearest_hint(&nearest));
    return NULL;
}

static void link_encounter(struct reader *reader, struct zone_def *zone,
                           struct encounter_def *encounter) {
    if (encounter->region) encounter->site = find_site(reader, zone, encounter->region);
    if (encounter->spawns.at && !encounter->spawns.count)
        reader_error(reader, "spawns", "needs at least one spawn");
    EACH_POINTER (id, &encounter->spawns) {
        struct nearest nearest = {.wanted = id};
        EACH (spawn, &zone->spawns) nearest_offer(&nearest, spawn->id);
        struct spawn_def *found = NULL;
        EACH (spawn, &zone->spawns) found = text_equal(spawn->id, id) ? spawn : found;
        if (found && found->encounter)
            reader_error(reader, "spawns", "'%s' is in the encounter '%s' already", id,
                         found->encounter->id);
        else if (found) found->encounter = encounter;
        else if (!zone->map_name || zone->map)
            reader_error(reader, "spawns", "this zone has no spawn '%.80s'%s", id,
                         nearest_hint(&nearest));
    }
}

static size_t go_into(struct reader *reader, const char *key, const char *id) {
    const size_t mark = path_add_key(&reader->path, key);
    path_add_key(&reader->path, id);
    return mark;
}

static void check_zone(struct reader *reader, void *value) {
    struct zone_def *zone = value;
    const struct point size = zone->size.at;
    const struct point levels = zone->levels.at;
    if (!reader_has(reader, "size") && !reader_has(reader, "map"))
        reader_error(reader, NULL, "'size' is missing");
    if (zone->size.given && (fmin(size.x, size.y) <= 0 || fmax(size.x, size.y) > ZONE_SIZE_MAX)) {
        reader_error(reader, "size", "width and height must be above 0, and at most %g",
                     ZONE_SIZE_MAX);
        zone->size.given = false;
    }
    if (fmax(fabs(zone->origin.at.x), fabs(zone->origin.at.y)) > ZONE_SIZE_MAX) {
        reader_error(reader, "origin", "must be within %g of [0, 0]", ZONE_SIZE_MAX);
        zone->size.given = false;
    }
    if (zone->levels.given && (levels.x < 1 || levels.x > levels.y || levels.y > LEVEL_MAX))
        reader_error(reader, "levels", "levels are [lowest, highest], from 1");
    if (zone->doors.count > TERRAIN_DOORS_MAX)
        reader_error(reader, "doors", "a zone has at most %d doors", TERRAIN_DOORS_MAX);
    if (zone->sites.count > SITES_MAX)
        reader_error(reader, "regions", "a zone has at most %d regions", SITES_MAX);
    if (reader_has(reader, "return_to") && !zone->return_to.zone) zone->return_to.zone = zone;
    if (zone->size.given) make_terrain(reader, zone);
    EACH (spawn, &zone->spawns) {
        const size_t mark = go_into(reader, "spawns", spawn->id);
        check_in_zone(reader, "pos", zone, spawn->pos);
        reader->path.length = mark;
    }
    EACH (encounter, &zone->encounters) {
        const size_t mark = go_into(reader, "encounters", encounter->id);
        link_encounter(reader, zone, encounter);
        reader->path.length = mark;
    }
}

const struct shape zone_shape = {
    .size = sizeof(struct zone_def),
    .check = check_zone,
    .show = catalog_show_zone,
    .expand = zone_add_map_objects,
    .fields = FIELDS(
        {AT(zone_def, size), FIELD_POINT, "Its width and height. By default, its map's.",
         .shown = true},
        {AT(zone_def, origin), FIELD_POINT,
         "Its top left corner. By default `[0, 0]`, or as far as an infinite map's chunks go left "
         "of and above that.",
         .shown = true},
        {NAMED("map", zone_def, map_name), FIELD_TEXT,
         "A Tiled map, such as `maps/town.tmj`. One tile is one unit."},
        {AT(zone_def, solid), FIELD_NAMES, "The map's layers or groups that block."},
        {AT(zone_def, tile_shapes), FIELD_BOOL,
         "A solid tile that has collision shapes in its tileset blocks with those, and not with "
         "its whole cell."},
        {AT(zone_def, walls), FIELD_LIST, "More that blocks.", .shape = &wall_shape},
        {AT(zone_def, doors), FIELD_MAP, "What blocks until the action `door` opens it.",
         .shape = &door_shape, .shown = true},
        {NAMED("regions", zone_def, sites), FIELD_MAP, "Places with a name, and portals.",
         .shape = &site_shape, .shown = true},
        {AT(zone_def, spawns), FIELD_MAP, "The actors that it starts with.", .shape = &spawn_shape},
        {AT(zone_def, encounters), FIELD_MAP,
         "Fights that start again when their players are gone.", .shape = &encounter_shape},
        {AT(zone_def, instanced), FIELD_BOOL,
         "Each party, or player with none, gets a copy of its own.", .shown = true},
        {NAMED("empty", zone_def, empty_ms), FIELD_SECONDS,
         "How long a copy lasts with no player in it.", .fallback = "300"},
        {AT(zone_def, return_to), FIELD_OBJECT,
         "Where a player goes that died here, or whose copy is gone. By default, the start.",
         .shape = &destination_shape},
        {AT(zone_def, levels), FIELD_POINT,
         "The lowest and highest level of monsters whose `scaling` is `bounded`.", .shown = true},
        {AT(zone_def, pvp), FIELD_CHOICE,
         "Players are enemies as their factions say; never; or always, but for their party.",
         .choices = CHOICES("factions", "none", "all"), .fallback = "\"factions\"", .shown = true},
        {AT(zone_def, movement), FIELD_CHOICE,
         "Who moves players. With `client`, they send `move.report`, and positions have a third "
         "number.",
         .choices = CHOICES("server", "client"), .fallback = "\"server\"", .shown = true},
        {AT(zone_def, speed_tolerance), FIELD_NUMBER,
         "How much faster than its speed a client may seem.", .fallback = "0.1", .max = 10},
        {AT(zone_def, view_radius), FIELD_NUMBER, "How far a player sees.", .fallback = "30",
         .shown = true},
        {AT(zone_def, view_limit), FIELD_WHOLE,
         "The most others that a player sees: those that are not players first, then the nearest.",
         .fallback = "200", .max = VIEW_LIMIT_MAX},
        {AT(zone_def, cell_size), FIELD_NUMBER,
         "The grid by which actors are found. It changes only speed: make it about the size of "
         "your usual area.",
         .fallback = "4", .min = 0.5, .max = ZONE_SIZE_MAX}),
};

void destination_check(struct reader *reader, struct destination *destination) {
    const struct zone_def *zone = destination->zone;
    if (!zone) return;
    if (destination->pos.given && destination->region)
        reader_error(reader, "region", "give 'pos' or 'region', not both");
    const struct site_def *site =
        destination->region ? find_site(reader, zone, destination->region) : NULL;
    const struct outline whole = {.low = zone->origin.at, .high = zone_point(zone, 1, 1)};
    const struct outline *around = site ? &site->outline : &whole;
    const bool is_said = destination->pos.given || site;
    if (!destination->pos.given)
        destination->pos = (struct optional_point){
            true, {(around->low.x + around->high.x) / 2, (around->low.y + around->high.y) / 2}};
    if (is_said) check_in_zone(reader, site ? "region" : "pos", zone, destination->pos);
}

static const void *resolve(struct reader *reader, const char *name, bool is_door,
                           struct error *error) {
    const char *word = reader_word(reader, name);
    if (reader->load) {
        array_push(&reader->load->site_uses,
                   (struct site_use){
                       word, arena_copy_text(reader->arena, buffer_text(&reader->path)), is_door});
        return word;
    }
    EACH_POINTER (zone, &reader->content->zones) {
        if (is_door ? zone_door(zone, word) != NULL : zone_site(zone, word) != NULL) return word;
    }
    error_set(error, ERROR_NOT_FOUND, NULL, "no zone has the %s '%.80s'",
              is_door ? "door" : "region", name);
    return NULL;
}

const void *regions_resolve(struct reader *reader, const char *name, struct error *error) {
    return resolve(reader, name, false, error);
}

const void *doors_resolve(struct reader *reader, const char *name, struct error *error) {
    return resolve(reader, name, true, error);
}

static void check_site_use(struct reader *reader, const struct site_use *use) {
    struct nearest nearest = {.wanted = use->word};
    EACH_POINTER (zone, &reader->content->zones) {
        if ((zone->map_name && !zone->map) || (use->is_door ? zone_door(zone, use->word) != NULL
                                                            : zone_site(zone, use->word) != NULL))
            return;
    }
    EACH_POINTER (zone, &reader->content->zones) {
        for (uint32_t i = 0; i < (use->is_door ? zone->doors.count : zone->sites.count); i++)
            nearest_offer(&nearest, use->is_door ? zone->doors.at[i].id : zone->sites.at[i].id);
    }
    reader_set_path(reader, use->path);
    reader_error(reader, NULL, "no zone has the %s '%s'%s", use->is_door ? "door" : "region",
                 use->word, nearest_hint(&nearest));
}

static void check_ends(struct reader *reader, struct zone_def *zone) {
    reader->path.length = 0;
    go_into(reader, "zones", zone->is.id);
    EACH (site, &zone->sites) {
        const size_t mark = go_into(reader, "regions", site->id);
        path_add_key(&reader->path, "to");
        destination_check(reader, &site->to);
        reader->path.length = mark;
    }
    path_add_key(&reader->path, "return_to");
    destination_check(reader, &zone->return_to);
    if (zone->return_to.zone && zone->return_to.zone->instanced && zone->return_to.zone != zone)
        reader_error(reader, "zone", "a player cannot return to another zone that is 'instanced'");
}

void zones_check_destinations(struct reader *reader) {
    struct reader own = {.content = reader->content,
                         .load = reader->load,
                         .arena = reader->arena,
                         .problems = reader->problems};
    EACH_POINTER (zone, &reader->content->zones) check_ends(&own, (struct zone_def *)zone);
    EACH (use, &reader->load->site_uses) {
        if (!reader->load->incomplete) check_site_use(&own, use);
    }
    buffer_free(&own.path);
}
