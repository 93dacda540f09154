#include "base/library.h"

#include <dlfcn.h>

bool library_load(const char *file, const struct library_symbol *symbols, size_t count,
                  void *functions, struct error *error) {
    void *library = dlopen(file, RTLD_NOW);
    void *function = library;
    for (size_t i = 0; function && i < count; i++) {
        function = dlsym(library, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
    }
    return function || refuse(error, ERROR_NOT_FOUND, "%s", dlerror());
}
