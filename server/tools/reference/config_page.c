#include "config/config.h"
#include "tools/reference/reference.h"

enum { COMMENT_WIDTH = 98 };

static void add_meaning(struct buffer *out, const struct setting *setting) {
    for (size_t i = 0; setting->choices && setting->choices[i]; i++)
        buffer_format(out, "%s%s%s", i ? "" : "One of ", setting->choices[i],
                      setting->choices[i + 1] ? ", " : ". ");
    buffer_add_text(out, setting->doc);
}

void reference_of_config(struct buffer *out) {
    buffer_add_text(out, GENERATED_NOTE
                    "# Config reference\n\n"
                    "`section.key` is `key` under `[section]` in the file, or `--set "
                    "section.key=value`, which wins. A relative\n"
                    "path is taken from beside the file; after `--set`, from the current folder.\n"
                    "[config/questd.conf](../../config/questd.conf) is a file to start from.\n\n"
                    "| key | default | meaning |\n| --- | --- | --- |\n");
    for (const struct setting *setting = settings; setting->key; setting++) {
        const char *quote = *setting->fallback ? "`" : "";
        buffer_format(out, "| `%s` | %s%s%s | ", setting->key, quote, setting->fallback, quote);
        add_meaning(out, setting);
        buffer_add_text(out, " |\n");
    }
}

static void add_comment(struct buffer *out, const char *text) {
    while (*text) {
        size_t length = strnlen(text, COMMENT_WIDTH);
        while (text[length] && text[length] != ' ') length--;
        buffer_format(out, "# %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void sample_config(struct buffer *out) {
    buffer_add_text(out, "# Settings for `questd serve --config FILE`. Each is shown with its "
                         "default: to change one, remove\n"
                         "# the ; before it. Relative paths are taken from beside this file.\n");
    const char *previous = "";
    for (const struct setting *setting = settings; setting->key; previous = setting++->key) {
        const size_t section = strcspn(setting->key, ".");
        if (strncmp(previous, setting->key, section + 1) != 0)
            buffer_format(out, "\n[%.*s]", (int)section, setting->key);
        struct buffer meaning = {0};
        add_meaning(&meaning, setting);
        buffer_add_char(out, '\n');
        add_comment(out, buffer_text(&meaning));
        buffer_free(&meaning);
        buffer_format(out, ";%s =%s%s\n", setting->key + section + 1, *setting->fallback ? " " : "",
                      setting->fallback);
    }
}
