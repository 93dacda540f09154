#include "instructions.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "crowd.h"
#include "requests.h"

/* Few cast, because saving their pools goes by the clock and so adds more on a slow machine. */
enum { CASTERS = 20, CASTS_EACH = 250, EQUIPS_EACH = 10, LINE_BYTES = 256 };

/* Moves the profile to where it stays, and returns its total. */
static double keep_profile(const struct rig *rig, const char *written, const char *name) {
    char *from = memory_format("%s/%s", rig->folder, written);
    char *path = memory_format("%s/callgrind.%s", rig->parent_folder, name);
    FILE *file = rename(from, path) == 0 ? fopen(path, "re") : NULL;
    if (!file) die("callgrind did not write %s", from);
    double total = 0;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);) {
        if (text_starts_with(line, "totals:")) total = strtod(line + strlen("totals:"), NULL);
    }
    if (total <= 0) die("%s counts nothing", path);
    fclose(file);
    free(path);
    free(from);
    return total;
}

static char *output_option(const struct rig *rig) {
    return memory_format("--callgrind-out-file=%s/profile", rig->folder);
}

static void tell_callgrind(struct server server, const char *command) {
    char *process = memory_format("--pid=%d", server.pid);
    rig_run((const char *const[]){"sh", "-c", "exec vgdb --max-invoke-ms=0 \"$0\" $1 2>&1", process,
                                  command, NULL});
    free(process);
}

static struct sample count_requests(const struct rig *rig, const char *name, uint32_t players,
                                    void (*ask)(struct load *, uint32_t), uint32_t times) {
    char *output = output_option(rig);
    struct rig own = *rig;
    own.wrapper = (const char *const[]){"valgrind",           "--quiet", "--tool=callgrind",
                                        "--instr-atstart=no", output,    NULL};
    struct load load;
    requests_open(&own, &load, players);
    ask(&load, 2);
    tell_callgrind(load.server, "instrumentation on");
    ask(&load, times);
    tell_callgrind(load.server, "dump");
    load_stop_server(&load);
    load_close(&load);
    free(output);
    return (struct sample){.questd = keep_profile(rig, "profile.1", name) / (players * times)};
}

struct sample instructions_of_cast(const struct rig *rig, double seconds) {
    (void)seconds;
    return count_requests(rig, "cast", CASTERS, requests_cast, CASTS_EACH);
}

struct sample instructions_of_equip(const struct rig *rig, double seconds) {
    (void)seconds;
    return count_requests(rig, "equip", BUSY_CONNECTIONS, requests_equip, EQUIPS_EACH);
}

struct sample instructions_of_tick(const struct rig *rig, double seconds) {
    (void)seconds;
    char *output = output_option(rig);
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) die("cannot find this program's file");
    rig_run((const char *const[]){"valgrind", "--quiet", "--tool=callgrind", output,
                                  "--toggle-collect=counted_ticks*", self,
                                  ("--" INSTRUCTIONS_TICKS_OPTION), NULL});
    free(self);
    free(output);
    return (struct sample){.questd = keep_profile(rig, "profile", "tick") / CROWD_COUNTED_TICKS};
}
