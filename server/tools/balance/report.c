#include "tools/balance/report.h"

#include <errno.h>
#include <stdarg.h>

#include "base/text.h"

static const char page_head[] =
    "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
    "<meta name=viewport content=\"width=device-width\">\n"
    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n<style>\n"
    "body{font:14px/1.45 system-ui,sans-serif;color:#1f2933;background:#f5f7fa;max-width:1200px;"
    "margin:24px auto;padding:0 16px}\n"
    "h1{font-size:24px;margin:0}h2,figcaption{font-size:15px;font-weight:600;margin:0 0 8px}\n"
    "main{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(460px,100%),1fr));gap:0 "
    "16px}\n"
    "figure,section{background:#fff;border:1px solid #d9e0e7;border-radius:6px;margin:0 0 "
    "16px;padding:14px;overflow-x:auto}\n"
    "text{font-size:12px;fill:#3e4c59}.grid{stroke:#e4e9ee}.whisker{stroke:#111;fill:none}\n"
    ".line{fill:none;stroke-width:2;stroke-linejoin:round}\n"
    ".legend{margin:0;font-size:13px}.legend span{display:inline-block;margin-right:12px}"
    ".legend svg{width:22px;margin-right:5px}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:3px 10px;text-align:left;border-bottom:1px solid #eef1f4}\n"
    ".n{text-align:right}.i{color:#66737f;font-size:12px;padding-left:0;white-space:nowrap}\n"
    "</style>\n";

void notes_add(struct notes *notes, const char *format, ...) {
    char text[2 * ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    EACH_POINTER (note, notes) {
        if (text_equal(note, text)) return;
    }
    if (notes->count < NOTES_MAX) array_push(notes, memory_copy_text(text));
}

void notes_free(struct notes *notes) {
    EACH_POINTER (note, notes) free(note);
    array_free(notes);
}

#define EACH_SHEET(each, report) \
    for (struct sheet *each = (report)->sheets; \
         each < (report)->sheets + REPORT_SHEETS_MAX && each->key; each++)

static void add_element(struct buffer *out, const char *tag, const char *text) {
    buffer_format(out, "<%s>", tag);
    html_add_text(out, text);
    buffer_format(out, "</%s>\n", tag);
}

static void write_page(struct buffer *out, struct report *report) {
    buffer_add_text(out, page_head);
    add_element(out, "title", buffer_text(&report->title));
    add_element(out, "h1", buffer_text(&report->title));
    add_element(out, "p", buffer_text(&report->summary));
    buffer_format(out, "<main>\n%s</main>\n", buffer_text(&report->plots));
    if (report->notes.count) buffer_add_text(out, "<section><h2>Notes</h2><ul>\n");
    EACH_POINTER (note, &report->notes) add_element(out, "li", note);
    if (report->notes.count) buffer_add_text(out, "</ul></section>\n");
    EACH_SHEET(sheet, report) sheet_write_html(out, sheet);
    buffer_add_text(out, "</html>\n");
}

/* Frees the text. */
static bool save(const char *path, struct buffer *text, struct error *error) {
    FILE *file = fopen(path, "w");
    bool ok = file && fwrite(text->bytes, 1, text->length, file) == text->length;
    if (file && fclose(file) != 0) ok = false;
    if (!ok)
        error_set(error, ERROR_BAD_REQUEST, NULL, "cannot write %s: %s", path, strerror(errno));
    buffer_free(text);
    return ok;
}

static bool save_csv(const char *path, struct report *report, struct error *error) {
    const size_t stem = strlen(path) - (text_has_extension(path, ".csv") ? strlen(".csv") : 0);
    bool ok = true;
    EACH_SHEET(sheet, report) {
        if (!ok || !sheet->cells.count) continue;
        char *name = sheet == report->sheets
                         ? memory_copy_text(path)
                         : memory_format("%.*s-%s%s", (int)stem, path, sheet->key, path + stem);
        struct buffer text = {0};
        sheet_write_csv(&text, sheet);
        ok = save(name, &text, error);
        free(name);
    }
    return ok;
}

static void write_json(struct buffer *out, struct report *report) {
    buffer_format(out, "{\"ok\":true,%s", buffer_text(&report->members));
    EACH_SHEET(sheet, report) sheet_write_json(out, sheet);
    write_array(out, "notes");
    EACH_POINTER (note, &report->notes) write_text(out, NULL, note);
    write_array_end(out);
    write_object_end(out);
}

static void write_plain(struct buffer *out, struct report *report) {
    text_add_printable(out, buffer_text(&report->title));
    buffer_add_char(out, '\n');
    text_add_printable(out, buffer_text(&report->summary));
    buffer_add_char(out, '\n');
    EACH_SHEET(sheet, report) {
        if (!(report->unprinted >> (sheet - report->sheets) & 1U)) sheet_write_text(out, sheet);
    }
    if (report->notes.count) buffer_add_char(out, '\n');
    EACH_POINTER (note, &report->notes) {
        buffer_add_text(out, "note: ");
        text_add_printable(out, note);
        buffer_add_char(out, '\n');
    }
    out->length--; /* cli_print ends the last line */
}

int report_deliver(const struct invocation *invocation, struct report *report, const char *csv,
                   const char *html) {
    struct buffer out = {0};
    struct error error;
    if (html) write_page(&out, report);
    if ((html && !save(html, &out, &error)) || (csv && !save_csv(csv, report, &error)))
        return cli_fail(invocation, &error);
    if (invocation->options[OPTION_JSON]) write_json(&out, report);
    else write_plain(&out, report);
    cli_print(&out);
    return EXIT_DONE;
}

void report_free(struct report *report) {
    buffer_free(&report->title);
    buffer_free(&report->summary);
    buffer_free(&report->members);
    buffer_free(&report->plots);
    EACH_SHEET(sheet, report) sheet_free(sheet);
    notes_free(&report->notes);
}
