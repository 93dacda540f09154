/* Tells systemd how the service is doing. Without systemd, or without libsystemd, it does nothing.
 */
#pragma once

#include <stdint.h>

void systemd_notify(const char *state);
/* READY=1 must follow. */
void systemd_notify_reloading(void);
/* How often to send WATCHDOG=1; 0 for never. */
int64_t systemd_watchdog_interval_ms(void);
