#include "config/origins.h"

#include <stdio.h>
#include <strings.h>

#include "base/text.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._"

static bool is_host_and_port(const char *text) {
    if (text_starts_with(text, "*.")) text += strlen("*.");
    size_t length = strspn(text, NAME_CHARACTERS);
    if (*text == '[') {
        length = 1 + strspn(text + 1, "0123456789abcdefABCDEF:");
        if (text[length++] != ']') return false;
    }
    uint64_t port = 0;
    return length &&
           (!text[length] || (text[length] == ':' && text_to_unsigned(text + length + 1, &port) &&
                              port <= UINT16_MAX));
}

static bool is_origin(const char *text) {
    if (text_equal(text, "*") || text_equal(text, "null") || text_equal(text, "file://"))
        return true;
    const size_t scheme = strspn(text, NAME_CHARACTERS "+");
    return scheme && text_starts_with(text + scheme, "://") &&
           is_host_and_port(text + scheme + strlen("://"));
}

/* As a browser does. */
static void cut_default_port(char *origin) {
    char *port = strrchr(origin, ':');
    if (port && ((strcasestr(origin, "http://") == origin && text_equal(port, ":80")) ||
                 (strcasestr(origin, "https://") == origin && text_equal(port, ":443"))))
        *port = '\0';
}

bool origins_add(struct origins *origins, const char *text, struct error *error) {
    if (strlen(text) > ORIGIN_BYTES_MAX || !is_origin(text))
        return refuse(error, ERROR_BAD_REQUEST,
                      "'%.80s' is not an origin such as https://play.example.com, "
                      "https://*.example.com or http://localhost:8080, with no / at its end",
                      text);
    if (origins->count == ORIGINS_MAX)
        return refuse(error, ERROR_BAD_REQUEST, "it may list at most %d", ORIGINS_MAX);
    char *origin = origins->at[origins->count++];
    snprintf(origin, sizeof origins->at[0], "%s", text);
    cut_default_port(origin);
    return true;
}

static bool matches(const char *pattern, const char *origin) {
    const char *star = strchr(pattern, '*');
    if (!star) return strcasecmp(pattern, origin) == 0;
    if (star == pattern) return true;
    const size_t before = (size_t)(star - pattern);
    const size_t after = strlen(star + 1);
    const size_t length = strlen(origin);
    return length > before + after && strncasecmp(pattern, origin, before) == 0 &&
           strspn(origin + before, NAME_CHARACTERS) > length - before - after &&
           strcasecmp(star + 1, origin + length - after) == 0;
}

bool origins_allow(const struct origins *origins, const char *origin) {
    for (uint32_t i = 0; i < origins->count; i++) {
        if (matches(origins->at[i], origin)) return true;
    }
    return !origins->count;
}
