/* The format is in "Database File Format", section 4, of SQLite's documentation. Each frame's
 * checksum goes on from that of the frame before it. A transaction is written only once the last is
 * synced, so a frame that follows on from a commit frame proves that commit to have been whole. */
#include "db/sqlite/wal.h"

#include <endian.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

enum { MAGIC = 0x377f0682, USUAL_PAGE_BYTES = 4096, PAGE_BYTES_MIN = 512, PAGE_BYTES_MAX = 65536 };

/* Their numbers are big-endian. */
struct header {
    uint32_t magic, version, page_bytes, checkpoints, salt[2], sum[2];
};
struct frame {
    uint32_t page, pages_after_commit, salt[2], sum[2];
    uint32_t words[];
};

struct scan {
    int file;
    struct header header;
    bool is_big_endian, has_sound_header;
    size_t page_bytes;
};

/* SQLite puts it beside the file that a link leads to. */
static char *path_of(const char *database) {
    char *real = files_follow_links(database);
    char *path = memory_format("%s-wal", real);
    free(real);
    return path;
}

bool wal_exists(const char *database) {
    char *path = path_of(database);
    struct stat status;
    const bool found = stat(path, &status) == 0 && status.st_size > 0;
    free(path);
    return found;
}

static void add_to_sum(const struct scan *scan, uint32_t sum[2], const void *data, size_t bytes) {
    const uint32_t *words = data;
    for (size_t i = 0; i < bytes / sizeof *words; i += 2) {
        sum[0] += (scan->is_big_endian ? be32toh(words[i]) : le32toh(words[i])) + sum[1];
        sum[1] += (scan->is_big_endian ? be32toh(words[i + 1]) : le32toh(words[i + 1])) + sum[0];
    }
}

static bool is_same_sum(const uint32_t sum[2], const uint32_t stored[2]) {
    return sum[0] == be32toh(stored[0]) && sum[1] == be32toh(stored[1]);
}

/* Without a sound one, the frames are taken to be as this machine would have written them. */
static bool read_header(struct scan *scan) {
    const struct header *header = &scan->header;
    if (pread(scan->file, &scan->header, sizeof *header, 0) != sizeof *header) return false;
    scan->is_big_endian = be32toh(header->magic) & 1U;
    scan->page_bytes = be32toh(header->page_bytes);
    uint32_t sum[2] = {0};
    add_to_sum(scan, sum, header, offsetof(struct header, sum));
    scan->has_sound_header = (be32toh(header->magic) & ~1U) == MAGIC &&
                             is_same_sum(sum, header->sum) && scan->page_bytes >= PAGE_BYTES_MIN &&
                             scan->page_bytes <= PAGE_BYTES_MAX &&
                             scan->page_bytes % PAGE_BYTES_MIN == 0;
    if (scan->has_sound_header) return true;
    scan->is_big_endian = BYTE_ORDER == BIG_ENDIAN;
    scan->page_bytes = USUAL_PAGE_BYTES;
    return true;
}

/* Frames with another salt are left over from before the last checkpoint. */
static bool follows(const struct scan *scan, const struct frame *frame, const uint32_t before[2]) {
    if (scan->has_sound_header && memcmp(frame->salt, scan->header.salt, sizeof frame->salt) != 0)
        return false;
    uint32_t sum[2] = {be32toh(before[0]), be32toh(before[1])};
    add_to_sum(scan, sum, frame, offsetof(struct frame, salt));
    add_to_sum(scan, sum, frame->words, scan->page_bytes);
    return frame->page && is_same_sum(sum, frame->sum);
}

/* Where the log breaks off short of a commit that was whole, or -1. */
static off_t find_break(struct scan *scan) {
    if (!read_header(scan)) return -1;
    const ssize_t size = (ssize_t)(sizeof(struct frame) + scan->page_bytes);
    struct frame *frame = memory_new(1, (size_t)size);
    uint32_t before[2] = {scan->header.sum[0], scan->header.sum[1]};
    off_t first_bad = scan->has_sound_header ? -1 : 0;
    bool is_after_commit = false;
    bool is_proven = false;
    for (off_t at = sizeof scan->header;
         !is_proven && pread(scan->file, frame, (size_t)size, at) == size; at += size) {
        if (follows(scan, frame, before)) is_proven = first_bad >= 0 && is_after_commit;
        else if (first_bad < 0) first_bad = at;
        is_after_commit = frame->pages_after_commit != 0;
        memcpy(before, frame->sum, sizeof before);
    }
    free(frame);
    return is_proven ? first_bad : -1;
}

bool wal_is_damaged(const char *database) {
    char *path = path_of(database);
    struct scan first = {.file = open(path, O_RDONLY | O_CLOEXEC)};
    free(path);
    if (first.file < 0) return false;
    /* A writer can overtake one reading, but it leaves no gap for a second to find. */
    struct scan second = first;
    const off_t at = find_break(&first);
    const bool is_damaged = at >= 0 && find_break(&second) == at &&
                            memcmp(&first.header, &second.header, sizeof first.header) == 0;
    close(first.file);
    return is_damaged;
}
