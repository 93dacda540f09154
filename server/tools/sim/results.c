#include "tools/sim/results.h"

#include <inttypes.h>

enum { SHEET_FIGHTS, SHEET_CHANGES, SHEET_DAMAGE, SHEET_PRIORITY };
/* More results than this have their damage listed only in files and JSON. */
enum { PRINTED_RESULTS_MAX = 6 };

#define NAMING_COLUMNS \
    {"build", "build", .is_optional = true}, {"against", "against", .is_optional = true}, { \
        "swept", NULL, COLUMN_NUMBER, .is_optional = true \
    }
#define VERSION_COLUMN \
    { "version", "version", .is_optional = true }

static const struct sheet_column fight_columns[] = {
    NAMING_COLUMNS,
    VERSION_COLUMN,
    {"level", "level", COLUMN_NUMBER},
    {"foe_level", "foe's", COLUMN_NUMBER},
    {"win_rate", "wins", COLUMN_SHARE, true},
    {"timeout_rate", "timeouts", COLUMN_SHARE},
    {"time_to_kill", "seconds to kill", COLUMN_NUMBER, true},
    {"time_to_kill_p90", "90% within", COLUMN_NUMBER},
    {"health_left", "health left", COLUMN_SHARE, true},
    {"dps", "dps", COLUMN_NUMBER},
    {0}};

static const struct sheet_column change_columns[] = {
    NAMING_COLUMNS,
    {"win_rate", "wins", COLUMN_SHARE_CHANGE, true},
    {"time_to_kill", "seconds to kill", COLUMN_CHANGE, true},
    {"health_left", "health left", COLUMN_SHARE_CHANGE, true},
    {"verdict", "verdict"},
    {0}};

static const struct sheet_column damage_columns[] = {NAMING_COLUMNS,
                                                     VERSION_COLUMN,
                                                     {"flow", ""},
                                                     {"source", "source"},
                                                     {"amount", "amount", COLUMN_NUMBER, true},
                                                     {"share", "share", COLUMN_SHARE},
                                                     {"casts", "casts", COLUMN_NUMBER},
                                                     {"hits", "hits", COLUMN_NUMBER},
                                                     {"crit_rate", "crits", COLUMN_SHARE},
                                                     {"miss_rate", "misses", COLUMN_SHARE},
                                                     {0}};

static const struct sheet_column priority_columns[] = {
    NAMING_COLUMNS, VERSION_COLUMN, {"abilities", "abilities"}, {0}};

char *result_label(const struct results *results, const struct result *result) {
    struct buffer label = {0};
    if (results->has_builds || !results->has_foes) buffer_add_text(&label, result->build);
    if (results->has_foes)
        buffer_format(&label, "%s%s", label.length ? " vs " : "", result->against);
    if (result->version) buffer_format(&label, ", %s", result->version);
    return buffer_text(&label);
}

char *deed_label(const struct deed *deed) {
    return memory_format("%s%s%s", deed->by ? deed->by : "", deed->by ? ": " : "",
                         deed->name ? deed->name : "(other)");
}

static void add_names(struct sheet *sheet, const struct result *result, bool with_version) {
    sheet_add_text(sheet, result->build);
    sheet_add_text(sheet, result->against);
    sheet_add_number(sheet, result->swept);
    if (with_version) sheet_add_text(sheet, result->version);
}

static double total_of(const struct tally *tally, enum flow flow) {
    double total = 0;
    EACH (deed, &tally->deeds) total += deed->flow == flow ? deed->amount.sum : 0;
    return total;
}

static struct estimate health_left(const struct tally *tally) {
    struct estimate health = estimate_mean(tally->health_left, tally->wins);
    if (health.high > 1) health.high = 1;
    return health;
}

static void add_fights(struct sheet *sheet, const struct result *result) {
    const struct tally *tally = &result->tally;
    add_names(sheet, result, true);
    sheet_add_number(sheet, (double)tally->level);
    sheet_add_number(sheet, (double)tally->foe_level);
    sheet_add_estimate(sheet, estimate_share(tally->wins, tally->fights));
    sheet_add_number(sheet, (tally->fights - tally->wins - tally->losses) / tally->fights);
    sheet_add_estimate(sheet, estimate_mean(tally->kill_seconds, tally->wins));
    const uint32_t wins = tally->kill_times.count;
    sheet_add_number(sheet, wins ? tally->kill_times.at[(wins * 9 + 9) / 10 - 1] : NAN);
    sheet_add_estimate(sheet, health_left(tally));
    sheet_add_number(sheet,
                     tally->seconds > 0 ? total_of(tally, FLOW_DEALT) / tally->seconds : NAN);
}

/* 1 or -1 if the whole interval is on that side of 0. */
static int sign_of(struct estimate change) {
    return (change.low > 1e-9) - (change.high < -1e-9);
}

static void add_change(struct sheet *sheet, const struct result *before) {
    const struct tally *old = &before->tally;
    const struct tally *new = &before[1].tally;
    const struct estimate wins = estimate_change(estimate_share(old->wins, old->fights),
                                                 estimate_share(new->wins, new->fights));
    const struct estimate time = estimate_change(estimate_mean(old->kill_seconds, old->wins),
                                                 estimate_mean(new->kill_seconds, new->wins));
    const struct estimate health = estimate_change(health_left(old), health_left(new));
    const bool is_easier = sign_of(wins) > 0 || sign_of(time) < 0 || sign_of(health) > 0;
    const bool is_harder = sign_of(wins) < 0 || sign_of(time) > 0 || sign_of(health) < 0;
    static const char *const verdicts[2][2] = {{"no clear change", "harder"}, {"easier", "mixed"}};
    add_names(sheet, before, false);
    sheet_add_estimate(sheet, wins);
    sheet_add_estimate(sheet, time);
    sheet_add_estimate(sheet, health);
    sheet_add_text(sheet, sign_of(wins) ? verdicts[sign_of(wins) > 0][sign_of(wins) < 0]
                                        : verdicts[is_easier][is_harder]);
}

