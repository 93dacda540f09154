/* Adds fights up. */
#include "tools/sim/fight.h"

struct deed *tally_deed(struct tally *tally, enum flow flow, const char *by, const char *name) {
    EACH (deed, &tally->deeds) {
        if (deed->name == name && deed->flow == flow && deed->by == by) return deed;
    }
    array_push(&tally->deeds, (struct deed){flow, by, name});
    return &tally->deeds.at[tally->deeds.count - 1];
}

struct trial *tally_trial(struct tally *tally, const struct ability_def *ability) {
    EACH (trial, &tally->trials) {
        if (trial->ability == ability) return trial;
    }
    array_push(&tally->trials, (struct trial){ability});
    return &tally->trials.at[tally->trials.count - 1];
}

void tally_merge(struct tally *into, struct tally *more) {
    if (into->fights == 0) {
        into->class = more->class;
        into->level = more->level;
        into->foe_level = more->foe_level;
        into->unspent = more->unspent;
    }
    into->fights += more->fights;
    into->wins += more->wins;
    into->losses += more->losses;
    into->seconds += more->seconds;
    sums_merge(&into->kill_seconds, more->kill_seconds);
    sums_merge(&into->health_left, more->health_left);
    EACH (time, &more->kill_times) array_push(&into->kill_times, *time);
    EACH (deed, &more->deeds) {
        struct deed *sum = tally_deed(into, deed->flow, deed->by, deed->name);
        sum->casts += deed->casts;
        sum->hits += deed->hits;
        sum->crits += deed->crits;
        sum->misses += deed->misses;
        sums_merge(&sum->amount, deed->amount);
    }
    EACH (trial, &more->trials) {
        struct trial *sum = tally_trial(into, trial->ability);
        sum->was_cast |= trial->was_cast;
        if (!*sum->refusal.message) sum->refusal = trial->refusal;
    }
    EACH_POINTER (warning, &more->warnings) notes_add(&into->warnings, "%s", warning);
    tally_free(more);
}

void tally_free(struct tally *tally) {
    array_free(&tally->kill_times);
    array_free(&tally->deeds);
    array_free(&tally->trials);
    notes_free(&tally->warnings);
}
