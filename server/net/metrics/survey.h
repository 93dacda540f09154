/* What only the file system can tell. It may be slow to answer, so it is asked off the loop. */
#pragma once

#include <stdint.h>

/* Both are 0 if the disk could not be asked. */
struct disk_space {
    int64_t free_bytes, size_bytes;
};

struct survey {
    int64_t database_bytes, wal_bytes;
    int64_t newest_backup_ms; /* wall time; 0 if there is none */
    struct disk_space store_disk, backup_disk;
    int64_t open_descriptors, descriptors_max;
};

/* PostgreSQL's sizes are left to its own monitoring. `backup_folder` may be NULL. */
struct survey survey_take(const char *database, const char *backup_folder);
