#include "protocol/frame.h"

#include "base/json_writer.h"

enum {
    ENVELOPE_BYTES_MAX = 128,
    PATH_DEPTH_MAX = 8,
    /* Leaves room for the keys that lead to a member, and their brackets. */
    PART_BYTES_MAX = FRAME_BYTES_MAX - ENVELOPE_BYTES_MAX - 1024,
};

static void add_wrapped(struct buffer *out, const char *opening, struct span inside, char closing) {
    buffer_add_text(out, opening);
    buffer_add(out, inside.bytes, inside.length);
    buffer_add_char(out, closing);
}

static void send_one(struct outlet *outlet, const struct message *message, struct buffer *out) {
    out->length = 0;
    buffer_add_char(out, '{');
    write_integer(out, "seq", (int64_t)++outlet->seq);
    write_integer(out, "t", message->time_ms);
    if (message->reply.length) write_raw(out, NULL, message->reply);
    if (message->reset) write_bool(out, "reset", true);
    if (message->state.length || message->reset)
        add_wrapped(out, ",\"state\":{", message->state, '}');
    if (message->events.length) add_wrapped(out, ",\"events\":[", message->events, ']');
    if (message->more) write_bool(out, "more", true);
    buffer_add_char(out, '}');
    outlet->send(outlet, buffer_span(out), !outlet->has_more);
    outlet->has_more = message->more;
}

/* A merge patch can be cut between any two members, at any depth, if each part repeats the keys
 * that lead to them. */
struct splitter {
    struct outlet *outlet;
    struct buffer *scratch;
    int64_t time_ms;
    bool reset; /* still to be said */
    struct buffer state, events;
    struct span path[PATH_DEPTH_MAX]; /* each is "key":{ */
    uint32_t depth, opened;           /* how much of the path the current part has open */
};

static void send_part(struct splitter *splitter, struct span reply, bool more) {
    for (; splitter->opened; splitter->opened--) buffer_add_char(&splitter->state, '}');
    const struct message part = {splitter->time_ms,
                                 splitter->reset,
                                 more,
                                 buffer_span(&splitter->state),
                                 buffer_span(&splitter->events),
                                 reply};
    send_one(splitter->outlet, &part, splitter->scratch);
    splitter->reset = false;
    splitter->state.length = splitter->events.length = 0;
}

static void make_room(struct splitter *splitter, size_t length) {
    const size_t used = splitter->state.length + splitter->events.length;
    if (used && used + length > PART_BYTES_MAX) send_part(splitter, (struct span){0}, true);
}

/* Takes the first member or element off `rest`. */
static struct span take_piece(struct span *rest) {
    size_t length = 0;
    size_t depth = 0;
    for (bool in_text = false; length < rest->length; length++) {
        const char byte = rest->bytes[length];
        if (byte == '\\') length++;
        else if (byte == '"') in_text = !in_text;
        else if (in_text) continue;
        else if (byte == '{' || byte == '[') depth++;
        else if (byte == '}' || byte == ']') depth--;
        else if (byte == ',' && !depth) break;
    }
    const struct span piece = {rest->bytes, length};
    const size_t taken = length < rest->length ? length + 1 : length;
    *rest = (struct span){rest->bytes + taken, rest->length - taken};
    return piece;
}

static void split_state(struct splitter *splitter, struct span members) {
    while (members.length) {
        const struct span member = take_piece(&members);
        const char *brace = memchr(member.bytes, '{', member.length);
        if (member.length <= PART_BYTES_MAX || !brace || splitter->depth == PATH_DEPTH_MAX) {
            make_room(splitter, member.length);
            for (; splitter->opened < splitter->depth; splitter->opened++)
                write_raw(&splitter->state, NULL, splitter->path[splitter->opened]);
            write_raw(&splitter->state, NULL, member);
            continue;
        }
        const size_t opening = (size_t)(brace - member.bytes) + 1;
        splitter->path[splitter->depth++] = (struct span){member.bytes, opening};
        split_state(splitter, (struct span){brace + 1, member.length - opening - 1});
        if (splitter->opened > --splitter->depth) {
            buffer_add_char(&splitter->state, '}');
            splitter->opened--;
        }
    }
}

static void send_in_parts(struct outlet *outlet, const struct message *message,
                          struct buffer *scratch) {
    struct splitter splitter = {
        .outlet = outlet, .scratch = scratch, .time_ms = message->time_ms, .reset = message->reset};
    split_state(&splitter, message->state);
    for (struct span events = message->events; events.length;) {
        const struct span event = take_piece(&events);
        make_room(&splitter, event.length);
        write_raw(&splitter.events, NULL, event);
    }
    make_room(&splitter, message->reply.length);
    send_part(&splitter, message->reply, message->more);
    buffer_free(&splitter.state);
    buffer_free(&splitter.events);
}

void frame_send(struct outlet *outlet, const struct message *message, struct buffer *scratch) {
    const size_t length = message->state.length + message->events.length + message->reply.length;
    if (length > FRAME_BYTES_MAX - ENVELOPE_BYTES_MAX) send_in_parts(outlet, message, scratch);
    else if (length || message->reset) send_one(outlet, message, scratch);
}
