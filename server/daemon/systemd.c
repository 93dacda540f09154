#include "daemon/systemd.h"

#ifdef HAVE_LIBSYSTEMD
#include <inttypes.h>
#include <systemd/sd-daemon.h>
#include <time.h>

void systemd_notify(const char *state) {
    sd_notify(0, state);
}

void systemd_notify_reloading(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRId64,
               (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000);
}

int64_t systemd_watchdog_interval_ms(void) {
    uint64_t timeout_us = 0;
    return sd_watchdog_enabled(0, &timeout_us) > 0 ? (int64_t)(timeout_us / 1000 / 3) + 1 : 0;
}

#else

void systemd_notify(const char *state) {
    (void)state;
}

void systemd_notify_reloading(void) {
}

int64_t systemd_watchdog_interval_ms(void) {
    return 0;
}

#endif
