#include "rig.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <netinet/in.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "tools/bench/fetch.h"

enum { LINE_BYTES = 256, FETCH_SECONDS_MAX = 120, KEPT_SERVERS_MAX = 3 };

#define TOKEN "the-token-of-the-benchmark"

/* Global, and worked out ahead, because a signal handler clears up too. */
static struct {
    char *folder, *server_folder;
    volatile pid_t server;
    volatile struct {
        pid_t pid;
        int ending;
    } kept[KEPT_SERVERS_MAX];
    volatile int kept_count;
} borrowed;

/* By another process, because a signal handler may not read a folder. */
static void delete_folder(const char *folder) {
    const pid_t child = folder ? fork() : -1;
    if (!child) {
        execl("/bin/rm", "rm", "-rf", "--", folder, (char *)NULL);
        _exit(1);
    }
    if (child > 0) waitpid(child, NULL, 0);
}

static void end_process(pid_t pid, int ending) {
    if (pid <= 0) return;
    kill(pid, ending);
    waitpid(pid, NULL, 0);
}

static void end_servers(void) {
    end_process(borrowed.server, SIGKILL);
    borrowed.server = 0;
    while (borrowed.kept_count) {
        const int last = --borrowed.kept_count;
        end_process(borrowed.kept[last].pid, borrowed.kept[last].ending);
    }
}

void rig_keep_server(int ending) {
    if (borrowed.kept_count == KEPT_SERVERS_MAX) die("too many servers at once");
    borrowed.kept[borrowed.kept_count].pid = borrowed.server;
    borrowed.kept[borrowed.kept_count].ending = ending;
    borrowed.server = 0;
    borrowed.kept_count++;
}

void rig_clear(void) {
    end_servers();
    delete_folder(borrowed.server_folder);
    if (mkdir(borrowed.server_folder, 0700) != 0)
        die("cannot make %s: %s", borrowed.server_folder, strerror(errno));
}

static void give_back(void) {
    end_servers();
    delete_folder(borrowed.folder);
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
    borrowed.folder = rig->folder = folder;
    borrowed.server_folder = files_join(folder, "server");
    rig->database = files_join(borrowed.server_folder, "bench.db");
    rig_clear();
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

__attribute__((noreturn)) static void become(const char *const *command) {
    execvp(command[0], (char *const *)command);
    die("cannot run %s: %s", command[0], strerror(errno));
}

char *rig_start_command(const struct rig *rig, const char *const *command, pid_t *pid) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) die("cannot make a pipe: %s", strerror(errno));
    *pid = rig_fork_server(rig);
    if (!*pid) {
        dup2(ends[1], STDOUT_FILENO);
        become(command);
    }
    close(ends[1]);
    char line[LINE_BYTES];
    FILE *output = fdopen(ends[0], "r");
    if (!output || !fgets(line, sizeof line, output)) die("%s did not start", command[0]);
    fclose(output);
    return memory_copy_text(line);
}

static uint16_t port_after(const char *line, const char *part) {
    const char *found = strstr(line, part);
    if (!found) die("the server did not say that it is ready, but: %s", line);
    return (uint16_t)strtoul(found + strlen(part), NULL, 10);
}

struct server rig_start_questd(const struct rig *rig) {
    char *game = memory_format("game.dir=%s", rig->game);
    char *store = rig->store_url ? memory_format("store.url=%s", rig->store_url)
                                 : memory_format("store.path=%s", rig->database);
    char *zones = memory_format("node.zones=%s", rig->zones ? rig->zones : "");
    /* The limits that are lifted would refuse one address that stands for a thousand players. */
    const char *const settings[] = {game,
                                    store,
                                    zones,
                                    "server.listen=127.0.0.1:0",
                                    "admin.listen=127.0.0.1:0",
                                    ("admin.token=" TOKEN),
                                    "log.level=error",
                                    "backup.every=0",
                                    "backup.keep=1",
                                    "limits.requests_per_second=1000000000",
                                    "limits.logins_per_minute=0",
                                    "limits.login_seconds=0",
                                    "limits.connections_per_address=0"};
    ARRAY(const char *) command = {0};
    for (const char *const *word = rig->wrapper; word && *word; word++) array_push(&command, *word);
    array_push(&command, rig->questd);
    array_push(&command, "serve");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        array_push(&command, "--set");
        array_push(&command, settings[i]);
    }
    array_push(&command, NULL);
    struct server server = {0};
    char *line = rig_start_command(rig, command.at, &server.pid);
    server.port = port_after(line, "game=ws://127.0.0.1:");
    server.admin_port = port_after(line, "admin=http://127.0.0.1:");
    array_free(&command);
    free(line);
    free(zones);
    free(store);
    free(game);
    return server;
}

void rig_await_exit(void) {
    int status = 0;
    const bool has_ended = waitpid(borrowed.server, &status, 0) > 0;
    borrowed.server = 0;
    if (!has_ended || status) die("the server did not stop cleanly");
}

void rig_run(const char *const *command) {
    fflush(NULL);
    const pid_t child = fork();
    if (!child) {
        memset(&borrowed, 0, sizeof borrowed);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(nowhere, STDOUT_FILENO);
        become(command);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status) die("%s failed", command[0]);
}

uint32_t rig_size(const struct rig *rig, uint32_t usual) {
    return (usual + rig->shrink - 1) / rig->shrink;
}

char *rig_copy_game(const struct rig *rig) {
    char *folder = files_join(rig->folder, "game-XXXXXX");
    char *file = files_join(rig->game, "game.json");
    if (!mkdtemp(folder)) die("cannot make a folder in %s: %s", rig->folder, strerror(errno));
    rig_run((const char *const[]){"cp", "--", file, folder, NULL});
    free(file);
    return folder;
}

struct target rig_target(uint16_t port) {
    struct target target = {.address_length = sizeof(struct sockaddr_in)};
    snprintf(target.authority, sizeof target.authority, "127.0.0.1:%u", port);
    *(struct sockaddr_in *)&target.address = (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return target;
}

char *rig_fetch(uint16_t port, const char *path, const char *json) {
    const struct target target = rig_target(port);
    struct buffer body = {0};
    struct error error;
    if (!fetch(&target, (struct fetch){path, json, TOKEN, FETCH_SECONDS_MAX}, &body, &error))
        die("%s", error.message);
    return buffer_text(&body);
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    if (clock_gettime(clock, &now) != 0) die("cannot read a clock: %s", strerror(errno));
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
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
