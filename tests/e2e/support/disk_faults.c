/* Preloaded into a server under test, to make the disk under its database slow, stuck or broken.
 *
 * DISK_FAULTS_DATABASE is the database's real path; no other file is affected. DISK_FAULTS_CONTROL
 * names a file that is read at each call. While it exists, it holds "CALL FAULT NUMBER":
 *   CALL   write (pwrite64), sync (fsync, fdatasync) or rename
 *   FAULT  slow (by NUMBER ms), hold (until the file changes), fail (with the errno NUMBER) or
 *          kill (with SIGKILL, in place of the NUMBERth call)
 * A call that meets a fault first creates the file DISK_FAULTS_MET, for the test to wait on. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOLD_POLL_MS = 5 };

struct fault {
    char name[8];
    int number;
};

/* Its log and its index count too: their names start with its own. */
static bool is_database_path(const char *path) {
    const char *database = getenv("DISK_FAULTS_DATABASE");
    return database && strncmp(path, database, strlen(database)) == 0;
}

static bool is_database(int descriptor) {
    char descriptor_path[64];
    char target[PATH_MAX] = "";
    snprintf(descriptor_path, sizeof descriptor_path, "/proc/self/fd/%d", descriptor);
    return readlink(descriptor_path, target, sizeof target - 1) > 0 && is_database_path(target);
}

static bool read_fault(const char *call, struct fault *fault) {
    const char *path = getenv("DISK_FAULTS_CONTROL");
    FILE *control = path ? fopen(path, "re") : NULL;
    if (!control) return false;
    char faulty_call[8];
    char number[12] = "";
    const bool is_whole = fscanf(control, "%7s %7s %11s", faulty_call, fault->name, number) == 3;
    fclose(control);
    fault->number = (int)strtol(number, NULL, 10);
    return is_whole && strcmp(faulty_call, call) == 0;
}

static void announce(void) {
    const char *path = getenv("DISK_FAULTS_MET");
    const int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (descriptor >= 0) close(descriptor);
}

/* False, with errno set, if the call is to fail. It is on `path`, unless that is NULL. */
static bool may_proceed(const char *call, int descriptor, const char *path) {
    struct fault fault;
    while (read_fault(call, &fault) && (path ? is_database_path(path) : is_database(descriptor))) {
        announce();
        if (strcmp(fault.name, "fail") == 0) {
            errno = fault.number;
            return false;
        }
        if (strcmp(fault.name, "kill") == 0) {
            static atomic_int calls;
            if (++calls >= fault.number) kill(getpid(), SIGKILL);
            break;
        }
        const bool holds = strcmp(fault.name, "hold") == 0;
        poll(NULL, 0, holds ? HOLD_POLL_MS : fault.number);
        if (!holds) break;
    }
    return true;
}

static int sync_by(const char *name, int descriptor) {
    int (*const next)(int) = (int (*)(int))dlsym(RTLD_NEXT, name);
    return may_proceed("sync", descriptor, NULL) ? next(descriptor) : -1;
}

/* The parameters are named as in the C library's declarations. */

int fsync(int fd) {
    return sync_by("fsync", fd);
}

int fdatasync(int fildes) {
    return sync_by("fdatasync", fildes);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    __typeof__(pwrite64) *const next = (__typeof__(pwrite64) *)dlsym(RTLD_NEXT, "pwrite64");
    return may_proceed("write", fd, NULL) ? next(fd, buf, n, offset) : -1;
}

int rename(const char *old, const char *new) {
    __typeof__(rename) *const next = (__typeof__(rename) *)dlsym(RTLD_NEXT, "rename");
    return may_proceed("rename", -1, old) ? next(old, new) : -1;
}
