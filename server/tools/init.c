/* questd init */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "tools/cli.h"
#include "tools/schema.h"

/* Those of init/template, and the schema, which has no text here. */
static const struct template {
    const char *name, *text;
}
templates[] = {
#include "tools/init/template.inc"

    {".vscode/questd.schema.json", NULL},
};

/* A game's files are all read as one, so another game there would clash even under other names. */
static bool check_room(const char *folder, struct error *error) {
    struct stat status;
    struct paths found = {0};
    if (!*folder) return refuse(error, ERROR_BAD_REQUEST, "the folder's name is empty");
    if (stat(folder, &status) != 0) return true;
    bool ok = files_find(folder, ".json", NULL, &found, error);
    for (size_t i = 0; ok && i < COUNT_OF(templates); i++) {
        char *path = files_join(folder, templates[i].name);
        if (lstat(path, &status) == 0) array_push(&found, memory_copy_text(path));
        free(path);
    }
    if (ok && found.count)
        ok = refuse(error, ERROR_WRONG_STATE, "%s is already there; choose a new or empty folder",
                    found.at[0]);
    paths_free(&found);
    return ok;
}

static bool write_file(char *path, struct span text, struct error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool ok = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ||
                        refuse(error, ERROR_FORBIDDEN, "cannot make %s: %s", path, strerror(errno));
        *slash = '/';
        if (!ok) return false;
    }
    FILE *file = fopen(path, "wxe");
    bool ok = file && fwrite(text.bytes, 1, text.length, file) == text.length;
    if (file) ok &= fclose(file) == 0;
    return ok || refuse(error, ERROR_FORBIDDEN, "cannot write %s: %s", path, strerror(errno));
}

static bool write_all(const char *folder, struct error *error) {
    struct buffer schema = {0};
    bool ok = true;
    schema_write(&schema);
    buffer_add_char(&schema, '\n');
    for (size_t i = 0; ok && i < COUNT_OF(templates); i++) {
        char *path = files_join(folder, templates[i].name);
        ok = write_file(
            path, templates[i].text ? text_span(templates[i].text) : buffer_span(&schema), error);
        free(path);
    }
    buffer_free(&schema);
    return ok;
}

static void add_for_shell(struct buffer *out, const char *word) {
    const bool is_plain = !strpbrk(word, " \t\n'\"\\$`&|;<>()*?[]{}!#~");
    if (!is_plain) buffer_add_char(out, '\'');
    for (; *word; word++) buffer_add(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    if (!is_plain) buffer_add_char(out, '\'');
}

static int run_init(const struct invocation *invocation) {
    const char *folder = invocation->operands.at[0];
    struct error error;
    struct buffer out = {0};
    if (!check_room(folder, &error) || !write_all(folder, &error))
        return cli_fail(invocation, &error);
    if (invocation->options[OPTION_JSON]) {
        write_object(&out, NULL);
        write_bool(&out, "ok", true);
        write_array(&out, "files");
        for (size_t i = 0; i < COUNT_OF(templates); i++) write_text(&out, NULL, templates[i].name);
        write_array_end(&out);
        write_object_end(&out);
    } else {
        buffer_add_text(&out, "Made a game. Next:\n\n  cd ");
        add_for_shell(&out, folder);
        buffer_add_text(&out,
                        "\n  questd check .\n  questd test .\n  questd serve --config questd.conf");
    }
    cli_print(&out);
    return EXIT_DONE;
}

const struct subcommand init_subcommand = {
    .name = "init",
    .operands = "DIR",
    .summary = "make a small working game",
    .details = "Writes a small game into DIR, with a config file, a scenario, and settings with "
               "which an editor\ncompletes and checks its files. It overwrites nothing.",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON,
    .run = run_init,
};
