/* Many allocations that are freed together. A zeroed arena is ready for use. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *newest;
    size_t used;
};

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_new(struct arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(struct arena *arena, const void *block,
                                                  size_t size);
/* The copy ends in a NUL. */
__attribute__((returns_nonnull)) char *arena_copy_span(struct arena *arena, const char *text,
                                                       size_t length);
__attribute__((returns_nonnull)) char *arena_copy_text(struct arena *arena, const char *text);

/* Ends every allocation, but keeps the first block for the next ones. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
