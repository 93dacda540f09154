#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"

enum { MESSAGE_BYTES_MAX = 2048 };

const char *const log_level_names[] = {"debug", "info", "warning", "error", NULL};

static _Atomic enum log_level lowest_logged = LEVEL_INFO;

void log_set_level(enum log_level lowest) {
    lowest_logged = lowest;
}

void log_write(enum log_level level, const char *format, ...) {
    if (level < lowest_logged) return;
    char message[MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    struct timespec now;
    struct tm utc;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));

    struct buffer line = {0};
    buffer_format(&line, "%s.%03ldZ %s: ", stamp, now.tv_nsec / 1000000, log_level_names[level]);
    text_add_printable(&line, message);
    buffer_add_char(&line, '\n');
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&line);
}

const char *const log_format_names[] = {"text", "json", NULL};

void log_set_format(enum log_format format) {
    (void)format;
}
