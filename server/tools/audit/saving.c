/* The audit's lines on what is saved. */
#include <inttypes.h>

#include "db/migrations.h"
#include "save/character.h"
#include "tools/audit/audit.h"

enum { BACKUPS_WANTED = 3 };

enum audit_verdict audit_saves(const struct audit *audit, struct finding *finding) {
    (void)audit;
    notes_add(&finding->evidence,
              "the engine guarantees it: each save has its format (now %d) and the database its "
              "schema (now %d); older ones are upgraded, and newer ones refused",
              SAVE_FORMAT, SCHEMA_VERSION);
    return VERDICT_DONE;
}

enum audit_verdict audit_backups(const struct audit *audit, struct finding *finding) {
    const int64_t keep = audit->config->backup_keep;
    const int64_t every = audit->config->backup_every;
    if (!every)
        return missing(finding, "backup.every is 0, so none is taken",
                       "set backup.every, and give the audit that config with --config");
    notes_add(&finding->evidence, "one is taken every %" PRId64 " s, and %" PRId64 " are kept",
              every, keep);
    if (keep < BACKUPS_WANTED) notes_add(&finding->gaps, "set backup.keep to 3 or more");
    return verdict_by_gaps(finding);
}