static void add_deeds(struct sheet *sheet, const struct result *result) {
    static const char *const flows[] = {"dealt", "taken", "healed"};
    const struct tally *tally = &result->tally;
    EACH (deed, &tally->deeds) {
        const double total = total_of(tally, deed->flow);
        char *label = deed_label(deed);
        add_names(sheet, result, true);
        sheet_add_text(sheet, flows[deed->flow]);
        sheet_add_text(sheet, label);
        sheet_add_estimate(sheet, estimate_mean(deed->amount, tally->fights));
        sheet_add_number(sheet, total > 0 ? deed->amount.sum / total : NAN);
        sheet_add_number(sheet, deed->casts > 0 ? deed->casts / tally->fights : NAN);
        sheet_add_number(sheet, deed->hits / tally->fights);
        sheet_add_number(sheet, deed->hits > 0 ? deed->crits / deed->hits : NAN);
        sheet_add_number(sheet, deed->hits + deed->misses > 0
                                    ? deed->misses / (deed->hits + deed->misses)
                                    : NAN);
        free(label);
    }
}

static void add_priority(struct sheet *sheet, const struct result *result) {
    struct buffer list = {0};
    EACH (trial, &result->tally.trials)
        buffer_format(&list, "%s%s", list.length ? ", " : "", trial->ability->is.id);
    add_names(sheet, result, true);
    sheet_add_text(sheet, buffer_text(&list));
    buffer_free(&list);
}

static bool was_ever_cast(const struct results *results, const char *build, const char *ability) {
    EACH (result, &results->list) {
        EACH (trial, &result->tally.trials) {
            if (trial->was_cast && !strcmp(trial->ability->is.id, ability) &&
                !strcmp(result->build, build))
                return true;
        }
    }
    return false;
}

/* Of each build, the last result speaks for the others, so that a sweep does not repeat a note. */
static void add_notes(struct notes *notes, const struct results *results,
                      const struct result *result) {
    const struct tally *tally = &result->tally;
    EACH_POINTER (warning, &tally->warnings) notes_add(notes, "the game warns: %s", warning);
    if (!tally->trials.count) notes_add(notes, "%s has no ability to fight with", result->build);
    bool is_harmless = true;
    EACH (other, &results->list) {
        if (other->against == result->against && total_of(&other->tally, FLOW_TAKEN) > 0)
            is_harmless = false;
    }
    if (is_harmless) notes_add(notes, "%s did no damage in any fight", result->against);
    if (result + 1 < results->list.at + results->list.count &&
        !strcmp(result[1].build, result->build))
        return;
    if (tally->unspent)
        notes_add(notes,
                  "%s has %" PRId64 " attribute points unspent at level %" PRId64 "; see --points",
                  result->build, tally->unspent, tally->level);
    EACH (trial, &tally->trials) {
        if (*trial->refusal.message &&
            !was_ever_cast(results, result->build, trial->ability->is.id))
            notes_add(notes, "%s never cast %s: %s", result->build, trial->ability->is.id,
                      trial->refusal.message);
    }
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int compare_deeds(const void *left, const void *right) {
    const struct deed *a = left;
    const struct deed *b = right;
    if (a->flow != b->flow) return (int)a->flow - (int)b->flow;
    if (a->amount.sum != b->amount.sum) return a->amount.sum > b->amount.sum ? -1 : 1;
    const int by_name = strcmp(a->name ? a->name : "", b->name ? b->name : "");
    return by_name ? by_name : strcmp(a->by ? a->by : "", b->by ? b->by : "");
}

void results_tabulate(struct results *results, struct report *report) {
    struct sheet *sheets = report->sheets;
    sheets[SHEET_FIGHTS] = (struct sheet){"results", "Fights", fight_columns};
    sheets[SHEET_CHANGES] = (struct sheet){"changes", "After, less before", change_columns};
    sheets[SHEET_DAMAGE] =
        (struct sheet){"damage", "Damage and healing in a fight", damage_columns};
    sheets[SHEET_PRIORITY] = (struct sheet){"priority", "Priority", priority_columns};
    for (int i = SHEET_FIGHTS; i <= SHEET_PRIORITY; i++) sheets[i].swept = results->sweep->name;
    if (results->list.count > PRINTED_RESULTS_MAX)
        report->unprinted = 1U << SHEET_DAMAGE | 1U << SHEET_PRIORITY;
    EACH (result, &results->list) {
        array_sort(&result->tally.kill_times, compare_times);
        array_sort(&result->tally.deeds, compare_deeds);
        add_fights(&sheets[SHEET_FIGHTS], result);
        if (result->version && !strcmp(result->version, "before"))
            add_change(&sheets[SHEET_CHANGES], result);
        add_deeds(&sheets[SHEET_DAMAGE], result);
        add_priority(&sheets[SHEET_PRIORITY], result);
        add_notes(&report->notes, results, result);
    }
}
