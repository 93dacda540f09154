#include "tools/bench/tally.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "tools/cli.h"

/* Past either, the waits are partly the bots' own. */
#define BUSY_SHARE 0.9
#define LATE_MS 50

static const struct {
    const char *name;
    double share;
} percentiles[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"max", 1}};

static void copy_cut(char *to, size_t capacity, struct span from) {
    snprintf(to, capacity, "%.*s", (int)from.length, from.length ? from.bytes : "");
}

void troubles_add(struct troubles *troubles, const char *op, struct span code,
                  struct span example) {
    struct trouble fresh = {.op = op};
    copy_cut(fresh.code, sizeof fresh.code, code);
    struct trouble *kind = troubles->kinds;
    const struct trouble *end = troubles->kinds + troubles->kind_count;
    while (kind < end && !(text_equal(kind->op, op) && text_equal(kind->code, fresh.code))) kind++;
    if (kind == troubles->kinds + TROUBLES_MAX) {
        kind--;
    } else if (kind == end) {
        if (++troubles->kind_count == TROUBLES_MAX) fresh = (struct trouble){"", "other"};
        copy_cut(fresh.example, sizeof fresh.example, example);
        *kind = fresh;
    }
    kind->count++;
    troubles->count++;
}

static double per_second(const struct tally *tally, uint64_t count) {
    return tally->seconds > 0 ? (double)count / tally->seconds : 0;
}

static double own_share(const struct tally *tally) {
    return tally->seconds > 0 ? tally->own_cpu_seconds / tally->seconds : 0;
}

static void print_op(const char *name, const struct op_tally *op) {
    printf("%-14s %9" PRIu64 " %9" PRIu64 " %8" PRIu64 " %7" PRIu64, name, op->sent, op->accepted,
           op->refused, op->failed);
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        printf(" %8.2f", latencies_percentile_ms(&op->waits, percentiles[i].share));
    putchar('\n');
}

static void print_troubles(const char *title, const struct troubles *troubles) {
    if (troubles->count) printf("\n%s, each with an example:\n", title);
    for (uint32_t i = 0; i < troubles->kind_count; i++) {
        const struct trouble *kind = &troubles->kinds[i];
        struct buffer line = {0};
        buffer_format(&line, "%9" PRIu64 "  %s%s", kind->count, kind->op, *kind->op ? " " : "");
        text_add_printable(&line, kind->code);
        buffer_add_text(&line, ": ");
        text_add_printable(&line, kind->example);
        cli_print(&line);
    }
}

void tally_print(const struct tally *tally) {
    printf("%u bot%s entered in %.1f s, and played for %.1f s.\n", tally->bots,
           tally->bots == 1 ? "" : "s", tally->entering_seconds, tally->seconds);
    printf("Each second brought %.0f replies, in %.0f frames of %.1f kB in all.\n\n",
           per_second(tally, tally->all.waits.count), per_second(tally, tally->frames),
           per_second(tally, tally->bytes) / 1000);
    printf("%-14s %9s %9s %8s %7s", "op", "sent", "accepted", "refused", "failed");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) printf(" %5s ms", percentiles[i].name);
    putchar('\n');
    for (enum deed_kind kind = 0; kind < DEED_COUNT; kind++) {
        if (tally->ops[kind].sent) print_op(deed_ops[kind], &tally->ops[kind]);
    }
    print_op("all", &tally->all);
    print_troubles("Refused by the game's rules", &tally->refusals);
    print_troubles("Errors", &tally->errors);
    if (tally->redirects) printf("\nRedirects to another node: %" PRIu64 ".\n", tally->redirects);
    if (tally->lost) printf("\n%u of the bots did not last the run.\n", tally->lost);
    if (!tally->errors.count) puts("\nNo errors.");
    if (own_share(tally) > BUSY_SHARE || tally->latest_turn_ms > LATE_MS)
        printf(
            "The waits are partly the bots' own: they took %.0f%% of a core, and sent up to %.0f "
            "ms late.\n",
            own_share(tally) * 100, tally->latest_turn_ms);
}

static void write_rounded(struct buffer *out, const char *key, double number) {
    write_number(out, key, round(number * 1000) / 1000);
}

static void write_op_members(struct buffer *out, const struct op_tally *op) {
    write_integer(out, "sent", (int64_t)op->sent);
    write_integer(out, "accepted", (int64_t)op->accepted);
    write_integer(out, "refused", (int64_t)op->refused);
    write_integer(out, "failed", (int64_t)op->failed);
    write_object(out, "latency_ms");
    for (size_t i = 0; i < COUNT_OF(percentiles); i++)
        write_rounded(out, percentiles[i].name,
                      latencies_percentile_ms(&op->waits, percentiles[i].share));
    write_object_end(out);
}

static void write_troubles(struct buffer *out, const char *key, const struct troubles *troubles) {
    write_array(out, key);
    for (uint32_t i = 0; i < troubles->kind_count; i++) {
        const struct trouble *kind = &troubles->kinds[i];
        write_object(out, NULL);
        if (*kind->op) write_text(out, "op", kind->op);
        write_text(out, "code", kind->code);
        write_integer(out, "count", (int64_t)kind->count);
        write_text(out, "example", kind->example);
        write_object_end(out);
    }
    write_array_end(out);
}

void tally_print_json(const struct tally *tally) {
    struct buffer out = {0};
    write_object(&out, NULL);
    write_bool(&out, "ok", !tally->errors.count);
    write_integer(&out, "bots", tally->bots);
    write_integer(&out, "bots_lost", tally->lost);
    write_integer(&out, "redirects", (int64_t)tally->redirects);
    write_rounded(&out, "entering_seconds", tally->entering_seconds);
    write_rounded(&out, "seconds", tally->seconds);
    write_rounded(&out, "replies_per_second", per_second(tally, tally->all.waits.count));
    write_rounded(&out, "frames_per_second", per_second(tally, tally->frames));
    write_rounded(&out, "bytes_per_second", per_second(tally, tally->bytes));
    write_op_members(&out, &tally->all);
    write_object(&out, "ops");
    for (enum deed_kind kind = 0; kind < DEED_COUNT; kind++) {
        if (!tally->ops[kind].sent) continue;
        write_object(&out, deed_ops[kind]);
        write_op_members(&out, &tally->ops[kind]);
        write_object_end(&out);
    }
    write_object_end(&out);
    write_troubles(&out, "refusals", &tally->refusals);
    write_troubles(&out, "errors", &tally->errors);
    write_object(&out, "generator");
    write_rounded(&out, "cpu_share", own_share(tally));
    write_rounded(&out, "late_ms", tally->latest_turn_ms);
    write_object_end(&out);
    write_object_end(&out);
    cli_print(&out);
}
