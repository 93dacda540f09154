/* questd db */
#include "base/text.h"
#include "tools/db/jobs.h"

static int run_db(const struct invocation *invocation) {
    const char *job = invocation->operands.at[0];
    const char *operand = invocation->operands.count > 1 ? invocation->operands.at[1] : NULL;
    if (text_equal(job, "verify"))
        return operand ? db_verify(invocation, operand)
                       : cli_wrong_call(invocation, "verify needs a FILE");
    if (text_equal(job, "restore")) return db_restore(invocation, operand);
    if (text_equal(job, "backups"))
        return operand ? cli_wrong_call(invocation, "did not expect '%s'", operand)
                       : db_backups(invocation);
    return cli_wrong_call(invocation, "unknown job '%.80s'; there are verify, backups and restore",
                          job);
}

const struct subcommand db_subcommand = {
    .name = "db",
    .operands = "verify FILE | backups | restore [BACKUP]",
    .summary = "check a database, list its backups, or go back to one",
    .details =
        "verify checks the file's integrity, and every item and wallet against the ledger. It\n"
        "names each mismatch, up to 1,000. It only reads, so the server may be running.\n\n"
        "backups lists them, newest first. restore goes back to the newest good one, or to\n"
        "BACKUP, a name or a path. The server must be stopped, and the database that is replaced\n"
        "is kept beside the new one. Both take the same settings as serve.",
    .fewest = 1,
    .most = 2,
    .options = 1U << OPTION_JSON | 1U << OPTION_CONFIG | 1U << OPTION_SET,
    .run = run_db,
    .finds_service = true,
};
