/* One line on stderr per message. Any thread may log. Control characters are spelled out, so a
 * player's text cannot forge a line. Never log a request, a header or a setting's value: any may be
 * a secret. */
#pragma once

enum log_level { LEVEL_DEBUG, LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR };

enum log_format { FORMAT_TEXT, FORMAT_JSON };

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const log_level_names[], *const log_format_names[];

void log_set_level(enum log_level lowest);
void log_set_format(enum log_format format);
enum log_format log_get_format(void);
__attribute__((format(printf, 2, 3))) void log_write(enum log_level level, const char *format, ...);

#define log_debug(...) log_write(LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_write(LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LEVEL_ERROR, __VA_ARGS__)
