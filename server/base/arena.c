#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* To AddressSanitizer a block is one allocation, so it is told which parts are in use. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

enum { FIRST_BLOCK_BYTES = 4096, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void *take(struct arena *arena, size_t wanted) {
    const size_t size =
        (wanted + GUARD_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->newest || size > arena->newest->size - arena->used) {
        size_t block_size = arena->newest ? arena->newest->size * 2 : FIRST_BLOCK_BYTES;
        if (block_size > LARGEST_BLOCK_BYTES) block_size = LARGEST_BLOCK_BYTES;
        if (block_size < size) block_size = size;
        struct arena_block *block = memory_resize(NULL, sizeof *block + block_size);
        block->older = arena->newest;
        block->size = block_size;
        ASAN_POISON_MEMORY_REGION(block->bytes, block_size);
        *arena = (struct arena){.newest = block};
    }
    char *taken = arena->newest->bytes + arena->used;
    arena->used += size;
    ASAN_UNPOISON_MEMORY_REGION(taken, wanted);
    return taken;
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
    if (arena->newest) ASAN_POISON_MEMORY_REGION(arena->newest->bytes, arena->newest->size);
    arena->used = 0;
}

void arena_free(struct arena *arena) {
    arena_reset(arena);
    free(arena->newest);
    arena->newest = NULL;
}
