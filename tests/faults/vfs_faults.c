/* A SQLite VFS that is preloaded into a server under test, over the usual one. It counts each call
 * that changes a named file: a write, a truncation or a sync.
 *
 *   VFS_FAULTS_FAIL   N: the Nth fails. Half of a write gets through.
 *   VFS_FAULTS_KILL   N: the process gets SIGKILL in place of the Nth.
 *   VFS_FAULTS_FULL   while this file exists, no file can grow
 *   VFS_FAULTS_TRACE  each call is added to this file, from which trace.js rebuilds a disk
 *   VFS_FAULTS_SQL    run once on the store's connection, when the store has set that up */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LINE_BYTES = 4200 };

/* It lies after the usual VFS's own file, whose methods are copied and partly replaced. */
struct shim {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *usual;
    const char *name;
};

static sqlite3_vfs *usual_vfs;
static atomic_long calls;

static struct shim *shim_of(sqlite3_file *file) {
    return (struct shim *)((char *)file + usual_vfs->szOsFile);
}

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* A line of "CALL OFFSET LENGTH NAME", and then that many bytes. */
static void trace(const char *call, const char *name, sqlite3_int64 offset, const void *bytes,
                  int length) {
    const char *path = getenv("VFS_FAULTS_TRACE");
    if (!path) return;
    char line[LINE_BYTES];
    const int used = snprintf(line, sizeof line, "%s %lld %d %s\n", call, offset, length, name);
    const struct iovec parts[] = {{line, (size_t)used}, {(void *)bytes, (size_t)length}};
    const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || writev(file, parts, 2) != used + length) abort();
    close(file);
}

static bool is_to_fail(const struct shim *shim) {
    const long number = ++calls;
    if (number == number_in("VFS_FAULTS_KILL")) kill(getpid(), SIGKILL);
    if (number != number_in("VFS_FAULTS_FAIL")) return false;
    trace("fault", shim->name, 0, NULL, 0);
    return true;
}

static bool lacks_room(sqlite3_file *file, sqlite3_int64 end) {
    const char *full = getenv("VFS_FAULTS_FULL");
    sqlite3_int64 size = 0;
    return full && access(full, F_OK) == 0 && file->pMethods->xFileSize(file, &size) == SQLITE_OK &&
           end > size;
}

static int shim_write(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    const struct shim *shim = shim_of(file);
    if (lacks_room(file, offset + length)) return SQLITE_FULL;
    const bool fails = is_to_fail(shim);
    if (fails) length /= 2;
    const int status = shim->usual->xWrite(file, bytes, length, offset);
    trace("write", shim->name, offset, bytes, length);
    return fails ? SQLITE_IOERR_WRITE : status;
}

static int shim_truncate(sqlite3_file *file, sqlite3_int64 size) {
    const struct shim *shim = shim_of(file);
    if (is_to_fail(shim)) return SQLITE_IOERR_TRUNCATE;
    trace("truncate", shim->name, size, NULL, 0);
    return shim->usual->xTruncate(file, size);
}

/* The real disk is spared it: what would have lasted is told by the trace. */
static int shim_sync(sqlite3_file *file, int flags) {
    (void)flags;
    const struct shim *shim = shim_of(file);
    const bool fails = is_to_fail(shim);
    trace(fails ? "failed-sync" : "sync", shim->name, 0, NULL, 0);
    return fails ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int shim_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                     int *given) {
    (void)vfs;
    const int status = usual_vfs->xOpen(usual_vfs, name, file, flags, given);
    if (status != SQLITE_OK || !name) return status;
    struct shim *shim = shim_of(file);
    *shim = (struct shim){*file->pMethods, file->pMethods, name};
    shim->methods.xWrite = shim_write;
    shim->methods.xTruncate = shim_truncate;
    shim->methods.xSync = shim_sync;
    file->pMethods = &shim->methods;
    return status;
}

static int shim_delete(sqlite3_vfs *vfs, const char *name, int sync_folder) {
    (void)vfs;
    trace("delete", name, 0, NULL, 0);
    return usual_vfs->xDelete(usual_vfs, name, sync_folder);
}

__attribute__((constructor)) static void install(void) {
    static sqlite3_vfs vfs;
    usual_vfs = sqlite3_vfs_find(NULL);
    vfs = *usual_vfs;
    vfs.zName = "faults";
    vfs.szOsFile += (int)sizeof(struct shim);
    vfs.xOpen = shim_open;
    vfs.xDelete = shim_delete;
    sqlite3_vfs_register(&vfs, 1);
}

/* Only the store prepares statements to keep. The parameters are named as in sqlite3.h. */
int sqlite3_prepare_v3(sqlite3 *db, const char *zSql, int nByte, unsigned int prepFlags,
                       sqlite3_stmt **ppStmt, const char **pzTail) {
    static atomic_bool has_run;
    const char *sql = getenv("VFS_FAULTS_SQL");
    if (sql && !atomic_exchange(&has_run, true) && sqlite3_exec(db, sql, NULL, NULL, NULL)) abort();
    __typeof__(sqlite3_prepare_v3) *const next =
        (__typeof__(sqlite3_prepare_v3) *)dlsym(RTLD_NEXT, "sqlite3_prepare_v3");
    return next(db, zSql, nByte, prepFlags, ppStmt, pzTail);
}
