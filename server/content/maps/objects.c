/* Objects: what they inherit, and their shapes in pixels. */
#include "content/maps/reading.h"

struct source_object {
    struct part own, template; /* `template.json` is NULL without one */
    struct part template_root;
    struct map_tileset tileset;  /* `tiles` is NULL unless it is a tile object */
    const struct map_tile *tile; /* may be NULL even then */
    uint32_t flips;
};

/* The object itself if it has that key, or else its template. */
static struct part giver(const struct source_object *source, const char *key) {
    return part_has(source->own, key) || !source->template.json ? source->own : source->template;
}

static void find_template(struct reading *reading, struct source_object *source) {
    const char *name = part_text(reading, source->own, "template");
    const struct document *document =
        *name ? document_open(reading, source->own, name, "template") : NULL;
    if (!document) return;
    source->template_root = (struct part){document->file, document->root};
    source->template = part_member(source->template_root, "object");
    if (!json_is_object(source->template.json))
        part_report(reading, source->template_root, "the template has no object");
}

/* A template numbers its tile by a tileset of its own, which is always in another file. */
static void find_tile(struct reading *reading, struct source_object *source) {
    const struct part part = giver(source, "gid");
    if (!part_has(part, "gid")) return;
    const uint32_t gid = (uint32_t)part_whole(reading, part, "gid", 0, UINT32_MAX);
    const uint32_t id = gid & TILE_ID_MASK;
    if (!id) return;
    if (part.json == source->own.json) {
        const struct map_tileset *tileset = tileset_of(reading->map, id);
        if (tileset) source->tileset = *tileset;
    } else if (part_has(part_member(source->template_root, "tileset"), "source")) {
        source->tileset = tileset_read(reading, part_member(source->template_root, "tileset"));
    }
    if (!source->tileset.tiles) part_report(reading, part, "tile %u is in no tileset", id);
    source->tile = tileset_tile(&source->tileset, id);
    source->flips = gid >> FLIPS_SHIFT;
}

/* It has no points after a failure. */
static struct map_shape new_shape(struct reading *reading, struct part part,
                                  enum map_shape_kind kind, size_t count) {
    if (!part_spend(reading, part, count)) count = 0;
    return (struct map_shape){kind, arena_new(reading->arena, count, sizeof(struct point)),
                              (uint32_t)count};
}

/* "x,y x,y" */
static bool parse_points(const char *text, struct map_shape shape) {
    EACH (point, &shape) {
        char *end = NULL;
        point->x = strtod(text, &end);
        if (end == text || *end != ',') return false;
        text = end + 1;
        point->y = strtod(text, &end);
        if (end == text || !(fabs(point->x) <= PIXELS_MAX && fabs(point->y) <= PIXELS_MAX))
            return false;
        text = end;
    }
    return !text[strspn(text, " ")];
}

static struct map_shape read_points(struct reading *reading, struct part part, const char *key,
                                    enum map_shape_kind kind) {
    const json_t *value = json_object_get(part.json, key);
    const char *text = json_string_value(value);
    size_t count = json_array_size(value);
    for (const char *at = text; at && *at; at++) count += *at == ',';
    const struct map_shape shape = new_shape(reading, part, kind, count);
    if (!count || (text && !parse_points(text, shape)))
        part_report(reading, part, "the %s must be a list of points", key);
    struct part item;
    for (size_t i = 0; !text && i < shape.count && part_item(reading, part, key, i, &item); i++)
        shape.at[i] = part_point(reading, item, "x", "y");
    return shape;
}

/* Exact at right angles, so that walls which were turned still line up with tiles. */
static struct point direction_of(double degrees) {
    const struct point way = point_along((struct point){0, 0}, degrees * RADIANS_PER_DEGREE, 1);
    return fmod(degrees, 90) == 0 ? (struct point){round(way.x), round(way.y)} : way;
}

/* A box whose corners are quarters of an ellipse with those radii. */
static struct map_shape rounded_box(struct reading *reading, struct part part, struct point size,
                                    struct point radii) {
    const uint32_t steps = MAP_ELLIPSE_POINTS / 4;
    const bool is_ellipse = radii.x * 2 == size.x && radii.y * 2 == size.y;
    const uint32_t per_corner = is_ellipse ? steps : steps + 1;
    const struct map_shape shape = new_shape(reading, part, MAP_POLYGON, (size_t)4 * per_corner);
    for (uint32_t i = 0; i < shape.count; i++) {
        const uint32_t corner = i / per_corner;
        const struct point way = direction_of(corner * 90.0 + (i % per_corner) * 90.0 / steps);
        const double x = corner == 0 || corner == 3 ? size.x - radii.x : radii.x;
        const double y = corner < 2 ? size.y - radii.y : radii.y;
        shape.at[i] = (struct point){x + way.x * radii.x, y + way.y * radii.y};
    }
    return shape;
}

static struct map_shape plain_box(struct reading *reading, struct part part, struct point size) {
    const struct map_shape shape = new_shape(reading, part, MAP_POLYGON, 4);
    const struct point corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    memcpy(shape.at, corners, shape.count * sizeof *corners);
    return shape;
}

