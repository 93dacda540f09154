#include "rig.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum { DESCRIPTORS_NEEDED = 1100, LINE_BYTES = 256 };

static const char *const database_suffixes[] = {"", "-wal", "-shm", "-journal"};

/* Global, and worked out ahead, because a signal handler clears up too. */
static struct {
    char *folder, *files[COUNT_OF(database_suffixes)];
    volatile pid_t server;
} borrowed;

void rig_clear(void) {
    if (borrowed.server > 0) {
        kill(borrowed.server, SIGKILL);
        waitpid(borrowed.server, NULL, 0);
        borrowed.server = 0;
    }
    for (size_t i = 0; i < COUNT_OF(borrowed.files); i++) {
        if (borrowed.files[i]) unlink(borrowed.files[i]);
    }
}

static void give_back(void) {
    rig_clear();
    if (borrowed.folder) rmdir(borrowed.folder);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("questd-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

static void on_signal(int number) {
    static const char late[] = "questd-bench: a measurement did not finish in time\n";
    give_back();
    if (number == SIGALRM && write(STDERR_FILENO, late, sizeof late - 1) < 0) _exit(1);
    _exit(1);
}

void rig_set_deadline(unsigned seconds) {
    alarm(seconds);
}

void rig_move_to_core(int core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        die("cannot run on core %d: %s", core, strerror(errno));
}

/* The first and the last, which are the least likely to be two threads of one physical core. */
static void choose_cores(struct rig *rig) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        die("cannot list the cores: %s", strerror(errno));
    rig->load_core = -1;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &cores)) continue;
        if (rig->load_core < 0) rig->load_core = core;
        rig->server_core = core;
    }
}

static void raise_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (limit.rlim_max < DESCRIPTORS_NEEDED || setrlimit(RLIMIT_NOFILE, &limit) != 0)
        die("%d open files are needed; raise `ulimit -Hn`", DESCRIPTORS_NEEDED);
}

/* The type of the last mount on the longest leading part of `folder`. */
static char *filesystem_of(const char *folder) {
    char *type = memory_copy_text("unknown");
    char *path = realpath(folder, NULL);
    FILE *mounts = setmntent("/proc/self/mounts", "r");
    size_t longest = 0;
    for (const struct mntent *mount = NULL; path && mounts && (mount = getmntent(mounts));) {
        const size_t length = strlen(mount->mnt_dir);
        if (length < longest || !text_starts_with(path, mount->mnt_dir)) continue;
        if (length > 1 && path[length] != '/') continue;
        longest = length;
        free(type);
        type = memory_copy_text(mount->mnt_type);
    }
    if (mounts) endmntent(mounts);
    free(path);
    return type;
}

static void make_scratch_folder(struct rig *rig) {
    char *folder = files_join(rig->parent_folder, "bench-XXXXXX");
    mkdir(rig->parent_folder, 0777); /* if it is missing; mkdtemp reports any failure */
    if (!mkdtemp(folder))
        die("cannot make a folder in %s: %s", rig->parent_folder, strerror(errno));
    borrowed.folder = folder;
    for (size_t i = 0; i < COUNT_OF(database_suffixes); i++)
        borrowed.files[i] = memory_format("%s/bench.db%s", folder, database_suffixes[i]);
    rig->database = borrowed.files[0];
    rig->filesystem = filesystem_of(folder);
    struct statfs status;
    rig->is_in_memory = statfs(folder, &status) == 0 &&
                        (status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC);
}

void rig_open(struct rig *rig) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    atexit(give_back);
    raise_descriptor_limit();
    choose_cores(rig);
    rig_move_to_core(rig->load_core);
    make_scratch_folder(rig);
}

pid_t rig_fork_server(const struct rig *rig) {
    const pid_t parent = getpid();
    fflush(NULL);
    const pid_t pid = fork();
    if (pid < 0) die("cannot start a server: %s", strerror(errno));
    borrowed.server = pid;
    if (pid) return pid;
    memset(&borrowed, 0, sizeof borrowed);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
    rig_move_to_core(rig->server_core);
    return 0;
}

/* The limits that are lifted would refuse one address that stands for a thousand players. */
__attribute__((noreturn)) static void become_questd(const struct rig *rig) {
    /* clang-format off */
    execl(rig->questd, rig->questd, "serve",
          "--set", memory_format("game.dir=%s", rig->game),
          "--set", memory_format("store.path=%s", rig->database),
          "--set", "server.listen=127.0.0.1:0",
          "--set", "admin.listen=127.0.0.1:0",
          "--set", "admin.token=not-used-by-the-benchmark",
          "--set", "log.level=error",
          "--set", "limits.requests_per_second=1000000000",
          "--set", "limits.logins_per_minute=0",
          "--set", "limits.connections_per_address=0",
          (char *)NULL);
    /* clang-format on */
    die("cannot run %s: %s", rig->questd, strerror(errno));
}

struct server rig_start_questd(const struct rig *rig) {
    static const char ready[] = "questd ready game=ws://127.0.0.1:";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) die("cannot make a pipe: %s", strerror(errno));
    const pid_t pid = rig_fork_server(rig);
    if (!pid) {
        dup2(ends[1], STDOUT_FILENO);
        become_questd(rig);
    }
    close(ends[1]);
    char line[LINE_BYTES];
    FILE *output = fdopen(ends[0], "r");
    if (!output || !fgets(line, sizeof line, output) || !text_starts_with(line, ready))
        die("%s did not start", rig->questd);
    fclose(output);
    return (struct server){pid, (uint16_t)strtoul(line + strlen(ready), NULL, 10)};
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    if (clock_gettime(clock, &now) != 0) die("cannot read a clock: %s", strerror(errno));
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double own_cpu_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double server_cpu_seconds(struct server server) {
    clockid_t clock = 0;
    if (clock_getcpuclockid(server.pid, &clock) != 0) die("the server has gone");
    return seconds_on(clock);
}

/* smaps_rollup counts pages, whereas statm and status give a running estimate. */
double server_resident_bytes(struct server server) {
    char *path = memory_format("/proc/%d/smaps_rollup", server.pid);
    FILE *file = fopen(path, "r");
    char line[LINE_BYTES];
    double kibibytes = 0;
    while (file && fgets(line, sizeof line, file)) {
        if (text_starts_with(line, "Rss:")) kibibytes = strtod(line + strlen("Rss:"), NULL);
    }
    if (!file || kibibytes <= 0) die("cannot read the server's memory from %s", path);
    fclose(file);
    free(path);
    return kibibytes * 1024;
}
