#include "net/webhooks/libcurl.h"

#include "base/library.h"
#include "base/memory.h"

#define SYMBOL(member, function) {#function, offsetof(struct libcurl, member)},
static const struct library_symbol symbols[] = {LIBCURL_FUNCTIONS(SYMBOL)};

bool libcurl_load(struct libcurl *curl, struct error *error) {
    if (!library_load("libcurl.so.4", symbols, COUNT_OF(symbols), curl, error))
        return refuse(error, ERROR_NOT_FOUND,
                      "webhook.url needs libcurl; is the package libcurl4 installed? %s",
                      error->message);
    const CURLcode code = curl->global_init(CURL_GLOBAL_DEFAULT);
    return !code ||
           refuse(error, ERROR_WRONG_STATE, "cannot start libcurl: %s", curl->easy_strerror(code));
}
