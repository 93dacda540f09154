#include "base/random.h"
#include "tests/unit/support/map_files.h"

/* Each holds 0x80000001, 0, 0x30000002 and 300. */
static const char *const encodings[] = {
    TMX_DATA("encoding='csv'", "\r\n2147483649,0,\r\n805306370,300\r\n"),
    TMX_DATA("", "<tile gid='2147483649'/> <tile/> <tile gid='805306370'/> <tile gid='300'/>"),
    TMX_DATA("encoding='base64'", "\n AQAAgAAAAAACAAAwLAEAAA==\n "),
    TMX_DATA("encoding='base64' compression='zlib'", "eJxjZGBoYAACJgYGAx1GBgYACFMA4Q=="),
    TMX_DATA("encoding='base64' compression='gzip'",
             "H4sIAAAAAAACA2NkYGhgAAImBgYDHUYGBgCZOpvqEAAAAA=="),
    TMX_DATA("encoding='base64' compression='zstd'", "KLUv/QRYgQAAAQAAgAAAAAACAAAwLAEAAE5Bymw="),
    JSON_START
    "'layers':[{'type':'tilelayer','name':'walls','data':[2147483649,0,805306370,300]}]}",
    JSON_START "'layers':[{'type':'tilelayer','name':'walls','encoding':'base64',"
               "'compression':'zstd','data':'KLUv/QRYgQAAAQAAgAAAAAACAAAwLAEAAE5Bymw='}]}",
};

static bool is_solid(const struct terrain *terrain, double x, double y) {
    return terrain_is_solid(terrain, NULL, (struct point){x, y});
}

START_TEST(every_encoding_gives_the_same_tiles_and_a_flipped_tile_blocks) {
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const struct map *map = given_a_map(encodings[i]);
        const uint32_t expected[] = {1, 0, 2, 300};
        for (size_t j = 0; j < 4; j++) ck_assert_uint_eq(map->layers.at[0]->tiles[j], expected[j]);
        const struct terrain *terrain = given_terrain_of(map, "walls");
        ck_assert(is_solid(terrain, 0.5, 0.5));
        ck_assert(!is_solid(terrain, 1.5, 0.5));
    }
}
END_TEST

#define INFINITE_MAP(x, y) \
    JSON_START "'infinite':true,'layers':[{'type':'tilelayer','chunks':[{'x':" #x ",'y':" #y \
               ",'width':2,'height':1,'data':[7,8]}]},{'type':'objectgroup'," \
               "'objects':[{'x':16,'y':8,'point':true}]}]}"

START_TEST(an_infinite_map_keeps_its_places_even_if_they_are_negative) {
    const struct map *map = given_a_map(INFINITE_MAP(-4, 2));
    assert_point(map->origin, -4, 0);
    assert_point(map->layers.at[0]->offset, -4, 0);
    ck_assert_uint_eq(map->width, 4);
    ck_assert_uint_eq(map->height, 3);
    ck_assert_uint_eq(map->layers.at[0]->tiles[2 * 4 + 1], 8);
    assert_point(map->objects.at[0].centre, 1, 1);
    assert_point(given_a_map(INFINITE_MAP(4, 2))->objects.at[0].centre, 1, 1);
}
END_TEST

START_TEST(groups_give_paths_and_add_up_offsets) {
    const struct map *map = given_a_map(
        TMX_START "<group name='a' offsetx='4'><group name='b' offsetx='4' offsety='2'>"
                  "<layer name='c' class='rock'><data encoding='csv'>1,0,0,0</data></layer>"
                  "<objectgroup name='d' offsety='2'><object x='16' y='8'/></objectgroup>"
                  "</group></group></map>");
    ck_assert_str_eq(map->layers.at[0]->path, "a/b/c");
    ck_assert_str_eq(map->layers.at[0]->class_name, "rock");
    assert_point(map->objects.at[0].centre, 1.5, 1.5);
    const struct terrain *terrain = given_terrain_of(map, "a/b");
    ck_assert(!is_solid(terrain, 0.4, 0.5));
    ck_assert(is_solid(terrain, 1.4, 1.2));

    struct terrain_plan plan = {0};
    struct error error;
    ck_assert(!map_add_solid_layer(map, "a/b/cc", true, &plan, &error));
    ck_assert_str_eq(error.message, "map has no layer 'a/b/cc'; did you mean 'a/b/c'?");
}
END_TEST

