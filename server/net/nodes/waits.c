#include "net/nodes/waits.h"

#include "net/nodes/cluster.h"

/* The first may have been under way already. */
enum { ROLLS_UNTIL_NEWER = 2 };

bool roll_is_newer(const struct hub *hub, uint64_t since_roll) {
    return hub->cluster->rolls >= since_roll + ROLLS_UNTIL_NEWER;
}

void wait_then(struct errand *errand, enum pace pace, errand_stage *next) {
    struct cluster *cluster = errand->hub->cluster;
    array_push(&cluster->waits, (struct wait){errand, next, cluster->rolls + (pace != AT_ONCE)});
    if (pace == AT_NEWER_ROLL) cluster_prompt(errand->hub);
}

static bool is_due(const struct hub *hub, const struct wait *wait) {
    return wait->roll <= hub->cluster->rolls || hub->is_stalled;
}

bool waits_have_one_due(const struct hub *hub) {
    EACH (wait, &hub->cluster->waits) {
        if (is_due(hub, wait)) return true;
    }
    return false;
}

static void go_on(const struct wait *wait) {
    struct errand *errand = wait->errand;
    if (!errand_goes_on(errand, NULL)) return;
    if (hub_clock_ms(errand->hub) - errand->since_ms <= cluster_patience_ms(errand->hub))
        wait->next(errand);
    else
        errand_finish(errand, refuse_with(&errand->error, ERROR_STORAGE_UNAVAILABLE,
                                          DETAILS(TEXT_DETAIL("reason", "no_owner")),
                                          "no node can serve this just now; try again"));
}

void waits_review(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    if (!waits_have_one_due(hub)) return;
    __typeof__(cluster->waits) waits = cluster->waits;
    memset(&cluster->waits, 0, sizeof cluster->waits);
    EACH (wait, &waits) {
        if (is_due(hub, wait)) go_on(wait);
        else array_push(&cluster->waits, *wait);
    }
    array_free(&waits);
}
