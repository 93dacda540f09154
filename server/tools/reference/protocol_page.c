#include "net/admin.h"
#include "net/dispatch.h"
#include "protocol/close_codes.h"
#include "protocol/patch.h"
#include "protocol/queries.h"
#include "protocol/things.h"
#include "tools/reference/reference.h"

static void add_op(struct buffer *out, const struct op_spec *op, const char *remark) {
    buffer_format(out, "\n### %s\n\n%s%s%s\n", op->name, op->doc, remark,
                  op->keyed ? " It takes a `key`." : "");
    add_fields(out, "field", op->arguments);
    add_fields(out, "result", op->result);
}

static void add_session_ops(struct buffer *out, const char *title, const struct session_op *ops) {
    buffer_format(out, "\n## %s\n", title);
    for (; ops->handle; ops++) add_op(out, &ops->op, "");
}

static void add_state(struct buffer *out) {
    buffer_add_text(out, "\n## State\n\n| path | seen by | holds |\n| --- | --- | --- |\n");
    for (enum change_kind kind = 0; kind < CHANGE_LEFT; kind++) {
        const struct state_spec *spec = &state_specs[kind];
        buffer_format(out, "| `%s%s%s%s` | %s | %s |\n", kind < CHANGE_ITEM ? "actors.ID." : "",
                      spec->name, spec->key ? "." : "", spec->key ? spec->key : "",
                      spec->widest == VISIBLE_PUBLIC ? "subscribers" : "the owner", spec->doc);
    }
    for (enum thing_kind kind = 0; kind < THING_KIND_COUNT; kind++)
        buffer_format(out, "| `%s.ID` | those near it | %s |\n", thing_specs[kind].name,
                      thing_specs[kind].doc);
}

static void add_events(struct buffer *out) {
    buffer_add_text(out, "\n## Events\n\n`ev` names the event. Unless it says otherwise, it goes "
                         "to everyone who sees an actor that it names.\n");
    for (enum event_kind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        buffer_format(out, "\n### %s\n\n%s\n", event_specs[kind].name, event_specs[kind].doc);
        add_fields(out, "field", event_specs[kind].fields);
    }
}

static void add_codes(struct buffer *out) {
    buffer_add_text(out,
                    "\n## Error codes\n\n| code | admin status | meaning |\n| --- | --- | --- |\n");
    for (enum error_code code = 0; code < ERROR_CODE_COUNT; code++)
        buffer_format(out, "| `%s` | %u | %s |\n", error_specs[code].name,
                      error_specs[code].http_status, error_specs[code].doc);
    buffer_add_text(out,
                    "\n## Close codes\n\n| code | reconnect | meaning |\n| --- | --- | --- |\n");
    for (const struct close_spec *spec = close_specs; spec->code; spec++)
        buffer_format(out, "| %u | %s | %s |\n", spec->code, spec->is_final ? "no" : "yes",
                      spec->doc);
}

void reference_of_protocol(struct buffer *out) {
    buffer_add_text(out,
                    GENERATED_NOTE "# Protocol reference\n\n"
                                   "Every op, path, event and code. [Writing a "
                                   "client](../clients.md) explains frames and their order, and\n"
                                   "[Operating a server](../operating.md) the admin API. A `?` "
                                   "marks a field that may be absent.\n");
    add_session_ops(out, "Ops for logging in", auth_ops);
    add_session_ops(out, "Ops on passwords", password_ops);
    add_session_ops(out, "Ops on a player's own data", own_data_ops);
    add_session_ops(out, "Ops on characters", character_ops);
    add_session_ops(out, "Ops on the view", view_ops);
    buffer_add_text(out, "\n## Ops for playing\n\nEach needs a character in the world, and a "
                         "living one unless it says otherwise.\n");
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));)
        add_op(out, &spec->op, spec->when_dead ? " It works while dead." : "");
    add_state(out);
    add_events(out);
    add_codes(out);
    buffer_add_text(out, "\n## Admin ops\n\nEach is `POST /v1/OP` on the admin port.\n");
    for (const struct admin_op *const *group = admin_op_groups; *group; group++) {
        for (const struct admin_op *op = *group; op->start; op++) add_op(out, &op->op, "");
    }
}