START_TEST(objects_turn_in_pixels_and_are_then_scaled) {
    const struct map *map = given_a_map(
        TMX_START "<objectgroup><object x='16' y='8' width='16' height='8' rotation='90'/>"
                  "<object x='16' y='8' rotation='180'><polyline points='0,0 8,-4'/></object>"
                  "<object width='32' height='8'><ellipse/></object></objectgroup></map>");
    const struct map_object *objects = map->objects.at;
    assert_point(objects[0].shape.at[1], 1, 3);
    assert_point(objects[0].shape.at[2], 0.5, 3);
    assert_point(objects[0].centre, 0.75, 2);
    ck_assert_int_eq(objects[1].shape.kind, MAP_POLYLINE);
    assert_point(objects[1].shape.at[1], 0.5, 1.5);
    assert_point(objects[2].shape.at[0], 2, 0.5);
    assert_point(objects[2].shape.at[MAP_ELLIPSE_POINTS / 4], 1, 1);
}
END_TEST

static const char tileset[] =
    "<tileset tilewidth='16' tileheight='8' objectalignment='center'><tile id='1' type='chest'>"
    "<properties><property name='a' type='int' value='1'/><property name='b' value='tile'/>"
    "<property name='c' value='tile'/></properties>"
    "<objectgroup><object width='4' height='8'/></objectgroup></tile></tileset>";
static const char template[] =
    "{'type':'template','tileset':{'firstgid':1,'source':'set.tsx'},'object':{'gid':2,'name':'box',"
    "'properties':[{'name':'b','value':'template'},{'name':'c','value':'template'}]}}";
static const char with_parts[] = TMX_START
    "<tileset firstgid='10' source='parts/set.tsx'/>"
    "<layer name='walls'><data encoding='csv'>11,2147483659,536870923,10</data></layer>"
    "<objectgroup name='things'><object id='5' template='parts/box.tj' x='16' y='8'><properties>"
    "<property name='c'>two\nlines</property><property name='d' type='class'><properties>"
    "<property name='e' type='bool' value='true'/></properties></property></properties></object>"
    "<object gid='2147483659' class='trap' x='16' y='8' width='32' height='16'/>"
    "<object><polygon points='0,0 9,0 9,9'/></object></objectgroup></map>";

static const struct map *given_a_map_with_parts(void) {
    given_a_file("parts/set.tsx", tileset);
    given_a_file("parts/box.tj", template);
    return given_a_map(with_parts);
}

START_TEST(an_object_inherits_from_its_template_and_then_its_tile) {
    const struct map_object *box = given_a_map_with_parts()->objects.at;
    ck_assert_str_eq(box->name, "box");
    ck_assert_str_eq(box->class_name, "chest");
    ck_assert_double_eq(map_property(box->properties, "a")->number, 1);
    ck_assert_str_eq(map_property(box->properties, "b")->text, "template");
    ck_assert_str_eq(map_property(box->properties, "c")->text, "two\nlines");
    ck_assert_int_eq(map_property(box->properties, "d.e")->kind, MAP_BOOLEAN);
    ck_assert_str_eq(box[1].class_name, "trap");
}
END_TEST

START_TEST(a_tile_object_follows_its_alignment_size_and_flips) {
    const struct map_object *objects = given_a_map_with_parts()->objects.at;
    assert_point(objects[0].shape.at[0], 0.5, 0.5);
    assert_point(objects[1].collision.at[0].at[0], 2, 0);
    assert_point(objects[1].collision.at[0].at[2], 1.5, 2);
    const struct map *plain = given_a_map(
        JSON_START "'tilesets':[{'firstgid':1,'tilewidth':16,'tileheight':16}],"
                   "'layers':[{'type':'objectgroup','objects':[{'gid':1,'x':0,'y':16}]}]}");
    assert_point(plain->objects.at[0].centre, 0.5, 1);
}
END_TEST

