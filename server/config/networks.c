#include "config/networks.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"

enum { IPV4_BITS = 32, IPV6_BITS = 128 };

static struct ip from_ipv4(struct in_addr address) {
    struct ip ip = {0};
    ip.bits.s6_addr16[5] = UINT16_MAX;
    ip.bits.s6_addr32[3] = address.s_addr;
    return ip;
}

struct ip ip_of_socket(const struct sockaddr_storage *peer) {
    if (peer->ss_family != AF_INET6) return from_ipv4(((const struct sockaddr_in *)peer)->sin_addr);
    return (struct ip){((const struct sockaddr_in6 *)peer)->sin6_addr};
}

bool ip_read(const char *text, struct ip *ip) {
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1) return inet_pton(AF_INET6, text, &ip->bits) == 1;
    *ip = from_ipv4(ipv4);
    return true;
}

const char *ip_format(char text[IP_TEXT_BYTES], struct ip ip) {
    if (IN6_IS_ADDR_V4MAPPED(&ip.bits))
        return inet_ntop(AF_INET, &ip.bits.s6_addr32[3], text, IP_TEXT_BYTES);
    return inet_ntop(AF_INET6, &ip.bits, text, IP_TEXT_BYTES);
}

static struct ip keep_prefix(struct ip ip, unsigned prefix_bits) {
    for (unsigned i = prefix_bits / CHAR_BIT; i < sizeof ip.bits.s6_addr; i++) {
        const unsigned kept = i == prefix_bits / CHAR_BIT ? prefix_bits % CHAR_BIT : 0;
        ip.bits.s6_addr[i] &= (uint8_t)(0xff00U >> kept);
    }
    return ip;
}

static bool is_same(struct ip a, struct ip b) {
    return memcmp(a.bits.s6_addr, b.bits.s6_addr, sizeof a.bits.s6_addr) == 0;
}

bool networks_add(struct networks *networks, const char *text, struct error *error) {
    char address[IP_TEXT_BYTES];
    const size_t length = strcspn(text, "/");
    snprintf(address, sizeof address, "%.*s", (int)length, text);
    const unsigned width = strchr(address, ':') ? IPV6_BITS : IPV4_BITS;
    uint64_t bits = width;
    struct ip ip;
    if (length >= sizeof address || !ip_read(address, &ip) ||
        (text[length] && !text_to_unsigned(text + length + 1, &bits)) || bits > width)
        return refuse(error, ERROR_BAD_REQUEST,
                      "'%.80s' is not an IP address, or a range such as 10.0.0.0/8 or fd00::/8",
                      text);
    const unsigned prefix_bits = (unsigned)bits + IPV6_BITS - width;
    const struct ip first = keep_prefix(ip, prefix_bits);
    /* Whoever wrote 10.1.2.3/8 may have meant one machine. */
    if (!is_same(first, ip))
        return refuse(error, ERROR_BAD_REQUEST,
                      "'%s' is in the middle of a range; write %s/%u, or the address alone", text,
                      ip_format(address, first), (unsigned)bits);
    if (networks->count == NETWORKS_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it may list at most %d", NETWORKS_MAX);
    networks->at[networks->count++] = (struct network){first, prefix_bits};
    return true;
}

bool networks_hold(const struct networks *networks, struct ip ip) {
    EACH (network, networks) {
        if (is_same(network->first, keep_prefix(ip, network->prefix_bits))) return true;
    }
    return false;
}
