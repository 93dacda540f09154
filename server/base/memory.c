#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_die(void *block) {
    if (block) return block;
    fputs("questd: out of memory\n", stderr);
    abort();
}

void *memory_new(size_t count, size_t size) {
    return or_die(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t size) {
    return or_die(realloc(block, size ? size : 1));
}

void *memory_copy(const void *block, size_t size) {
    void *copy = memory_resize(NULL, size);
    if (size) memcpy(copy, block, size);
    return copy;
}

char *memory_copy_text(const char *text) {
    return memory_copy(text, strlen(text) + 1);
}

char *memory_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_die(length < 0 ? NULL : text);
}
