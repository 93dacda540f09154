#include "db/steward.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "base/thread.h"
#include "db/postgres/membership.h"
#include "db/postgres/rolls.h"

enum {
    RENEWALS_PER_LEASE = 5,
    RETRY_MS = 100,
    STOP_WAIT_MS = 500,
    ROLLS_WAITING_MAX = 64,
    /* A node whose main thread takes no roll for this long is hung, and lets its lease run out. */
    HUNG_MS = 60000,
};

/* A card that owns its texts, none of which is NULL. */
struct kept_card {
    struct arena arena;
    struct node_card card;
};

struct steward {
    uint64_t epoch;
    int64_t lease_ms;
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    int bell; /* an eventfd that ends the thread's wait */
    atomic_bool is_stopping, has_rolls;

    pthread_mutex_t lock;
    struct kept_card declared;
    bool is_card_new, is_card_news; /* to this thread, and to the other nodes */
    ARRAY(char *) claims;
    ARRAY(struct roll *) rolls;
    int64_t waiting_since_ms; /* of the rolls */
    bool has_ended, is_abandoned;

    /* Only the thread's. */
    struct link *link;
    struct kept_card card;
    bool must_write_card, must_wake_others, is_failing, is_struck_off;
    int64_t renewed_ms;
    struct read_letters read;
};

int64_t steward_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void keep_card(struct kept_card *kept, const struct node_card *card) {
    arena_reset(&kept->arena);
    kept->card = *card;
    const char **texts[] = {&kept->card.url, &kept->card.version, &kept->card.zones,
                            &kept->card.preferred};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy_text(&kept->arena, *texts[i] ? *texts[i] : "");
}

static bool is_news(const struct node_card *old, const struct node_card *card) {
    return !text_equal(old->url, card->url) || !text_equal(old->version, card->version) ||
           !text_equal(old->zones, card->zones) || !text_equal(old->preferred, card->preferred) ||
           old->content_hash != card->content_hash || old->is_draining != card->is_draining;
}

static void free_steward(struct steward *steward) {
    link_close(steward->link);
    close(steward->bell);
    EACH_POINTER (zone, &steward->claims) free(zone);
    EACH_POINTER (roll, &steward->rolls) roll_free(roll);
    array_free(&steward->claims);
    array_free(&steward->rolls);
    array_free(&steward->read.entries);
    arena_free(&steward->declared.arena);
    arena_free(&steward->card.arena);
    free(steward);
}

static int64_t next_renewal_ms(const struct steward *steward) {
    return steward->renewed_ms + whole_min(LETTER_POLL_MS, steward->lease_ms / RENEWALS_PER_LEASE);
}

static void hand_over(struct steward *steward, struct roll *roll) {
    steward->is_struck_off = roll->is_struck_off;
    if (!roll->is_struck_off) roll->good_until_ms = steward->renewed_ms + steward->lease_ms;
    pthread_mutex_lock(&steward->lock);
    if (!steward->rolls.count) steward->waiting_since_ms = steward_clock_ms();
    array_push(&steward->rolls, roll);
    steward->has_rolls = true;
    if (!steward->is_stopping && steward->wake) steward->wake(steward->context);
    pthread_mutex_unlock(&steward->lock);
}

/* What the server refused, for a lock say, is left to the next round: this one's roll is needed. */
static bool can_go_on(const struct steward *steward, const struct error *error) {
    if (!*link_failure_state(steward->link)) return false;
    log_debug("put off a part of this node's round: %s", error->message);
    return true;
}

static bool renew_if_due(struct steward *steward, struct error *error) {
    const int64_t now_ms = steward_clock_ms();
    if (!steward->must_write_card && now_ms < next_renewal_ms(steward)) return true;
    struct renewal renewal;
    if (!rolls_renew(steward->link, steward->epoch, &steward->card.card, steward->must_wake_others,
                     &renewal, error))
        return false;
    steward->must_write_card = steward->must_wake_others = false;
    if (renewal.is_struck_off) return true; /* as the roll will say */
    steward->renewed_ms = now_ms;
    return !renewal.is_any_expired || link_run(steward->link, "SELECT strike_off()", NULL, error) ||
           can_go_on(steward, error);
}

/* The first `count`. A zone that is asked for again meanwhile is answered by this round's roll. */
static bool claim_zones(struct steward *steward, uint32_t count, struct error *error) {
    if (!count) return true;
    struct sql_array zones = {0};
    pthread_mutex_lock(&steward->lock);
    for (uint32_t i = 0; i < count; i++) sql_array_add_text(&zones, steward->claims.at[i]);
    pthread_mutex_unlock(&steward->lock);
    const bool ok = rolls_claim_zones(steward->link, steward->epoch, &zones, error);
    sql_array_free(&zones);
    if (!ok) return can_go_on(steward, error);
    pthread_mutex_lock(&steward->lock);
    for (; count; count--) {
        free(steward->claims.at[0]);
        array_remove(&steward->claims, 0);
    }
    pthread_mutex_unlock(&steward->lock);
    return true;
}

