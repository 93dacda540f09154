#include "base/text.h"
#include "tests/unit/support/fixtures.h"

enum { LIMIT_BYTES = 60 * 1024 };

struct client {
    struct outlet outlet; /* first, so that an outlet is its client */
    json_t *frames;
};

static void receive(struct outlet *outlet, struct span text, bool is_first_part) {
    json_t *frames = ((struct client *)outlet)->frames;
    require(text.length <= LIMIT_BYTES, "a frame has %zu bytes", text.length);
    require(is_first_part == !json_array_size(frames), "the wrong part is called the first");
    json_error_t problem;
    json_t *frame = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, &problem);
    require(frame, "a frame is not JSON: %s", problem.text);
    json_array_append_new(frames, frame);
}

static json_t *frames_of(struct message message) {
    struct client client = {.outlet.send = receive, .frames = json_array()};
    struct buffer scratch = {0};
    frame_send(&client.outlet, &message, &scratch);
    buffer_free(&scratch);
    return client.frames;
}

static struct span inside_of(const char *json) {
    return (struct span){json + 1, strlen(json) - 2};
}

static void require_envelope(const json_t *frame, size_t index, bool is_last) {
    ck_assert_int_eq(json_integer_value(json_object_get(frame, "seq")), index + 1);
    ck_assert_int_eq(json_integer_value(json_object_get(frame, "t")), INT64_MAX);
    ck_assert(json_is_true(json_object_get(frame, "reset")) == (index == 0));
    ck_assert(json_is_true(json_object_get(frame, "more")) == !is_last);
    ck_assert((json_object_get(frame, "result") != NULL) == is_last);
}

/* Returns how many frames it took. */
static size_t require_delivery(const json_t *state, const json_t *events, size_t result_bytes) {
    char *state_text = json_as_text(state);
    char *events_text = json_as_text(events);
    char *reply = memory_format("\"id\":1,\"ok\":true,\"result\":\"%*s\"", (int)result_bytes, "");
    json_t *frames = frames_of((struct message){.time_ms = INT64_MAX,
                                                .reset = true,
                                                .state = inside_of(state_text),
                                                .events = inside_of(events_text),
                                                .reply = text_span(reply)});
    json_t *copy = json_object();
    json_t *heard = json_array();
    const size_t count = json_array_size(frames);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(frames, i);
        require_envelope(frame, i, i + 1 == count);
        merge_patch(copy, json_object_get(frame, "state"));
        json_array_extend(heard, json_object_get(frame, "events"));
        require(!json_array_size(heard) || json_equal(copy, state), "an event overtook the state");
    }
    require(json_equal(copy, state), "the parts do not add up to the state");
    require(json_equal(heard, events), "the parts do not add up to the events");
    json_decref(heard);
    json_decref(copy);
    json_decref(frames);
    free(reply);
    free(events_text);
    free(state_text);
    return count;
}

START_TEST(a_small_message_is_one_frame_and_an_empty_one_is_none) {
    json_t *frames = frames_of((struct message){.time_ms = 5,
                                                .state = text_span("\"a\":null"),
                                                .events = text_span("1,2"),
                                                .reply = text_span("\"id\":9")});
    assert_json(frames, "[{'seq': 1, 't': 5, 'id': 9, 'state': {'a': null}, 'events': [1, 2]}]");
    json_decref(frames);
    frames = frames_of((struct message){.time_ms = 5});
    assert_json(frames, "[]");
    json_decref(frames);
}
END_TEST

START_TEST(no_size_near_the_limit_makes_a_frame_too_large) {
    json_t *events = json_array();
    bool seen[3] = {0};
    for (int bytes = LIMIT_BYTES - 300; bytes < LIMIT_BYTES; bytes += 3) {
        json_t *state = json_pack("{s:{s:o,s:o}}", "items", "a", json_sprintf("%*s", 30000, ""),
                                  "b", json_sprintf("%*s", bytes - 30000, ""));
        const size_t count = require_delivery(state, events, 0);
        require(count <= 2, "%d bytes took %zu frames", bytes, count);
        seen[count] = true;
        json_decref(state);
    }
    ck_assert(seen[1] && seen[2]);
    json_decref(events);
}
END_TEST

/* Text full of what the splitter must not take for structure. */
static json_t *any_text(struct random *random) {
    static const char awkward[] = "{}[],:\"\\ a";
    char text[200] = {0};
    for (uint64_t i = random_below(random, sizeof text); i; i--)
        text[i - 1] = awkward[random_below(random, sizeof awkward - 1)];
    return json_string(text);
}

static json_t *any_object(struct random *random, int depth) {
    json_t *object = json_object();
    for (uint64_t i = depth ? 2 + random_below(random, 2) : random_below(random, 900); i; i--) {
        char key[NUMBER_TEXT_BYTES];
        json_t *member = depth ? any_object(random, depth - 1) : any_text(random);
        if (!depth && i % 3 == 0) member = json_pack("[o,i]", member, 1);
        json_object_set_new(object, format_id(key, i), member);
    }
    return object;
}

START_TEST(the_parts_of_a_large_message_add_up_to_it) {
    struct random random = {SEED};
    for (int depth = 0; depth < 4; depth++) {
        json_t *state = any_object(&random, depth);
        json_t *events = json_array();
        for (int i = 0; i < 700; i++)
            json_array_append_new(events, json_pack("{s:o}", "ev", any_text(&random)));
        ck_assert_uint_gt(require_delivery(state, events, depth % 2 ? RESULT_BYTES_MAX : 0), 1);
        json_decref(events);
        json_decref(state);
    }
}
END_TEST

Suite *frames_suite(void) {
    return suite_of("frames",
                    TESTS(a_small_message_is_one_frame_and_an_empty_one_is_none,
                          no_size_near_the_limit_makes_a_frame_too_large),
                    TESTS(the_parts_of_a_large_message_add_up_to_it));
}
