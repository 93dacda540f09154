#include "tests/unit/support/map_files.h"

#define PACKED(compression, data) TMX_DATA("encoding='base64' compression='" compression "'", data)
#define OBJECT(text) TMX_START "<objectgroup name='things'>\n" text "</objectgroup></map>"

static const struct {
    const char *map, *report;
} cases[] = {
    {"", "map: error: the file is empty"},
    {"{\n,", "map:2:1: error: not valid JSON"},
    {"[]", "map: error: this is a list, not a map"},
    {"{}", "'orientation' is missing"},
    {"<tileset/>", "map:1:1: error: this is a 'tileset', not a map"},
    {TMX_START "<layer></map>", "map:2:10: error: not valid XML: mismatched tag"},
    {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "a DOCTYPE with declarations is not allowed"},
    {"<map orientation='staggered'/>", "the orientation 'staggered' is not supported"},
    {"<map orientation='orthogonal' width='100000' height='9'/>",
     "spans 100000 by 9 tiles from its origin, over the limit of 4096 a side"},
    {"<map orientation='orthogonal' width='1' height='1' tilewidth='0'/>", "'tilewidth' is 0"},
    {JSON_START "'infinite':true,'layers':[{'chunks':[{'x':-5000,'y':0,'width':1,'height':1}]}]}",
     "spans 5000 by 1 tiles"},
    {TMX_START "<tileset firstgid='1' source='gone.tsx'/></map>",
     "gone.tsx: No such file or directory"},
    {TMX_START "<tileset firstgid='1' source='parts'/></map>", "parts is not a file"},
    {TMX_START "<tileset firstgid='1' source='map'/></map>", "this is a 'map', not a tileset"},
    {TMX_START "<tileset firstgid='1'><tile id='4'/><tile id='2'/><tile id='4'/></tileset></map>",
     "the tileset has two tiles with the id 4"},
    {TMX_DATA("encoding='csv'", "1,2,3"),
     "map:2:1: error: layer 'walls': the data has 3 tiles, but its size needs 4"},
    {TMX_DATA("encoding='csv'", "1,2,3,4,5"), "the data has 5 tiles"},
    {TMX_DATA("encoding='csv'", "1,4294967296,3,4"), "tile 2 of the data is not a whole number"},
    {JSON_START "'layers':[{'type':'tilelayer','data':[1,2,-3,4]}]}", "tile 3 of the data"},
    {TMX_DATA("encoding='hex'", "00"), "the encoding 'hex' is not supported"},
    {PACKED("", "AAAA"), "the data has 3 bytes, but 4 tiles need 16"},
    {PACKED("", "A*AA"), "the data is not valid base64"},
    {PACKED("lzma", "AAAA"), "the compression 'lzma' is not supported"},
    {PACKED("zstd", "AAAAAAAA"), "the zstd data is damaged"},
    {PACKED("zlib", "eJxjZGBoYAACJgYGAx1GBg=="), "the zlib data is damaged: it ends too soon"},
    /* Both hold 4096 zero bytes. */
    {PACKED("zlib", "eJztwQENAAAAwqD3T20PBxQAAADwbhAAAAE="),
     "inflates past its declared size of 4 tiles"},
    {PACKED("zstd", "KLUv/QRYTQAAEAAAAQD79wEW27vYMg=="),
     "inflates past its declared size of 4 tiles"},
    {OBJECT("<object id='7' x='1,5'/>"),
     "map:3:1: error: layer 'things', object 7: 'x' must be a number"},
    {OBJECT("<object template='gone.tx'/>"), "cannot read the template"},
    {OBJECT("<object gid='3'/>"), "tile 3 is in no tileset"},
    {OBJECT("<object><polygon points='0,0 1'/></object>"), "the polygon must be a list of points"},
};

static void require_report(const char *text, const char *report) {
    struct problems problems = {0};
    require(!try_map(text, &problems) && problems.errors == 1, "not one problem in %s", text);
    struct buffer line = {0};
    problem_describe(&line, problems.list.at);
    require(strstr(buffer_text(&line), report), "'%s' lacks '%s'", buffer_text(&line), report);
    buffer_free(&line);
    problems_free(&problems);
}

START_TEST(a_bad_map_is_refused_with_its_place_and_cause) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) require_report(cases[i].map, cases[i].report);
}
END_TEST

START_TEST(a_fault_in_a_tileset_names_that_file) {
    given_a_file("parts/set.tsx", "<tileset>\n\n<tile id='x'/></tileset>");
    require_report(TMX_START "<tileset firstgid='1' source='parts/set.tsx'/></map>",
                   "parts/set.tsx:3:1: error: 'id' must be a whole number");
}
END_TEST

static void require_limit(const char *piece, int count, const char *end, const char *report) {
    struct buffer text = {0};
    buffer_add_text(&text, TMX_START);
    for (int i = 0; i < count; i++) buffer_add_text(&text, piece);
    buffer_add_text(&text, end);
    require_report(buffer_text(&text), report);
    buffer_free(&text);
}

START_TEST(too_many_of_a_thing_is_refused) {
    require_limit("<group>", MAP_DEPTH_MAX, "", "elements nest too deep");
    require_limit("<objectgroup/>", MAP_LAYERS_MAX + 1, "</map>", "limit of 1024 layers");
    require_limit("<tileset/>", MAP_TILESETS_MAX + 1, "</map>", "limit of 1024 tilesets");
}
END_TEST

Suite *map_errors_suite(void) {
    return suite_of("map_errors",
                    TESTS(a_bad_map_is_refused_with_its_place_and_cause,
                          a_fault_in_a_tileset_names_that_file, too_many_of_a_thing_is_refused),
                    NULL);
}
