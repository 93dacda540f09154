#include "daemon/systemd.h"

#ifdef HAVE_LIBSYSTEMD
#include <systemd/sd-daemon.h>

void systemd_notify(const char *state) {
    sd_notify(0, state);
}

int64_t systemd_watchdog_interval_ms(void) {
    uint64_t timeout_us = 0;
    return sd_watchdog_enabled(0, &timeout_us) > 0 ? (int64_t)(timeout_us / 1000 / 3) + 1 : 0;
}

#else

void systemd_notify(const char *state) {
    (void)state;
}

int64_t systemd_watchdog_interval_ms(void) {
    return 0;
}

#endif
