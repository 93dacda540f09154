#include "tools/check/excerpt.h"

#include <utf8proc.h>

#include "base/files.h"
#include "base/text.h"

enum { FILE_BYTES_MAX = 64 << 20, SHOWN_CHARACTERS = 120, LEAD_CHARACTERS = 80 };

static const char *find_line(struct excerpts *excerpts, const struct problem *problem) {
    struct error error;
    if (!excerpts->file || !text_equal(excerpts->file, problem->file)) {
        excerpts_free(excerpts);
        *excerpts = (struct excerpts){problem->file, .line = 1};
        if (!files_read_text(problem->file, FILE_BYTES_MAX, &excerpts->text, &error))
            excerpts->text.length = 0;
    }
    const char *text = buffer_text(&excerpts->text);
    for (; excerpts->line < problem->line; excerpts->line++) {
        const char *end = strchr(text + excerpts->line_start, '\n');
        if (!end) return NULL;
        excerpts->line_start = (size_t)(end + 1 - text);
    }
    return text[excerpts->line_start] ? text + excerpts->line_start : NULL;
}

/* Returns how many cells of a terminal it takes. No character of a file may steer the terminal. */
static int add_character(struct buffer *out, const char **at) {
    utf8proc_int32_t character = 0;
    const size_t length = text_character_length(*at);
    if (length) utf8proc_iterate((const uint8_t *)*at, (utf8proc_ssize_t)length, &character);
    const utf8proc_category_t category = utf8proc_category(character);
    const bool is_plain = category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF;
    if (is_plain) buffer_add(out, *at, length);
    else buffer_add_char(out, character == '\t' ? ' ' : '?');
    *at += length ? length : 1;
    return is_plain ? utf8proc_charwidth(character) : 1;
}

void excerpts_add(struct excerpts *excerpts, struct buffer *out, const struct problem *problem) {
    const char *at = problem->line ? find_line(excerpts, problem) : NULL;
    if (!at) return;
    unsigned column = 1;
    for (; column + LEAD_CHARACTERS < problem->column && *at && *at != '\n'; at++)
        column += ((uint8_t)at[1] & 0xc0U) != 0x80;
    const char *cut = column > 1 ? "..." : "";
    int indent = (int)strlen(cut);
    buffer_format(out, "%6u | %s", problem->line, cut);
    for (const unsigned end = column + SHOWN_CHARACTERS; column < end && *at && *at != '\n';
         column++) {
        const int width = add_character(out, &at);
        if (column < problem->column) indent += width;
    }
    buffer_format(out, "%s\n       | %*s^\n", *at && *at != '\n' ? "..." : "", indent, "");
}

void excerpts_free(struct excerpts *excerpts) {
    buffer_free(&excerpts->text);
}
