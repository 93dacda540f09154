#include "config/networks.h"

#include <arpa/inet.h>
#include <stdint.h>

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

const char *ip_format(char text[IP_TEXT_BYTES], struct ip ip) {
    if (IN6_IS_ADDR_V4MAPPED(&ip.bits))
        return inet_ntop(AF_INET, &ip.bits.s6_addr32[3], text, IP_TEXT_BYTES);
    return inet_ntop(AF_INET6, &ip.bits, text, IP_TEXT_BYTES);
}
