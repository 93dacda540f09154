/* questd(1), from the tables that --help prints. */
#include "base/version.h"
#include "tools/cli.h"
#include "tools/reference/reference.h"

static const char introduction[] =
    ".\\\" Generated from the server's tables by `./dev docs`. Do not edit.\n"
    ".TH QUESTD 1 \"\" \"questd " QUESTD_VERSION "\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nquestd \\- an authoritative RPG server\n"
    ".SH SYNOPSIS\n.B questd\n.I COMMAND\n.RI [ OPTION ...]\n"
    ".br\n.B questd\n.BR \\-\\-help \" | \" \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "A studio describes its game in a folder of JSON files.\n"
    "questd runs the rules, saves each change before it answers, and sends clients what changed,\n"
    "over websockets.\nEach command also has \\fB\\-\\-help\\fR.\n"
    ".SH COMMANDS\n";

static const char conclusion[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone.\n.TP\n1\nThe input or the world is at fault.\n.TP\n2\nA wrong call.\n"
    ".SH FILES\n"
    ".TP\n.I /etc/questd/questd.conf\n"
    "The settings of questd.service.\n"
    "\\fBctl\\fR and \\fBdb\\fR read them when given neither \\fB\\-\\-config\\fR nor "
    "\\fB\\-\\-set\\fR,\nunless the current folder has a questd.db or its backups.\n"
    ".TP\n.I /var/lib/questd\nThe service's database, backups and admin token.\n"
    ".TP\n.I /usr/share/questd/questd.conf\nEvery setting, with its meaning and its default.\n"
    ".TP\n.I /usr/share/questd/games\nThe games that come with questd.\n"
    ".SH SEE ALSO\n.I /usr/share/doc/questd/docs/operating.md\n";

static void add_escaped_span(struct buffer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        switch (text[i]) {
        case '\\': buffer_add_text(out, "\\e"); break;
        case '-': buffer_add_text(out, "\\-"); break;
        case '\'': buffer_add_text(out, "\\(aq"); break;
        case '"': buffer_add_text(out, "\\(dq"); break;
        case '`': buffer_add_text(out, "\\(ga"); break;
        case '.': buffer_add_text(out, i ? "." : "\\&."); break;
        default: buffer_add_char(out, text[i]);
        }
    }
}

static void add_escaped(struct buffer *out, const char *text) {
    add_escaped_span(out, text, strlen(text));
}

/* An indented line is an example, and keeps its shape. */
static void add_details(struct buffer *out, const char *text) {
    bool in_example = false;
    while (*text) {
        const size_t length = strcspn(text, "\n");
        const bool is_example = *text == ' ';
        if (is_example != in_example) buffer_add_text(out, is_example ? ".nf\n" : ".fi\n");
        in_example = is_example;
        add_escaped_span(out, text, length);
        buffer_add_text(out, length ? "\n" : ".PP\n");
        text += length + (text[length] == '\n');
    }
    if (in_example) buffer_add_text(out, ".fi\n");
}

static void add_option(struct buffer *out, const struct option_spec *option) {
    buffer_add_text(out, ".TP\n\\fB");
    add_escaped(out, option->name);
    if (option->value) {
        buffer_add_text(out, " \\fI");
        add_escaped(out, option->value);
    }
    buffer_add_text(out, "\\fR\n");
    add_escaped(out, option->doc);
    buffer_add_char(out, '\n');
}

static void add_subcommand(struct buffer *out, const struct subcommand *subcommand) {
    buffer_format(out, ".SS questd %s [OPTION...]%s", subcommand->name,
                  *subcommand->operands ? " " : "");
    add_escaped(out, subcommand->operands);
    buffer_add_char(out, '\n');
    add_details(out, subcommand->details);
    for (unsigned number = 0; number < OPTION_COUNT + OWN_OPTIONS_MAX; number++) {
        const struct option_spec *option = cli_option_of(subcommand, number);
        if (option) add_option(out, option);
    }
}

void manual_page(struct buffer *out) {
    buffer_add_text(out, introduction);
    for (const struct subcommand *const *subcommand = cli_subcommands; *subcommand; subcommand++)
        add_subcommand(out, *subcommand);
    buffer_add_text(out, conclusion);
}
