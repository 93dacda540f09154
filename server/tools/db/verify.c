/* questd db verify */
#include <inttypes.h>

#include "base/text.h"
#include "db/verify.h"
#include "tools/db/jobs.h"

enum { MISMATCHES_SHOWN_MAX = 1000 };

struct findings {
    bool as_json;
    int64_t count;
    struct buffer list;
};

static void write_mismatch(struct buffer *out, const struct mismatch *mismatch) {
    write_object(out, NULL);
    write_id(out, "account", (uint64_t)mismatch->account);
    if (mismatch->character) write_id(out, "character", (uint64_t)mismatch->character);
    if (mismatch->item) write_id(out, "item", (uint64_t)mismatch->item);
    write_text(out, mismatch->item ? "def" : "currency", mismatch->def);
    write_integer(out, "held", mismatch->held);
    write_integer(out, "ledger", mismatch->recorded);
    write_object_end(out);
}

static void report(void *context, const struct mismatch *mismatch) {
    struct findings *findings = context;
    if (findings->count++ >= MISMATCHES_SHOWN_MAX) return;
    if (findings->as_json) {
        write_mismatch(&findings->list, mismatch);
        return;
    }
    struct buffer line = {0};
    buffer_format(&line, "account %" PRId64, mismatch->account);
    if (mismatch->character) buffer_format(&line, ", character %" PRId64, mismatch->character);
    else buffer_add_text(&line, ", stash");
    if (mismatch->item) buffer_format(&line, ", item %" PRId64, mismatch->item);
    buffer_format(&line, ": holds %" PRId64 " ", mismatch->held);
    text_add_printable(&line, mismatch->def);
    buffer_format(&line, ", and the ledger says %" PRId64, mismatch->recorded);
    cli_print(&line);
}

static void print_verdict(const struct verdict *verdict, const struct findings *findings) {
    struct buffer out = {0};
    if (findings->as_json) {
        write_object(&out, NULL);
        write_bool(&out, "ok", !verdict->mismatches);
        write_integer(&out, "schema", verdict->schema);
        write_integer(&out, "items", verdict->items);
        write_integer(&out, "wallets", verdict->wallets);
        write_integer(&out, "entries", verdict->entries);
        write_integer(&out, "mismatch_count", verdict->mismatches);
        write_array(&out, "mismatches");
        buffer_add(&out, findings->list.bytes, findings->list.length);
        write_array_end(&out);
        write_object_end(&out);
    } else if (verdict->mismatches) {
        buffer_format(&out, "%" PRId64 " mismatch%s", verdict->mismatches,
                      verdict->mismatches == 1 ? "" : "es");
    } else if (!verdict->has_ledger) {
        buffer_add_text(&out, "ok: it is sound; it gets its ledger when it is next served");
    } else {
        buffer_format(&out,
                      "ok: %" PRId64 " items and %" PRId64
                      " wallets agree with the ledger, of %" PRId64 " entries",
                      verdict->items, verdict->wallets, verdict->entries);
    }
    cli_print(&out);
}

int db_verify(const struct invocation *invocation, const char *location) {
    struct findings findings = {.as_json = invocation->options[OPTION_JSON] != NULL};
    struct verdict verdict = {report, &findings};
    struct error error;
    const bool was_read =
        verify_database(location, &verdict, &error) || reader_blame(location, &error);
    if (was_read) print_verdict(&verdict, &findings);
    buffer_free(&findings.list);
    if (!was_read) return cli_fail(invocation, &error);
    return verdict.mismatches ? EXIT_AT_FAULT : EXIT_DONE;
}
