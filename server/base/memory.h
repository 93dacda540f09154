/* Heap allocation that never returns NULL: running out of memory ends the process, and the
 * database still holds everything that was acknowledged. Release with free(). */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t size);
__attribute__((returns_nonnull)) void *memory_copy(const void *block, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_text(const char *text);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *memory_format(const char *format, ...);
