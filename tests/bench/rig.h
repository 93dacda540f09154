/* What a run borrows from the machine: two cores, a scratch folder, and its servers. All
 * of it is given back however the run ends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"
#include "tools/bench/stream.h"

struct rig {
    const char *questd, *game, *colyseus, *parent_folder; /* set by the caller */
    uint32_t shrink;                                      /* the same; see rig_size */
    const char *const *wrapper; /* NULL, or the command that questd runs under, ending with NULL */
    const char *store_url, *zones; /* NULL, or these settings of a node */
    char *folder;                  /* lasts the run */
    char *filesystem, *database;
    bool is_in_memory;
    int server_core, load_core; /* the same, if there is only one */
};

struct server {
    pid_t pid;
    uint16_t port, admin_port;
};

/* Ends the run with status 1. */
__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Also moves this process to the load's core. */
void rig_open(struct rig *rig);

/* Fails the run unless this is called again within that time. */
void rig_set_deadline(unsigned seconds);

void rig_move_to_core(int core);

/* As fork(). The child runs on the server's core, and cannot outlive this process. */
pid_t rig_fork_server(const struct rig *rig);

/* Runs a command as the server, and returns its first line of output, to free. */
char *rig_start_command(const struct rig *rig, const char *const *command, pid_t *pid);

/* Returns when it is ready for players. */
struct server rig_start_questd(const struct rig *rig);

/* Makes way for another server. This one runs until rig_clear ends it with that signal. */
void rig_keep_server(int ending);

/* Waits for a server that was told to stop, which must exit with 0. The database stays. */
void rig_await_exit(void);

/* Runs a command that must succeed, and drops its output. */
void rig_run(const char *const *command);

/* One of the large numbers of players or rows, as --shrink leaves it. */
uint32_t rig_size(const struct rig *rig, uint32_t usual);

/* A new folder that holds the benchmark's game, for more files to be added. Free the name. */
char *rig_copy_game(const struct rig *rig);

/* A port on loopback. */
struct target rig_target(uint16_t port);

/* The body of the answer, to free. It is a POST if there is `json`. */
char *rig_fetch(uint16_t port, const char *path, const char *json);

/* Ends the servers, if there are any, and deletes the database. */
void rig_clear(void);

double own_cpu_seconds(void);

/* User and system time, of all its threads. */
double server_cpu_seconds(struct server server);
double server_resident_bytes(struct server server);
