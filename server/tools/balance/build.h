/* A character as a designer describes it, in options or in a file. It holds only text, so one build
 * serves two versions of a game. */
#pragma once

#include "tools/cli.h"

enum { BUILD_LINES_MAX = 1000, BUILDS_MAX = 32 };

struct build_line {
    const char *text, *origin; /* the second is FILE:LINE, or an option's name */
};

struct build {
    const char *name; /* NULL to call it by its class */
    ARRAY(struct build_line) lines;
};

struct builds {
    ARRAY(struct build) list;
    struct arena texts;
};

/* The first of a subcommand's own options. */
enum build_option {
    BUILD_FILES,
    BUILD_CLASS,
    BUILD_LEVEL,
    BUILD_GEAR,
    BUILD_POINTS,
    BUILD_STATS,
    BUILD_SETUP,
    BUILD_OPTION_COUNT
};

#define BUILD_OPTIONS \
    {"--build", "FILE,...", "builds from files; the options below add to each"}, \
        {"--class", "ID,...", "a build for each class (default: the start class)"}, \
        {"--level", "N", "the character's level"}, \
        {"--gear", "ITEM,...", "worn over its starting gear; 'none' leaves that off"}, \
        {"--points", "STAT=N,...", "spend attribute points: a number, or a share such as 50%"}, \
        {"--stats", "STAT=N,...", "add to stats, as a flat modifier would"}, { \
        "--setup", "'LINE; LINE'", "more lines of a build, such as 'given apply effect=haste'" \
    }

/* One for each file, or else for each class. `abilities` is a list with commas, or NULL. Free them
 * whether or not this succeeds. */
bool builds_read(struct builds *builds, const struct invocation *invocation, const char *abilities,
                 struct error *error);
void builds_free(struct builds *builds);

/* Cuts off the text up to the next `separator` outside quotes and brackets. `*rest` is NULL after
 * the last. */
char *list_take(char **rest, char separator);
