#include "net/masters/audit.h"

#include "base/text.h"
#include "net/admin.h"

enum { ARGUMENT_BYTES_MAX = 4096 };

static void write_arguments(struct buffer *out, const struct admin_call *call) {
    struct buffer text = {0};
    write_object(out, NULL);
    EACH_FIELD (field, call->op->op.arguments) {
        const json_t *value = json_object_get(call->request.body, field->name);
        if (!value) continue;
        text.length = 0;
        write_canonical(&text, NULL, value);
        if (text_equal(field->name, "password")) write_text(out, field->name, "(secret)");
        else if (text.length > ARGUMENT_BYTES_MAX) write_text(out, field->name, "(too long)");
        else write_raw(out, field->name, buffer_span(&text));
    }
    if (call->request.key) write_text(out, "key", call->request.key);
    write_object_end(out);
    buffer_free(&text);
}

static void write_entry(struct buffer *out, const struct audit_record *entry) {
    write_text(out, "op", entry->op);
    write_raw(out, "arguments", text_span(entry->arguments));
    write_text(out, "outcome", entry->outcome);
    if (entry->subject) write_id(out, "account", (uint64_t)entry->subject);
    if (*entry->operator) write_text(out, "operator", entry->operator);
    write_text(out, "address", entry->address);
}

void audit_note(struct admin_call *call) {
    struct hub *hub = call->hub;
    const bool has_begun = call->work.op != NULL;
    if (!has_begun || call->op->only_looks || call->work.is_repeat) return;
    if (hub->is_stalled && !call->ok) return; /* or they would pile up in memory */
    struct buffer arguments = {0};
    write_arguments(&arguments, call);
    const struct audit_record entry = {.wall_ms = world_wall_ms(hub->realm.world),
                                       .subject = (int64_t)call->subject,
                                       .operator= call->operator
                                       ? call->operator: "",
                                       .address = call->address,
                                       .op = call->op->op.name,
                                       .arguments = buffer_text(&arguments),
                                       .outcome =
                                           call->ok ? "ok" : error_specs[call->error.code].name };
    records_put(&hub->realm.vault->pending, TABLE_AUDIT, &entry);
    struct buffer *data = call->ok ? webhook_begin(hub, WEBHOOK_ADMIN_ACTION) : NULL;
    if (data) {
        write_entry(data, &entry);
        webhook_finish(hub);
    }
    buffer_free(&arguments);
    /* What is meant to work on a bad disk does not wait for it. */
    if (call->ok && !call->op->while_stalled) call->gate = vault_latest_gate(hub->realm.vault);
}

struct audit_arguments {
    uint64_t account;
    int64_t before;
};

static void on_entries(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    struct buffer *out = &call->result;
    int64_t last = 0;
    write_array(out, "entries");
    EACH (row, &job->records.list) {
        const struct audit_record *entry = row->fields;
        last = entry->entry;
        write_object(out, NULL);
        write_integer(out, "time", entry->wall_ms);
        write_entry(out, entry);
        write_object_end(out);
    }
    write_array_end(out);
    if (job->records.list.count == SEARCH_ROWS_MAX) write_integer(out, "before", last);
    admin_finish(call, true, 0);
}

static void start_audit(struct admin_call *call, const void *given) {
    const struct audit_arguments *arguments = given;
    char text[NUMBER_TEXT_BYTES];
    vault_ask(
        call->hub->realm.vault,
        (struct job){JOB_SEARCH, .search = arguments->account ? SEARCH_AUDIT_OF : SEARCH_AUDIT,
                     .key = arena_copy_text(&call->arena, format_id(text, arguments->account)),
                     .from = arguments->before ? arguments->before : INT64_MAX},
        on_entries, call);
}

const struct admin_op audit_ops[] = {
    {.op = {"audit", "Gives the audit log, newest first.",
            .arguments =
                FIELDS({AT(audit_arguments, account), FIELD_ID, "Only what was done to this one."},
                       {AT(audit_arguments, before), FIELD_WHOLE,
                        "As an earlier answer gave it, for the next page."}),
            .result =
                FIELDS({RESULT("entries"), FIELD_JSON,
                        "A list of `time` (milliseconds since 1970), `op`, `arguments`, `outcome` "
                        "(`ok` or an error code), `address`, and perhaps `operator` and `account`.",
                        .required = true},
                       {RESULT("before"), FIELD_WHOLE, "If there may be more than these 100."})},
     .start = start_audit,
     .only_looks = true},
    {.start = NULL},
};
