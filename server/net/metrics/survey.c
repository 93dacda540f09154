#include "net/metrics/survey.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/memory.h"
#include "db/backups.h"
#include "db/reader.h"

static int64_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static struct disk_space space_at(const char *path) {
    struct statvfs disk;
    if (statvfs(path, &disk) != 0) return (struct disk_space){0};
    return (struct disk_space){(int64_t)(disk.f_bavail * disk.f_frsize),
                               (int64_t)(disk.f_blocks * disk.f_frsize)};
}

static int64_t count_descriptors(int64_t most) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) return errno == EMFILE ? most : 0;
    int64_t count = -1; /* the folder's own */
    for (const struct dirent *entry = NULL; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

struct survey survey_take(const char *database, const char *backup_folder) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct survey survey = {.open_descriptors = count_descriptors((int64_t)limit.rlim_cur),
                            .descriptors_max = (int64_t)limit.rlim_cur};
    if (backup_folder) {
        survey.newest_backup_ms = backups_newest_ms(backup_folder);
        survey.backup_disk = space_at(backup_folder);
    }
    if (dialect_of(database) != DIALECT_SQLITE) return survey;
    char *wal = memory_format("%s-wal", database);
    survey.database_bytes = size_of(database);
    survey.wal_bytes = size_of(wal);
    survey.store_disk = space_at(database);
    free(wal);
    return survey;
}
