/* What libFuzzer calls. It leaves options with two dashes to us: --target=NAME, and --seconds=N,
 * which counts CPU time, so that a run does the same work on a busy machine. */
#include <signal.h>
#include <time.h>

#include "base/hash.h"
#include "base/text.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t length, const uint8_t *other,
                                 size_t other_length, uint8_t *out, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

static const struct target *target;

/* SIGUSR1 asks libFuzzer to print its figures and exit. */
static void stop_after(uint64_t cpu_seconds) {
    timer_t timer = NULL;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    const struct itimerspec due = {.it_value.tv_sec = (time_t)cpu_seconds};
    insist(timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0 &&
               timer_settime(timer, 0, &due, NULL) == 0,
           "cannot set a timer");
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    const char *name = "";
    uint64_t seconds = 0;
    for (int i = 1; i < *argc; i++) {
        const char *option = (*argv)[i];
        if (text_starts_with(option, "--target=")) name = strchr(option, '=') + 1;
        if (text_starts_with(option, "--seconds=") &&
            text_to_unsigned(strchr(option, '=') + 1, &seconds))
            stop_after(seconds);
    }
    target = target_find(name);
    target_run(target, text_span("")); /* so that starting is not put down to an input */
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    target_run(target, (struct span){(const char *)bytes, length});
    return 0;
}

/* 0 if nothing came of it. */
static size_t mutate_into(uint8_t *out, size_t room, struct span input, struct span donor,
                          struct random *random) {
    struct buffer changed = {0};
    const bool fits =
        mutate(input, donor, random, LLVMFuzzerMutate, &changed) && changed.length <= room;
    const size_t length = fits ? changed.length : 0;
    if (length) memcpy(out, changed.bytes, length);
    buffer_free(&changed);
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    struct random random = {hash_scramble(seed)};
    const struct span input = {(const char *)bytes, length};
    const size_t changed = random_below(&random, 100) < target->byte_percent
                               ? 0
                               : mutate_into(bytes, room, input, input, &random);
    return changed ? changed : LLVMFuzzerMutate(bytes, length, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t length, const uint8_t *other,
                                 size_t other_length, uint8_t *out, size_t room, unsigned seed) {
    struct random random = {hash_scramble(seed)};
    return mutate_into(out, room, (struct span){(const char *)bytes, length},
                       (struct span){(const char *)other, other_length}, &random);
}