START_TEST(a_tile_with_shapes_blocks_only_with_them) {
    const struct terrain *terrain = given_terrain_of(given_a_map_with_parts(), "walls");
    ck_assert(is_solid(terrain, 0.2, 0.9));
    ck_assert(!is_solid(terrain, 0.3, 0.9));
    ck_assert(is_solid(terrain, 1.8, 0.5));
    ck_assert(!is_solid(terrain, 1.2, 0.5));
    /* On its side the third is 8 by 16 pixels, so its top 4 lie in the row above. */
    ck_assert(is_solid(terrain, 0.4, 0.4));
    ck_assert(!is_solid(terrain, 0.1, 1.5));
    ck_assert(is_solid(terrain, 1.5, 1.5));
}
END_TEST

START_TEST(the_hash_covers_every_file) {
    const uint64_t hash = given_a_map_with_parts()->hash;
    ck_assert_uint_eq(given_a_map(with_parts)->hash, hash);
    given_a_file("parts/set.tsx", "<tileset/>");
    ck_assert_uint_ne(given_a_map(with_parts)->hash, hash);
}
END_TEST

static char *mutated(struct random *random, const char *text) {
    static const char *const pieces[] = {"",  "-", "9999999999", "0",  "1e308", "nan", "'", "<",
                                         "[", ",", "/",          ".5", "A",     "4",   " ", "\xff"};
    const size_t length = strlen(text);
    size_t at = random_below(random, length);
    /* Half land on a digit, where the file is likely to stay well formed. */
    if (random_below(random, 2)) at += strcspn(text + at, "0123456789");
    const size_t rest = at + random_below(random, 2);
    return memory_format("%.*s%s%s", (int)at, text, pieces[random_below(random, COUNT_OF(pieces))],
                         text + (rest < length ? rest : length));
}

START_TEST(a_mutated_map_loads_or_gives_one_problem) {
    struct random random = {SEED};
    const char *const names[] = {"parts/set.tsx", "parts/box.tj"};
    const char *const parts[] = {tileset, template};
    const char *const maps[] = {with_parts, INFINITE_MAP(-4, 2)};
    uint32_t loaded = 0;
    for (uint32_t round = 0; round < 1000; round++) {
        given_a_map_with_parts();
        const uint32_t target = round % 5;
        const char *encoding = encodings[random_below(&random, COUNT_OF(encodings))];
        char *text = mutated(
            &random, (const char *[]){parts[0], parts[1], maps[0], maps[1], encoding}[target]);
        if (target < 2) given_a_file(names[target], text);
        struct problems problems = {0};
        const struct map *map = try_map(target < 2 ? with_parts : text, &problems);
        require_for_seed(SEED, problems.errors == !map, "%u problems in %s", problems.errors, text);
        for (uint32_t i = 0; map && i < map->layers.count; i++)
            given_terrain_of(map, map->layers.at[i]->path);
        loaded += map != NULL;
        problems_free(&problems);
        free(text);
    }
    ck_assert(loaded > 100 && loaded < 900);
}
END_TEST

Suite *maps_suite(void) {
    return suite_of("maps",
                    TESTS(every_encoding_gives_the_same_tiles_and_a_flipped_tile_blocks,
                          an_infinite_map_keeps_its_places_even_if_they_are_negative,
                          groups_give_paths_and_add_up_offsets,
                          objects_turn_in_pixels_and_are_then_scaled,
                          an_object_inherits_from_its_template_and_then_its_tile,
                          a_tile_object_follows_its_alignment_size_and_flips,
                          a_tile_with_shapes_blocks_only_with_them, the_hash_covers_every_file),
                    TESTS(a_mutated_map_loads_or_gives_one_problem));
}
