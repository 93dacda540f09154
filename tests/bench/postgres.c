#include "postgres.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "db/postgres/link.h"

enum { NOBODY = 65534, START_SECONDS_MAX = 60, START_POLL_MS = 20 };

/* PostgreSQL refuses to run as root, and another user may not get through the folders above the
 * cluster's. So it is given its own folder as an open descriptor. */
enum { HOME_DESCRIPTOR = 9 };
#define HOME "/proc/self/fd/9"

/* Debian's newest, or else whichever is on the PATH. Free it. */
static char *find_program(const char *name) {
    glob_t found = {0};
    char *path = glob("/usr/lib/postgresql/[1-9][0-9]/bin/initdb", 0, NULL, &found) == 0
                     ? files_beside(found.gl_pathv[found.gl_pathc - 1], name)
                     : memory_copy_text(name);
    globfree(&found);
    return path;
}

/* As the rig's server. */
static void launch(const struct rig *rig, const char *home, const char **command) {
    if (rig_fork_server(rig)) return;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(rig->server_core, &cores);
    CPU_SET(rig->load_core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0 ||
        dup2(open(home, O_RDONLY), HOME_DESCRIPTOR) < 0 ||
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) < 0 || chdir("/") != 0 ||
        (!getuid() && (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 || setuid(NOBODY) != 0)) ||
        prctl(PR_SET_PDEATHSIG, SIGQUIT) != 0)
        die("cannot prepare to run %s: %s", command[0], strerror(errno));
    command[0] = find_program(command[0]);
    execvp(command[0], (char *const *)command);
    die("cannot run %s, which ./dev bench installs: %s", command[0], strerror(errno));
}

static uint16_t find_free_port(void) {
    struct target target = rig_target(0);
    struct sockaddr *address = (struct sockaddr *)&target.address;
    const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0 || bind(probe, address, target.address_length) != 0 ||
        getsockname(probe, address, &target.address_length) != 0)
        die("cannot find a free port: %s", strerror(errno));
    close(probe);
    return ntohs(((struct sockaddr_in *)address)->sin_port);
}

/* Returns the password. */
static uint64_t make_home(const char *home) {
    uint64_t password = 0;
    char *path = files_join(home, "password");
    FILE *file = mkdir(home, 0700) == 0 ? fopen(path, "we") : NULL;
    if (!file || getentropy(&password, sizeof password) != 0 ||
        fprintf(file, "%" PRIx64, password) < 0 || fclose(file) != 0 ||
        (!getuid() && (chown(home, NOBODY, NOBODY) != 0 || chown(path, NOBODY, NOBODY) != 0)))
        die("cannot make %s: %s", path, strerror(errno));
    free(path);
    return password;
}

static void await_start(const char *url) {
    const double deadline = wall_seconds() + START_SECONDS_MAX;
    struct error error;
    struct link *link = NULL;
    while (!(link = link_open(url, (struct link_options){0}, &error))) {
        if (wall_seconds() > deadline) die("PostgreSQL did not start: %s", error.message);
        poll(NULL, 0, START_POLL_MS);
    }
    link_close(link);
}

char *postgres_start(const struct rig *rig) {
    char *home = files_beside(rig->database, "postgres");
    const uint64_t password = make_home(home);
    launch(rig, home,
           (const char *[]){"initdb", ("--pgdata=" HOME "/data"), ("--pwfile=" HOME "/password"),
                            "--username=bench", "--auth=scram-sha-256", "--encoding=UTF8",
                            "--locale=C", NULL});
    rig_await_exit();
    const uint16_t port = find_free_port();
    char *port_option = memory_format("--port=%u", port);
    launch(rig, home,
           (const char *[]){"postgres", "-D", (HOME "/data"), port_option,
                            "--listen_addresses=127.0.0.1",
                            "--unix_socket_directories=", "--log_min_messages=panic", NULL});
    rig_keep_server(SIGQUIT);
    char *url =
        memory_format("postgresql://bench:%" PRIx64 "@127.0.0.1:%u/postgres", password, port);
    await_start(url);
    free(port_option);
    free(home);
    return url;
}

static double commit_for(struct link *link, double seconds) {
    const double start = wall_seconds();
    uint64_t commits = 0;
    do {
        struct error error;
        const struct answer *answer =
            link_run(link, "UPDATE alone SET serial = serial + 1 WHERE id = 1", NULL, &error);
        if (!answer) die("PostgreSQL: %s", error.message);
        commits += (uint64_t)answer->changed;
    } while (wall_seconds() - start < seconds);
    return (double)commits / (wall_seconds() - start);
}

double postgres_single_commit_rate(const struct rig *rig, const char *url, double warm_up_seconds,
                                   double seconds) {
    struct error error;
    rig_move_to_core(rig->server_core);
    struct link *link = link_new(url, (struct link_options){0});
    if (!link_script(link,
                     "CREATE TABLE alone (id bigint PRIMARY KEY, def text, place text,"
                     " serial bigint); INSERT INTO alone VALUES (1, 'helm', 'equipped', 0)",
                     &error))
        die("PostgreSQL: %s", error.message);
    commit_for(link, warm_up_seconds);
    const double rate = commit_for(link, seconds);
    link_close(link);
    rig_move_to_core(rig->load_core);
    return rate;
}
