#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/json_writer.h"
#include "base/text.h"

enum { MESSAGE_BYTES_MAX = 2048, STAMP_BYTES = 64 };

const char *const log_level_names[] = {"debug", "info", "warning", "error", NULL};
const char *const log_format_names[] = {"text", "json", NULL};

static _Atomic enum log_level lowest_logged = LEVEL_INFO;
static _Atomic enum log_format chosen_format = FORMAT_TEXT;

void log_set_level(enum log_level lowest) {
    lowest_logged = lowest;
}

void log_set_format(enum log_format format) {
    chosen_format = format;
}

enum log_format log_get_format(void) {
    return chosen_format;
}

static void write_stamp(char stamp[STAMP_BYTES]) {
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    const size_t length =
        strftime(stamp, STAMP_BYTES, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(stamp + length, STAMP_BYTES - length, ".%03ldZ", now.tv_nsec / 1000000);
}

void log_write(enum log_level level, const char *format, ...) {
    if (level < lowest_logged) return;
    char message[MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char stamp[STAMP_BYTES];
    struct buffer printable = {0};
    struct buffer line = {0};
    write_stamp(stamp);
    text_add_printable(&printable, message);
    if (chosen_format == FORMAT_JSON) {
        write_object(&line, NULL);
        write_text(&line, "time", stamp);
        write_text(&line, "level", log_level_names[level]);
        write_text(&line, "message", buffer_text(&printable));
        write_object_end(&line);
    } else {
        buffer_format(&line, "%s %s: %s", stamp, log_level_names[level], buffer_text(&printable));
    }
    buffer_add_char(&line, '\n');
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&printable);
    buffer_free(&line);
}
