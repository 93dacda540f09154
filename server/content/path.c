#include "content/path.h"

#include <stdlib.h>

#include "base/json_writer.h"

#define KEY_MARK "\x1f"
#define INDEX_MARK "\x1e"

size_t path_add_key(struct buffer *path, const char *key) {
    const size_t before = path->length;
    buffer_add_text(path, KEY_MARK);
    buffer_add_text(path, key);
    return before;
}

size_t path_add_index(struct buffer *path, size_t index) {
    const size_t before = path->length;
    char digits[NUMBER_TEXT_BYTES];
    buffer_add_text(path, INDEX_MARK);
    buffer_add_text(path, format_id(digits, index));
    return before;
}

bool path_next(const char **path, struct path_step *step) {
    if (!**path) return false;
    const char *start = *path + 1;
    *step = (struct path_step){.is_index = **path == INDEX_MARK[0],
                               .key = {start, strcspn(start, KEY_MARK INDEX_MARK)}};
    if (step->is_index) step->index = strtoul(start, NULL, 10);
    *path = start + step->key.length;
    return true;
}

void path_describe(struct buffer *out, const char *path) {
    struct path_step step;
    for (bool first = true; path_next(&path, &step); first = false) {
        if (step.is_index) buffer_format(out, "[%zu]", step.index);
        else buffer_format(out, "%s%.*s", first ? "" : ".", (int)step.key.length, step.key.bytes);
    }
}
