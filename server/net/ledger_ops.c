/* The operator's questions to the ledger. */
#include "base/text.h"
#include "net/admin.h"
#include "save/items.h"

struct ledger_arguments {
    uint64_t item;
    int64_t after, days;
};

static void write_cause(struct buffer *out, const char *cause, const char *by) {
    write_text(out, "cause", cause);
    if (*by) write_text(out, "by", by);
}

static void on_history(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    struct buffer *out = &call->result;
    int64_t last = 0;
    write_array(out, "entries");
    EACH (row, &job->records.list) {
        const struct ledger_record *entry = row->fields;
        write_object(out, NULL);
        if ((last = entry->entry)) write_integer(out, "time", entry->wall_ms);
        write_id(out, "account", (uint64_t)entry->account);
        if (entry->character) write_id(out, "character", (uint64_t)entry->character);
        write_text(out, "def", entry->def);
        write_integer(out, "change", entry->change);
        write_cause(out, entry->cause, entry->by);
        write_object_end(out);
    }
    write_array_end(out);
    if (job->records.list.count == HISTORY_ROWS_MAX) write_integer(out, "after", last);
    admin_finish(call, true, 0);
}

static void start_history(struct admin_call *call, const void *given) {
    const struct ledger_arguments *arguments = given;
    vault_ask(call->hub->realm.vault,
              (struct job){JOB_HISTORY, arguments->item, .from = arguments->after}, on_history,
              call);
}

static void write_flows(struct buffer *out, const char *key, const struct record *first,
                        const struct record *end, bool gains) {
    double total = 0;
    write_array(out, key);
    for (; first < end; first++) {
        const struct flow_record *flow = first->fields;
        const int64_t amount = gains ? flow->gained : flow->lost;
        if (!amount) continue;
        write_object(out, NULL);
        write_cause(out, flow->cause, flow->by);
        write_integer(out, "amount", amount);
        write_object_end(out);
        total += (double)amount;
    }
    write_array_end(out);
    write_number(out, gains ? "gained" : "lost", total);
}

static void on_flows(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    struct buffer *out = &call->result;
    const struct record *rows = job->records.list.at;
    write_array(out, "currencies");
    for (uint32_t first = 0, end = 0; first < job->records.list.count; first = end) {
        const char *currency = ((const struct flow_record *)rows[first].fields)->currency;
        while (end < job->records.list.count &&
               text_equal(((const struct flow_record *)rows[end].fields)->currency, currency))
            end++;
        write_object(out, NULL);
        write_text(out, "currency", currency);
        write_flows(out, "sources", rows + first, rows + end, true);
        write_flows(out, "sinks", rows + first, rows + end, false);
        write_object_end(out);
    }
    write_array_end(out);
    admin_finish(call, true, 0);
}

static void start_flows(struct admin_call *call, const void *given) {
    const int64_t days = ((const struct ledger_arguments *)given)->days;
    const int64_t first_day = days ? world_wall_ms(call->hub->realm.world) / DAY_MS + 1 - days : 0;
    vault_ask(call->hub->realm.vault, (struct job){JOB_FLOWS, .from = first_day}, on_flows, call);
}

static void on_folded(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    write_integer(&call->result, "folded", (int64_t)job->number);
    write_bool(&call->result, "more", job->number == FOLD_ROWS_MAX);
    admin_finish(call, true, 0);
}

static void start_fold(struct admin_call *call, const void *given) {
    const int64_t before_ms = world_wall_ms(call->hub->realm.world) + 1 -
                              ((const struct ledger_arguments *)given)->days * DAY_MS;
    vault_ask(call->hub->realm.vault, (struct job){JOB_FOLD, .wall_ms = before_ms}, on_folded,
              call);
}

const struct admin_op ledger_ops[] = {
    {.op = {"ledger.item",
            "Gives an item's history, oldest first: each change to who held how many of it.",
            .arguments = FIELDS({AT(ledger_arguments, item), FIELD_ID,
                                 "An instance, which may have ended.", .required = true},
                                {AT(ledger_arguments, after), FIELD_WHOLE,
                                 "As an earlier answer gave it, for the next page."}),
            .result =
                FIELDS({RESULT("entries"), FIELD_JSON,
                        "A list of `time` (milliseconds since 1970), `account`, `character` "
                        "(absent for a stash), `def`, `change`, `cause` and perhaps `by`. What was "
                        "folded is one entry, with the cause `folded`.",
                        .required = true},
                       {RESULT("after"), FIELD_WHOLE, "If there may be more than these 1,000."})},
     .start = start_history,
     .only_looks = true},
    {.op =
         {"ledger.flows",
          "Gives each currency's sources and sinks. A trade counts as both. Folding does not "
          "change them.",
          .arguments = FIELDS(
              {AT(ledger_arguments, days), FIELD_WHOLE,
               "Only today and the days before it, in UTC, this many in all. By default, all time.",
               .min = 1, .max = 36500}),
          .result = FIELDS({RESULT("currencies"), FIELD_JSON,
                            "A list of `currency`, `gained`, `lost`, and its `sources` and "
                            "`sinks`: lists of `cause`, perhaps `by`, and `amount`.",
                            .required = true})},
     .start = start_flows,
     .only_looks = true},
    {.op = {"ledger.fold",
            "Folds up to 20,000 old entries into balances now. The server also does so by itself; "
            "see `ledger.keep_days`.",
            .arguments =
                FIELDS({AT(ledger_arguments, days), FIELD_WHOLE,
                        "Keeps the entries of this many days.", .required = true, .max = 36500}),
            .result = FIELDS({RESULT("folded"), FIELD_WHOLE, "How many it took.", .required = true},
                             {RESULT("more"), FIELD_BOOL, "There may be more; call it again.",
                              .required = true})},
     .start = start_fold},
    {.start = NULL},
};