static bool make_round(struct steward *steward, struct error *error) {
    pthread_mutex_lock(&steward->lock);
    if (steward->is_card_new) keep_card(&steward->card, &steward->declared.card);
    steward->must_write_card |= steward->is_card_new;
    steward->must_wake_others |= steward->is_card_news;
    steward->is_card_new = steward->is_card_news = false;
    const uint32_t claims = steward->claims.count;
    const bool is_full = steward->rolls.count >= ROLLS_WAITING_MAX;
    const bool is_hung = is_full && steward_clock_ms() - steward->waiting_since_ms > HUNG_MS;
    pthread_mutex_unlock(&steward->lock);

    if (is_hung) return refuse(error, ERROR_WRONG_STATE, "its main thread does not respond");
    if (!renew_if_due(steward, error)) return false;
    steward->read.are_more_waiting = false;
    if (is_full) return true;
    if (!claim_zones(steward, claims, error) ||
        !rolls_delete_letters(steward->link, steward->epoch, &steward->read, error))
        return false;
    struct roll *roll = rolls_read(steward->link, steward->epoch, &steward->read, error);
    if (roll) hand_over(steward, roll);
    return roll && rolls_delete_letters(steward->link, steward->epoch, &steward->read, error);
}

static bool is_notified(struct steward *steward) {
    bool is_for_this_node = false;
    for (int64_t epoch = 0; link_take_notice(steward->link, &epoch);)
        is_for_this_node |= !epoch || (uint64_t)epoch == steward->epoch;
    return is_for_this_node;
}

static void await_reason(struct steward *steward, int64_t until_ms) {
    while (!is_notified(steward)) {
        const int64_t wait_ms = until_ms - steward_clock_ms();
        struct pollfd sources[] = {{steward->bell, POLLIN}, {link_socket(steward->link), POLLIN}};
        if (wait_ms <= 0 || poll(sources, COUNT_OF(sources), (int)wait_ms) <= 0) return;
        eventfd_t rings = 0;
        if (sources[0].revents && eventfd_read(steward->bell, &rings) == 0) return;
    }
}

static void *serve(void *argument) {
    struct steward *steward = argument;
    while (!steward->is_stopping && !steward->is_struck_off) {
        struct error error;
        const bool ok = make_round(steward, &error);
        if (!ok && !steward->is_failing)
            log_warning("cannot renew this node's lease: %s", error.message);
        if (ok && steward->is_failing && !steward->is_struck_off)
            log_info("renewed this node's lease again");
        steward->is_failing = !ok;
        if (!ok) await_reason(steward, steward_clock_ms() + RETRY_MS);
        else if (!steward->read.are_more_waiting)
            await_reason(steward, whole_max(next_renewal_ms(steward), steward_clock_ms() + 1));
    }
    pthread_mutex_lock(&steward->lock);
    steward->has_ended = true;
    const bool is_abandoned = steward->is_abandoned;
    pthread_mutex_unlock(&steward->lock);
    if (is_abandoned) free_steward(steward);
    return NULL;
}

struct steward *steward_start(struct store *store, const struct node_card *card,
                              void (*wake)(void *context), void *context) {
    const struct membership *member = membership_of(store);
    struct steward *steward = memory_new(1, sizeof *steward);
    *steward = (struct steward){.epoch = member->epoch,
                                .lease_ms = member->lease_ms,
                                .wake = wake,
                                .context = context,
                                .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .is_card_new = true,
                                .is_card_news = true,
                                .link = membership_link(member, true)};
    keep_card(&steward->declared, card);
    thread_start(&steward->thread, serve, steward, "the steward's");
    return steward;
}

/* A thread that is waiting for the database is left to clear up after itself. */
void steward_stop(struct steward *steward) {
    pthread_mutex_lock(&steward->lock);
    steward->is_stopping = true;
    pthread_mutex_unlock(&steward->lock);
    eventfd_write(steward->bell, 1);
    const pthread_t thread = steward->thread;
    const struct timespec deadline = thread_deadline(STOP_WAIT_MS);
    if (pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &deadline) != 0) {
        pthread_detach(thread);
        pthread_mutex_lock(&steward->lock);
        const bool is_abandoned = steward->is_abandoned = !steward->has_ended;
        pthread_mutex_unlock(&steward->lock);
        if (is_abandoned) return;
    }
    free_steward(steward);
}

void steward_declare(struct steward *steward, const struct node_card *card) {
    struct kept_card kept = {0};
    keep_card(&kept, card);
    pthread_mutex_lock(&steward->lock);
    steward->is_card_new = true;
    steward->is_card_news |= is_news(&steward->declared.card, &kept.card);
    arena_free(&steward->declared.arena);
    steward->declared = kept;
    pthread_mutex_unlock(&steward->lock);
    eventfd_write(steward->bell, 1);
}

void steward_claim(struct steward *steward, const char *zone) {
    pthread_mutex_lock(&steward->lock);
    bool is_new = true;
    EACH_POINTER (claim, &steward->claims) is_new &= !text_equal(claim, zone);
    if (is_new) array_push(&steward->claims, memory_copy_text(zone));
    pthread_mutex_unlock(&steward->lock);
    if (is_new) eventfd_write(steward->bell, 1);
}

struct roll *steward_take(struct steward *steward) {
    if (!steward->has_rolls) return NULL;
    pthread_mutex_lock(&steward->lock);
    struct roll *roll = steward->rolls.at[0];
    array_remove(&steward->rolls, 0);
    steward->has_rolls = steward->rolls.count > 0;
    steward->waiting_since_ms = steward_clock_ms();
    pthread_mutex_unlock(&steward->lock);
    return roll;
}
