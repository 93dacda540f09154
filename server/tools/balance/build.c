#include "tools/balance/build.h"

#include "base/files.h"
#include "base/text.h"
#include "tools/scenario/steps.h"

enum { BUILD_FILE_BYTES_MAX = 1 << 20 };

char *list_take(char **rest, char separator) {
    char *item = *rest;
    char *at = item;
    bool is_quoted = false;
    for (int depth = 0; *at && (is_quoted || depth > 0 || *at != separator); at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted) depth += (strchr("[{(", *at) != NULL) - (strchr("]})", *at) != NULL);
    }
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return text_trim(item);
}

static void add_line(struct builds *builds, struct build *build, const char *verb, const char *rest,
                     const char *origin) {
    char *text = memory_format("%s%s%s", verb, *verb ? " " : "", rest);
    array_push(&build->lines, (struct build_line){arena_copy_text(&builds->texts, text),
                                                  arena_copy_text(&builds->texts, origin)});
    free(text);
}

/* `list` may be NULL. With no verb it holds whole lines, between semicolons. */
static void add_lines(struct builds *builds, struct build *build, const char *verb,
                      const char *list, const char *origin) {
    for (char *rest = list ? arena_copy_text(&builds->texts, list) : NULL; rest;) {
        const char *item = list_take(&rest, *verb ? ',' : ';');
        if (*item || *verb) add_line(builds, build, verb, item, origin);
    }
}

static bool read_file(struct builds *builds, struct build *build, const char *path,
                      struct error *error) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    build->name =
        arena_copy_span(&builds->texts, name, dot > name ? (size_t)(dot - name) : strlen(name));
    struct buffer text = {0};
    const bool ok = files_read_text(path, BUILD_FILE_BYTES_MAX, &text, error);
    char *rest = ok ? buffer_text(&text) : NULL;
    for (unsigned number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line_cut_comment(line);
        line = text_trim(line);
        char *origin = memory_format("%s:%u", path, number);
        if (*line) add_line(builds, build, "", line, origin);
        free(origin);
    }
    buffer_free(&text);
    return ok;
}

static void add_options(struct builds *builds, struct build *build,
                        const struct invocation *invocation, const char *abilities) {
    static const char *const verbs[BUILD_OPTION_COUNT] = {
        [BUILD_CLASS] = "class",   [BUILD_LEVEL] = "level", [BUILD_GEAR] = "gear",
        [BUILD_POINTS] = "points", [BUILD_STATS] = "stats", [BUILD_SETUP] = ""};
    const unsigned first = invocation->own[BUILD_FILES] ? BUILD_CLASS : BUILD_LEVEL;
    for (unsigned option = first; option < BUILD_OPTION_COUNT; option++)
        add_lines(builds, build, verbs[option], invocation->own[option],
                  invocation->subcommand->own_options[option].name);
    add_lines(builds, build, "ability", abilities, "--abilities");
}

bool builds_read(struct builds *builds, const struct invocation *invocation, const char *abilities,
                 struct error *error) {
    const char *files = invocation->own[BUILD_FILES];
    const char *classes = invocation->own[BUILD_CLASS];
    if (files && classes && strchr(classes, ','))
        return refuse(error, ERROR_BAD_REQUEST, "with --build, --class takes one class");
    const char *listed = files ? files : classes;
    for (char *rest = arena_copy_text(&builds->texts, listed ? listed : ""); rest;) {
        if (builds->list.count == BUILDS_MAX)
            return refuse(error, ERROR_LIMIT_REACHED, "there are over %d builds", BUILDS_MAX);
        array_push(&builds->list, (struct build){0});
        struct build *build = &builds->list.at[builds->list.count - 1];
        const char *item = list_take(&rest, ',');
        if (files && !read_file(builds, build, item, error)) return false;
        if (classes && !files) add_line(builds, build, "class", item, "--class");
        add_options(builds, build, invocation, abilities);
        if (build->lines.count > BUILD_LINES_MAX)
            return refuse(error, ERROR_LIMIT_REACHED, "a build has at most %d lines",
                          BUILD_LINES_MAX);
    }
    return true;
}

void builds_free(struct builds *builds) {
    EACH (build, &builds->list) array_free(&build->lines);
    array_free(&builds->list);
    arena_free(&builds->texts);
}
