/* The lines of an audit. Each looks at the content, what the scenarios showed, or the config. */
#pragma once

#include "tools/balance/report.h"
#include "tools/balance/ring.h"

enum audit_verdict { VERDICT_MISSING, VERDICT_PARTIAL, VERDICT_DONE };

/* What scenarios that pass were seen to check. */
enum proof { PROOF_DAMAGE, PROOF_CRIT, PROOF_FULL_BAG, PROOF_OVERFLOW, PROOF_STACKS, PROOF_COUNT };

struct witness {
    uint32_t scenarios;
    char first[ERROR_MESSAGE_BYTES / 2]; /* FILE:LINE */
};

struct testimony {
    struct witness proofs[PROOF_COUNT];
    struct witness failed, failed_damage; /* the second: of those, the ones that check damage */
    uint32_t passed;
    uint64_t damage_types; /* a bit for each whose damage was checked */
};

struct audit {
    const struct content *game;
    const struct ring *ring;
    const struct config *config;
    struct testimony testimony;
    uint64_t seed;
};

/* A line that is not done has at least one gap: what to do about it. */
struct finding {
    struct notes evidence, gaps;
};

typedef enum audit_verdict audit_line(const struct audit *audit, struct finding *finding);
audit_line audit_damage_tests, audit_resistances, audit_crits, audit_affix_tiers, audit_rarities,
    audit_affix_pools, audit_bag_tests, audit_experience, audit_skill_trees, audit_respec,
    audit_saves, audit_backups, audit_scaling, audit_elites;

/* In testimony.c. Runs the scenarios under the folder's tests/. */
bool testimony_take(struct audit *audit, const char *folder, struct error *error);

static inline enum audit_verdict verdict_by_gaps(const struct finding *finding) {
    return finding->gaps.count ? VERDICT_PARTIAL : VERDICT_DONE;
}

static inline enum audit_verdict missing(struct finding *finding, const char *evidence,
                                         const char *gap) {
    notes_add(&finding->evidence, "%s", evidence);
    notes_add(&finding->gaps, "%s", gap);
    return VERDICT_MISSING;
}

/* In sample.c. The first few of some ids, and how many there are. */
struct sample {
    char text[ERROR_MESSAGE_BYTES];
    size_t length;
    uint32_t count;
};
void sample_add(struct sample *sample, const char *id);

/* A new character of the start class, or of none. It is in the world. */
__attribute__((returns_nonnull)) struct actor *sample_character(struct world *world);