/* From the top left of its box, before rotation. */
static struct map_shape read_shape(struct reading *reading, const struct source_object *source,
                                   struct point size) {
    const struct part own = source->own;
    const bool has_shape = part_has(own, "polygon") || part_has(own, "polyline") ||
                           part_has(own, "ellipse") || part_has(own, "capsule") ||
                           part_has(own, "point");
    const struct part part = has_shape || !source->template.json ? own : source->template;
    if (part_has(part, "polygon")) return read_points(reading, part, "polygon", MAP_POLYGON);
    if (part_has(part, "polyline")) return read_points(reading, part, "polyline", MAP_POLYLINE);
    if (part_flag(reading, part, "point") || (size.x == 0 && size.y == 0))
        return new_shape(reading, part, MAP_POINT, 1);
    if (part_flag(reading, part, "ellipse"))
        return rounded_box(reading, part, size, (struct point){size.x / 2, size.y / 2});
    const double radius = fmin(size.x, size.y) / 2;
    if (part_flag(reading, part, "capsule"))
        return rounded_box(reading, part, size, (struct point){radius, radius});
    return plain_box(reading, part, size);
}

static struct point middle_of(struct map_shape shape) {
    struct point low = {INFINITY, INFINITY};
    struct point high = {-INFINITY, -INFINITY};
    EACH (point, &shape) {
        low = (struct point){fmin(low.x, point->x), fmin(low.y, point->y)};
        high = (struct point){fmax(high.x, point->x), fmax(high.y, point->y)};
    }
    return (struct point){(low.x + high.x) / 2, (low.y + high.y) / 2};
}

/* Where an object's box lies. It turns about `pivot`. */
struct frame {
    struct point pivot, turn;
    struct point corner; /* the box's top left, from the pivot */
    struct point size;
};

static struct point frame_place(const struct frame *frame, struct point point) {
    const double x = frame->corner.x + point.x;
    const double y = frame->corner.y + point.y;
    return (struct point){frame->pivot.x + x * frame->turn.x - y * frame->turn.y,
                          frame->pivot.y + x * frame->turn.y + y * frame->turn.x};
}

static struct frame read_frame(struct reading *reading, const struct source_object *source,
                               double degrees) {
    struct frame frame = {part_point(reading, source->own, "x", "y"), direction_of(degrees)};
    frame.size.x = part_number(reading, giver(source, "width"), "width", 0);
    frame.size.y = part_number(reading, giver(source, "height"), "height", 0);
    const struct tileset *tileset = source->tileset.tiles;
    if (!tileset) return frame;
    const struct point image = source->tile ? source->tile->size : tileset->tile_size;
    if (frame.size.x == 0) frame.size.x = image.x;
    if (frame.size.y == 0) frame.size.y = image.y;
    frame.corner.x = (tileset->offset.x / image.x - tileset->anchor.x) * frame.size.x;
    frame.corner.y = (tileset->offset.y / image.y - tileset->anchor.y) * frame.size.y;
    return frame;
}

static struct map_shapes place_collision(struct reading *reading,
                                         const struct source_object *source,
                                         const struct frame *frame) {
    const struct map_tile *tile = source->tile;
    struct map_shape *shapes = arena_new(reading->arena, tile->shapes.count, sizeof *shapes);
    for (uint32_t i = 0; i < tile->shapes.count; i++) {
        const struct map_shape *drawn = &tile->shapes.at[i];
        shapes[i] = new_shape(reading, source->own, drawn->kind, drawn->count);
        for (uint32_t j = 0; j < shapes[i].count; j++) {
            const struct point share = tile_flip(tile, drawn->at[j], source->flips);
            shapes[i].at[j] = frame_place(
                frame, (struct point){share.x * frame->size.x, share.y * frame->size.y});
        }
    }
    return (struct map_shapes){shapes, tile->shapes.count};
}

static void inherit(struct reading *reading, const struct source_object *source,
                    struct map_object *object) {
    const struct part own = source->own;
    object->name = part_keep(reading, own, part_text(reading, giver(source, "name"), "name"));
    const char *class_name = part_class(reading, own);
    if (!*class_name) class_name = part_class(reading, source->template);
    object->class_name = part_keep(reading, own, class_name);
    if (source->tile) {
        if (!*class_name) object->class_name = source->tile->class_name;
        object->properties = source->tile->properties;
    }
    object->properties = properties_read(reading, source->template, object->properties);
    object->properties = properties_read(reading, own, object->properties);
}

struct map_object object_read(struct reading *reading, struct part part, bool in_tileset) {
    struct map_object object = {.line = part_line(part)};
    if (part_has(part, "id")) object.id = (uint32_t)part_whole(reading, part, "id", 0, UINT32_MAX);
    if (!in_tileset) reading->object = object.id;
    struct source_object source = {.own = part, .template = {part.file}};
    find_template(reading, &source);
    /* A tile's shapes are never tiles, so tilesets cannot name each other in a ring. */
    if (!in_tileset) find_tile(reading, &source);
    inherit(reading, &source, &object);

    object.rotation_degrees = part_number(reading, giver(&source, "rotation"), "rotation", 0);
    const struct frame frame = read_frame(reading, &source, object.rotation_degrees);
    object.shape = read_shape(reading, &source, frame.size);
    object.centre = frame_place(&frame, middle_of(object.shape));
    EACH (point, &object.shape) *point = frame_place(&frame, *point);
    if (source.tile && source.tile->shapes.count)
        object.collision = place_collision(reading, &source, &frame);
    return object;
}
