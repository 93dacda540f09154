#include "tools/sim/batch.h"

#include <pthread.h>

enum { FIGHTS_PER_SHARE = 25 };

struct share {
    struct tally tally;
    bool is_done;
    struct error *refusal;
};

struct crew {
    struct batch *batch;
    const struct bout *bout;
    pthread_mutex_t lock; /* for all below */
    struct share *shares;
    uint64_t count, taken, merged;
    struct tally *tally;
    struct error *refusal; /* of the first fight that had one */
};

static void fight_share(struct crew *crew, const struct corner *corner, uint64_t index) {
    struct share *share = &crew->shares[index];
    const uint64_t first = index * FIGHTS_PER_SHARE;
    struct error error;
    for (uint64_t i = first; i < first + FIGHTS_PER_SHARE && i < crew->batch->fights; i++) {
        const uint64_t seed = hash_scramble(hash_scramble(crew->batch->seed) + i);
        if (fight_run(corner, seed, &share->tally, &error)) continue;
        share->refusal = memory_copy(&error, sizeof error);
        return;
    }
}

static void merge_finished(struct crew *crew) {
    for (; crew->merged < crew->count && crew->shares[crew->merged].is_done; crew->merged++) {
        struct share *share = &crew->shares[crew->merged];
        tally_merge(crew->tally, &share->tally);
        if (crew->refusal) free(share->refusal);
        else crew->refusal = share->refusal;
    }
    progress_show(&crew->batch->progress, crew->batch->fought + (uint64_t)crew->tally->fights);
}

static void *work(void *context) {
    struct crew *crew = context;
    struct corner corner;
    struct error checked_before;
    corner_open(&corner, crew->bout, &checked_before);
    pthread_mutex_lock(&crew->lock);
    while (crew->taken < crew->count && !crew->refusal) {
        const uint64_t index = crew->taken++;
        pthread_mutex_unlock(&crew->lock);
        fight_share(crew, &corner, index);
        pthread_mutex_lock(&crew->lock);
        crew->shares[index].is_done = true;
        merge_finished(crew);
    }
    pthread_mutex_unlock(&crew->lock);
    corner_close(&corner);
    return NULL;
}

bool batch_run(struct batch *batch, const struct bout *bout, struct tally *tally,
               struct error *error) {
    struct corner corner;
    const bool is_readable = corner_open(&corner, bout, error);
    corner_close(&corner);
    if (!is_readable) return false;

    struct crew crew = {batch, bout, PTHREAD_MUTEX_INITIALIZER, .tally = tally,
                        .count = (batch->fights + FIGHTS_PER_SHARE - 1) / FIGHTS_PER_SHARE};
    crew.shares = memory_new(crew.count, sizeof *crew.shares);
    pthread_t helpers[THREADS_MAX];
    uint64_t started = 0;
    while (started + 1 < batch->threads && started + 1 < crew.count &&
           pthread_create(&helpers[started], NULL, work, &crew) == 0)
        started++;
    work(&crew);
    while (started) pthread_join(helpers[--started], NULL);
    batch->fought += batch->fights;
    const bool ok = !crew.refusal;
    if (!ok) *error = *crew.refusal;
    free(crew.refusal);
    free(crew.shares);
    return ok;
}
