#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { FIRST_BLOCK_BYTES = 4096, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void *take(struct arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || size > arena->newest->size - arena->used) {
        size_t block_size = arena->newest ? arena->newest->size * 2 : FIRST_BLOCK_BYTES;
        if (block_size > LARGEST_BLOCK_BYTES) block_size = LARGEST_BLOCK_BYTES;
        if (block_size < size) block_size = size;
        struct arena_block *block = memory_resize(NULL, sizeof *block + block_size);
        block->older = arena->newest;
        block->size = block_size;
        *arena = (struct arena){.newest = block};
    }
    arena->used += size;
    return arena->newest->bytes + arena->used - size;
}

void *arena_new(struct arena *arena, size_t count, size_t size) {
    return memset(take(arena, count * size), 0, count * size);
}

void *arena_copy(struct arena *arena, const void *block, size_t size) {
    void *copy = take(arena, size);
    if (size) memcpy(copy, block, size);
    return copy;
}

char *arena_copy_span(struct arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_copy_text(struct arena *arena, const char *text) {
    return arena_copy_span(arena, text, strlen(text));
}

void arena_reset(struct arena *arena) {
    while (arena->newest && arena->newest->older) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    arena->used = 0;
}

void arena_free(struct arena *arena) {
    arena_reset(arena);
    free(arena->newest);
    arena->newest = NULL;
}
