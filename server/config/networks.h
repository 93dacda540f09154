/* IP addresses, and the ranges of them that a setting can list. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

#include "base/buffer.h"

enum { IP_TEXT_BYTES = INET6_ADDRSTRLEN, NETWORKS_MAX = 64 };

/* One of IPv4 is kept in its IPv6 form, ::ffff:a.b.c.d. */
struct ip {
    struct in6_addr bits;
};

struct ip ip_of_socket(const struct sockaddr_storage *peer);
/* Returns `text`. */
const char *ip_format(char text[IP_TEXT_BYTES], struct ip ip);
