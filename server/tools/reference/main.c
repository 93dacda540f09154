/* write-reference [--check] ROOT: writes the generated files of a checkout, or says which are
 * stale. */
#include "base/files.h"
#include "base/text.h"
#include "tools/reference/reference.h"
#include "tools/types/types.h"

enum { PAGE_BYTES_MAX = 1 << 20 };

static const struct {
    const char *path;
    void (*write)(struct buffer *out);
} pages[] = {
    {"docs/reference/content.md", reference_of_content},
    {"docs/reference/protocol.md", reference_of_protocol},
    {"docs/reference/config.md", reference_of_config},
    {"config/questd.conf", sample_config},
    {"deploy/questd.1", manual_page},
    {"protocol/clients/js/src/protocol.js", javascript_of_protocol},
    {"protocol/clients/js/src/protocol.d.ts", typescript_of_protocol},
    {"protocol/clients/csharp/Runtime/Protocol.g.cs", csharp_of_protocol},
    {"protocol/clients/godot/addons/questd/protocol.gd", gdscript_of_protocol},
};

static bool is_current(const char *path, const char *text) {
    struct buffer found = {0};
    struct error error;
    const bool same = files_read_text(path, PAGE_BYTES_MAX, &found, &error) &&
                      text_equal(buffer_text(&found), text);
    buffer_free(&found);
    if (!same) fprintf(stderr, "%s is out of date; run ./dev docs\n", path);
    return same;
}

static bool save(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(text, file) >= 0;
    const bool ok = file && fclose(file) == 0 && written;
    if (!ok) perror(path);
    return ok;
}

int main(int count, char **arguments) {
    const bool checks = count == 3 && text_equal(arguments[1], "--check");
    if (count != 2 + checks) {
        fputs("usage: write-reference [--check] ROOT\n", stderr);
        return 2;
    }
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        struct buffer text = {0};
        char *path = files_join(arguments[count - 1], pages[i].path);
        pages[i].write(&text);
        ok &= (checks ? is_current : save)(path, buffer_text(&text));
        free(path);
        buffer_free(&text);
    }
    return ok ? 0 : 1;
}
