/* questd db */
#include "base/text.h"
#include "db/reader.h"
#include "tools/db/jobs.h"

/* An error would name it as a file, password and all. */
static bool is_mistaken_url(const char *word) {
    return cli_may_hold_password(word) && dialect_of(word) != DIALECT_POSTGRES;
}

static int run_db(const struct invocation *invocation) {
    const char *job = invocation->operands.at[0];
    const char *const *operands = invocation->operands.at + 1;
    const uint32_t count = invocation->operands.count - 1;
    for (uint32_t i = 0; i < count; i++) {
        if (is_mistaken_url(operands[i]))
            return cli_wrong_call(invocation, "a database's URL starts with postgresql://");
    }
    if (text_equal(job, "copy"))
        return count == 2 ? db_copy(invocation, operands[0], operands[1])
                          : cli_wrong_call(invocation, "copy needs FILE URL, or URL FILE");
    if (invocation->own[DB_ALLOW_MISMATCHES])
        return cli_wrong_call(invocation, "--allow-mismatches is only for copy");
    if (text_equal(job, "verify"))
        return count == 1 ? db_verify(invocation, operands[0])
                          : cli_wrong_call(invocation, "verify needs one FILE or URL");
    if (text_equal(job, "reopen"))
        return count == 1 ? db_reopen(invocation, operands[0])
                          : cli_wrong_call(invocation, "reopen needs one URL");
    if (text_equal(job, "restore"))
        return count > 1 || (count && dialect_of(operands[0]) == DIALECT_POSTGRES)
                   ? cli_wrong_call(invocation, "restore takes one BACKUP, which is a file")
                   : db_restore(invocation, count ? operands[0] : NULL);
    if (text_equal(job, "backups"))
        return count ? cli_did_not_expect(invocation, operands[0]) : db_backups(invocation);
    return cli_wrong_call(
        invocation, "unknown job '%.80s'; there are verify, copy, backups, restore and reopen",
        cli_may_hold_password(job) ? "..." : job);
}

const struct subcommand db_subcommand = {
    .name = "db",
    .operands = "JOB [WHAT...]",
    .summary = "verify, copy or restore a database, or list its backups",
    .details =
        "verify FILE, or verify URL, checks a SQLite file or a PostgreSQL database, and every\n"
        "item and wallet against the ledger. It names each mismatch, up to 1,000. It only reads,\n"
        "so servers may be running.\n\n"
        "copy FILE URL moves a world from a file that no server has into an empty PostgreSQL\n"
        "database, and copy URL FILE into a new file. The copy is compared with its source and\n"
        "verified before it is kept.\n\n"
        "backups lists them, newest first. restore takes a file back to the newest good one, and\n"
        "restore BACKUP to that name or path. The server must be stopped, and the database that\n"
        "is replaced is kept beside the new one. Both take the same settings as serve.\n\n"
        "reopen URL makes a PostgreSQL database that was restored from any backup safe to serve:\n"
        "its ids leap, and its leases end. Run it before the first node starts.",
    .fewest = 1,
    .most = 3,
    .options = 1U << OPTION_JSON | 1U << OPTION_CONFIG | 1U << OPTION_SET,
    .own_options =
        (const struct option_spec[]){
            [DB_ALLOW_MISMATCHES] = {"--allow-mismatches", NULL,
                                     "copy a world that differs from its ledger"},
            {0}},
    .run = run_db,
    .finds_service = true,
};
