/* What a run borrows from the machine: two cores, a scratch folder, and one server at a time. All
 * of it is given back however the run ends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct rig {
    const char *questd, *game, *parent_folder; /* set by the caller */
    char *filesystem, *database;
    bool is_in_memory;
    int server_core, load_core; /* the same, if there is only one */
};

struct server {
    pid_t pid;
    uint16_t port;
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

/* On a new database. Returns when it is ready for players. */
struct server rig_start_questd(const struct rig *rig);

/* Ends the server, if there is one, and deletes the database. */
void rig_clear(void);

double wall_seconds(void);
double own_cpu_seconds(void);

/* User and system time, of all its threads. */
double server_cpu_seconds(struct server server);
double server_resident_bytes(struct server server);
