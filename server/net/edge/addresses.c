#include "net/edge/addresses.h"

#include <endian.h>

#include "base/array.h"

bool allowance_take(struct allowance *allowance, int64_t limit, int64_t period_ms,
                    int64_t clock_ms) {
    if (!limit) return true;
    allowance->used -=
        (double)(clock_ms - allowance->counted_ms) * (double)limit / (double)period_ms;
    allowance->counted_ms = clock_ms;
    if (allowance->used < 0) allowance->used = 0;
    if (allowance->used + 1 > (double)limit) return false;
    allowance->used++;
    return true;
}

/* An IPv4 address, or an IPv6 /64: one subscriber has a whole one of those. The first kind is put
 * in the multicast range, where no peer's prefix can be. */
static uint64_t key_of(struct ip ip) {
    const uint64_t ipv4 = UINT64_C(0xff) << 56U;
    uint64_t prefix = 0;
    memcpy(&prefix, &ip.bits, sizeof prefix);
    return IN6_IS_ADDR_V4MAPPED(&ip.bits) ? ipv4 | ip.bits.s6_addr32[3] : be64toh(prefix);
}

struct address_use *addresses_find(struct addresses *addresses, struct ip ip) {
    const uint64_t key = key_of(ip);
    struct address_use *use = id_map_get(&addresses->by_key, key);
    if (use) return use;
    use = memory_copy(&(struct address_use){.key = key}, sizeof *use);
    id_map_put(&addresses->by_key, key, use);
    return use;
}

void addresses_forget_idle(struct addresses *addresses, int64_t clock_ms) {
    ARRAY(struct address_use *) idle = {0};
    uint32_t cursor = 0;
    for (struct address_use *use = NULL; (use = id_map_next(&addresses->by_key, &cursor));) {
        if (!use->connections && !use->handshakes &&
            clock_ms - use->logins.counted_ms >= LOGIN_PERIOD_MS)
            array_push(&idle, use);
    }
    EACH_POINTER (use, &idle) {
        id_map_remove(&addresses->by_key, use->key);
        free(use);
    }
    array_free(&idle);
}

void addresses_free(struct addresses *addresses) {
    uint32_t cursor = 0;
    for (struct address_use *use = NULL; (use = id_map_next(&addresses->by_key, &cursor));)
        free(use);
    id_map_free(&addresses->by_key);
}
