#include "tools/installed.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"

/* A database that is lost or set aside still has its backups. */
static bool has_world_here(void) {
    glob_t found = {0};
    const bool has = glob("questd.db*", GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return has;
}

/* Going by where the program is keeps a build in a checkout away from a live service. */
char *installed_config_file(void) {
    static const char *const places[] = {"/usr/bin/questd", "/usr/local/bin/questd"};
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 || has_world_here())
        return NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const int root_length = (int)strlen(program) - (int)strlen(places[i]);
        if (root_length < 0 || !text_equal(program + root_length, places[i])) continue;
        char *file = memory_format("%.*s/etc/questd/questd.conf", root_length, program);
        /* One that cannot be reached is better reported than passed over. */
        if (access(file, F_OK) == 0 || errno != ENOENT) return file;
        free(file);
    }
    return NULL;
}
