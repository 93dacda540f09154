/* The audit's lines on what is saved. */
#include <inttypes.h>

#include "base/text.h"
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

/* False if there is no such setting. */
static bool read_whole_setting(const struct config *config, const char *key, int64_t *value) {
    for (const struct setting *setting = settings; setting->key; setting++) {
        if (!text_equal(setting->key, key) || setting->type != SETTING_WHOLE) continue;
        memcpy(value, (const char *)config + setting->offset, sizeof *value);
        return true;
    }
    return false;
}

enum audit_verdict audit_backups(const struct audit *audit, struct finding *finding) {
    int64_t keep = 0;
    int64_t every = 0;
    if (!read_whole_setting(audit->config, "backup.keep", &keep) ||
        !read_whole_setting(audit->config, "backup.every", &every))
        return missing(finding, "this server takes no backups",
                       "copy the database on a schedule of your own, and keep three copies");
    if (!every)
        return missing(finding, "backup.every is 0, so none is taken",
                       "set backup.every, and give the audit that config with --config");
    notes_add(&finding->evidence, "one is taken every %" PRId64 " s, and %" PRId64 " are kept",
              every, keep);
    if (keep < BACKUPS_WANTED) notes_add(&finding->gaps, "set backup.keep to 3 or more");
    return verdict_by_gaps(finding);
}
