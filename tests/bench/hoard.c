#include "hoard.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "load.h"

enum { AT_ONCE = 20 };

static void fill(const struct rig *rig, uint32_t hoarders) {
    const struct server server = rig_start_questd(rig);
    struct load load;
    load_start(&load, server, AT_ONCE);
    for (uint32_t made = 0; made < hoarders;) {
        load_connect_all(&load, server);
        for (uint32_t i = 0; i < AT_ONCE && made < hoarders; i++, made++) {
            struct bot *bot = &load.bots[i];
            load_ask(&load, bot, "\"op\":\"auth.guest\",\"device\":\"hoarder's-device-%u\"", made);
            load_ask(&load, bot,
                     "\"op\":\"character.create\",\"name\":\"Hoarder %u\",\"class\":\"hoarder\"",
                     made);
        }
        load_settle(&load, NULL, NULL);
    }
    load_stop_server(&load);
    load_free(&load);
}

static void copy(const char *from, const char *to) {
    rig_run((const char *const[]){"cp", "--", from, to, NULL});
    /* Or the disk would still be busy with it while the server is timed. */
    rig_run((const char *const[]){"sync", "--", to, NULL});
}

double hoard_lay_down(const struct rig *rig, uint32_t hoarders) {
    char *kept = memory_format("%s/hoard-%u.db", rig->folder, hoarders);
    if (access(kept, F_OK) == 0) {
        copy(kept, rig->database);
    } else {
        fill(rig, rig_size(rig, hoarders));
        copy(rig->database, kept);
    }
    struct stat status = {0};
    stat(kept, &status);
    free(kept);
    return (double)status.st_size / 1e6;
}
