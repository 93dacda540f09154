/* Which node should have which zone. Nodes are numbered from 1, oldest first. */
#include "net/nodes/allotment.h"

#include "tests/unit/support/fixtures.h"

enum { LEASE_MS = 10000, ZONES = 4 };

static const char game[] =
    "{'zones': {'a': {'size': [9, 9]}, 'b': {'size': [9, 9]}, 'c': {'size': [9, 9]},"
    "           'd': {'size': [9, 9]}, 'pit': {'size': [9, 9], 'instanced': true}}}";
static const char *const zone_ids[ZONES] = {"a", "b", "c", "d"};

#define PREFERRING(ids) \
    { .card = {.zones = "a,b,c,d,pit", .preferred = (ids)}, .left_ms = LEASE_MS }
#define ANY PREFERRING("")
#define DRAINING \
    { .card = {.zones = "a,b,c,d,pit", .preferred = "", .is_draining = true}, .left_ms = LEASE_MS }
#define SILENT \
    { .card = {.zones = "a,b,c,d,pit", .preferred = ""}, .left_ms = LEASE_MS / 2 }
#define WITHOUT_D \
    { .card = {.zones = "a,b,c", .preferred = "d"}, .left_ms = LEASE_MS }

/* Each of `before` and `after` has a digit for each zone: its node, or 0. */
static const struct example {
    struct node nodes[3];
    const char *before, *after, *hosts;
} examples[] = {
    {{PREFERRING("b")}, "0000", "1111", "1"},
    {{ANY, ANY}, "1111", "1122", "12"},
    {{ANY, ANY, ANY}, "1122", "1123", "123"},
    {{ANY, ANY, ANY}, "3121", "3121", "123"},
    {{ANY, PREFERRING("a")}, "1222", "2111", "1"},
    {{PREFERRING("a,b,c"), PREFERRING("pit")}, "1111", "1112", "2"},
    {{PREFERRING("a,b,c,d"), ANY}, "2222", "1111", "2"},
    {{DRAINING, ANY, ANY}, "1122", "3322", "23"},
    {{DRAINING}, "1100", "1100", ""},
    {{SILENT, ANY}, "1110", "1112", "2"},
    {{ANY, SILENT}, "1111", "1111", "1"},
    {{WITHOUT_D, PREFERRING("a")}, "0000", "2112", "2"},
    {{WITHOUT_D}, "0000", "1110", ""},
};

static struct roll roll_of(const struct example *example, const char *owners) {
    struct roll roll = {0};
    for (uint32_t i = 0; i < COUNT_OF(example->nodes) && example->nodes[i].card.zones; i++) {
        array_push(&roll.nodes, example->nodes[i]);
        roll.nodes.at[i].epoch = i + 1;
        roll.nodes.at[i].lease_ms = LEASE_MS;
    }
    for (uint32_t i = 0; i < ZONES; i++) {
        if (owners[i] != '0')
            array_push(&roll.zones, (struct zone_lease){zone_ids[i], (uint64_t)(owners[i] - '0')});
    }
    return roll;
}

static void assert_allots(const struct content *content, const struct example *example,
                          const char *before) {
    struct roll roll = roll_of(example, before);
    struct allotment allotment = allotment_make(content, &roll);
    char owners[ZONES + 1] = "";
    for (uint32_t i = 0; i < ZONES; i++) {
        const struct zone_def *zone = content_find(content, KIND_ZONE, zone_ids[i]);
        owners[i] = (char)('0' + allotment.owners[zone->is.index]);
    }
    ck_assert_str_eq(owners, example->after);

    uint64_t epochs[NODES_MAX];
    char hosts[COUNT_OF(example->nodes) + 1] = "";
    const uint32_t count =
        allotment_hosts(&allotment, content_find(content, KIND_ZONE, "pit"), epochs);
    ck_assert_uint_lt(count, sizeof hosts);
    for (uint32_t i = 0; i < count; i++) hosts[i] = (char)('0' + epochs[i]);
    ck_assert_str_eq(hosts, example->hosts);
    allotment_free(&allotment);
    array_free(&roll.nodes);
    array_free(&roll.zones);
}

START_TEST(zones_go_to_those_that_want_them_most_and_then_stay) {
    struct content *content = given_content(game);
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        assert_allots(content, &examples[i], examples[i].before);
        assert_allots(content, &examples[i], examples[i].after);
    }
    content_free(content);
}
END_TEST

Suite *allotment_suite(void) {
    return suite_of("allotment", TESTS(zones_go_to_those_that_want_them_most_and_then_stay), NULL);
}
