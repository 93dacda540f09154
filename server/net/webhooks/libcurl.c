#include "net/webhooks/libcurl.h"

#include <dlfcn.h>

#include "base/memory.h"

#define SYMBOL(member, function) {#function, offsetof(struct libcurl, member)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {LIBCURL_FUNCTIONS(SYMBOL)};

bool libcurl_load(struct libcurl *curl, struct error *error) {
    void *library = dlopen("libcurl.so.4", RTLD_NOW);
    void *function = library;
    for (size_t i = 0; function && i < COUNT_OF(symbols); i++) {
        function = dlsym(library, symbols[i].name);
        memcpy((char *)curl + symbols[i].offset, &function, sizeof function);
    }
    if (!function)
        return refuse(error, ERROR_NOT_FOUND,
                      "webhook.url needs libcurl; is the package libcurl4 installed? %s",
                      dlerror());
    const CURLcode code = curl->global_init(CURL_GLOBAL_DEFAULT);
    return !code ||
           refuse(error, ERROR_WRONG_STATE, "cannot start libcurl: %s", curl->easy_strerror(code));
}
