/* What sim and drops found, and its way to stdout, a CSV file and a page. */
#pragma once

#include "tools/balance/sheet.h"
#include "tools/cli.h"

enum { REPORT_SHEETS_MAX = 5, NOTES_MAX = 50 };

/* Different texts, in the order in which they came. */
struct notes {
    char **at;
    uint32_t count, capacity;
};

__attribute__((format(printf, 2, 3))) void notes_add(struct notes *notes, const char *format, ...);
void notes_free(struct notes *notes);

struct report {
    struct buffer title, summary;
    struct buffer members;                  /* of the JSON, besides the sheets and the notes */
    struct buffer plots;                    /* HTML */
    struct sheet sheets[REPORT_SHEETS_MAX]; /* those in use come first */
    unsigned unprinted;                     /* a bit for each that is too long for a terminal */
    struct notes notes;
};

/* Either path may be NULL. The first sheet goes to `csv`, and each other beside it, with its key
 * added to the name. Returns the exit status. */
int report_deliver(const struct invocation *invocation, struct report *report, const char *csv,
                   const char *html);
void report_free(struct report *report);
