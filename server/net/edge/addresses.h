/* What each remote address has been doing, for the limits on it. */
#pragma once

#include "base/id_map.h"
#include "config/networks.h"

/* A token bucket. A zeroed one is full. */
struct allowance {
    double used;
    int64_t counted_ms;
};

/* Allows `limit` at once, and as many again in each period. A limit of 0 is none. */
bool allowance_take(struct allowance *allowance, int64_t limit, int64_t period_ms,
                    int64_t clock_ms);

struct address_use {
    uint64_t key;
    int64_t connections, handshakes;
    struct allowance logins;
};

enum { LOGIN_PERIOD_MS = 60000 };

/* A zeroed one is empty. */
struct addresses {
    struct id_map by_key;
};

/* It lasts while it has connections or handshakes. */
struct address_use *addresses_find(struct addresses *addresses, struct ip ip);
void addresses_forget_idle(struct addresses *addresses, int64_t clock_ms);
void addresses_free(struct addresses *addresses);
