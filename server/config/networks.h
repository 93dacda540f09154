/* IP addresses, and the ranges of them that a setting can list. */
#pragma once

#include <netinet/in.h>

#include "base/error.h"

enum { IP_TEXT_BYTES = INET6_ADDRSTRLEN, NETWORKS_MAX = 64 };

/* One of IPv4 is kept in its IPv6 form, ::ffff:a.b.c.d. */
struct ip {
    struct in6_addr bits;
};

struct ip ip_of_socket(const struct sockaddr_storage *peer);
/* A bare address of either kind. */
bool ip_read(const char *text, struct ip *ip);
/* Returns `text`. */
const char *ip_format(char text[IP_TEXT_BYTES], struct ip ip);

/* A zeroed one is empty. */
struct networks {
    struct network {
        struct ip first;
        unsigned prefix_bits; /* of 128 */
    } at[NETWORKS_MAX];
    uint32_t count;
};

/* Adds an address, or a range such as 10.0.0.0/8. */
bool networks_add(struct networks *networks, const char *text, struct error *error);
bool networks_hold(const struct networks *networks, struct ip ip);
