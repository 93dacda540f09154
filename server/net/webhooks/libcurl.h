/* libcurl, loaded only by a server that has a webhook.url. It needs some thirty libraries, and
 * linking them would double the time that every other command takes to start. */
#pragma once

#include <curl/curl.h>

#include "base/error.h"

/* The names differ from the library's where it defines those as macros. */
#define LIBCURL_FUNCTIONS(X) \
    X(global_init, curl_global_init) \
    X(easy_init, curl_easy_init) \
    X(set, curl_easy_setopt) \
    X(get, curl_easy_getinfo) \
    X(easy_strerror, curl_easy_strerror) \
    X(easy_cleanup, curl_easy_cleanup) \
    X(multi_init, curl_multi_init) \
    X(multi_set, curl_multi_setopt) \
    X(multi_add_handle, curl_multi_add_handle) \
    X(multi_remove_handle, curl_multi_remove_handle) \
    X(multi_perform, curl_multi_perform) \
    X(multi_info_read, curl_multi_info_read) \
    X(multi_poll, curl_multi_poll) \
    X(multi_wakeup, curl_multi_wakeup) \
    X(multi_cleanup, curl_multi_cleanup) \
    X(slist_append, curl_slist_append) \
    X(slist_free_all, curl_slist_free_all) \
    X(url, curl_url) \
    X(url_set, curl_url_set) \
    X(url_get, curl_url_get) \
    X(url_strerror, curl_url_strerror) \
    X(url_cleanup, curl_url_cleanup) \
    X(free_text, curl_free)

#define LIBCURL_MEMBER(member, function) __typeof__(&function) member;
struct libcurl {
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
};

/* It stays loaded until the process ends. */
bool libcurl_load(struct libcurl *curl, struct error *error);
