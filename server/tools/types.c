/* questd types */
#include "tools/types/types.h"

#include "base/text.h"
#include "tools/cli.h"

enum { OWN_LANGUAGE };

static int run_types(const struct invocation *invocation) {
    const char *language = invocation->own[OWN_LANGUAGE];
    if (!language) return cli_wrong_call(invocation, "types needs --language ts or csharp");
    const bool is_csharp = text_equal(language, "csharp");
    if (!is_csharp && !text_equal(language, "ts"))
        return cli_wrong_call(invocation, "--language takes ts or csharp, not '%s'", language);
    struct content *content = cli_load_game(invocation);
    if (!content) return EXIT_AT_FAULT;

    struct buffer source = {0};
    (is_csharp ? csharp_of_game : typescript_of_game)(&source, content);
    if (invocation->options[OPTION_JSON]) {
        struct buffer out = {0};
        write_object(&out, NULL);
        write_bool(&out, "ok", true);
        write_text(&out, "source", buffer_text(&source));
        write_object_end(&out);
        cli_print(&out);
    } else {
        fputs(buffer_text(&source), stdout);
    }
    buffer_free(&source);
    content_free(content);
    return EXIT_DONE;
}

const struct subcommand types_subcommand = {
    .name = "types",
    .operands = "GAME",
    .summary = "print a game's ids and ops as TypeScript or C#",
    .details = "Prints a source file for the SDK of that language, with which a mistyped id fails "
               "to compile.\nLike the catalogue, it leaves out what clients may not know.",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON,
    .own_options = (const struct option_spec[]){{"--language", "ts|csharp", "which to write"}, {0}},
    .run = run_types,
};
