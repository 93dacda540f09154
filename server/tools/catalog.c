/* questd catalog */
#include "content/catalog.h"

#include "tools/cli.h"

static int run_catalog(const struct invocation *invocation) {
    struct content *content = cli_load_game(invocation);
    if (!content) return EXIT_AT_FAULT;
    struct catalog catalog = catalog_make(content);
    cli_print(&catalog.json);
    content_free(content);
    return EXIT_DONE;
}

const struct subcommand catalog_subcommand = {
    .name = "catalog",
    .operands = "GAME",
    .summary = "print what clients may know of a game",
    .details = "Prints the JSON that the server gives for GET /catalog: names, texts, meta, "
               "classes, items,\nabilities, quests and maps. It holds no loot tables, actions or "
               "hidden formulas.",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON,
    .run = run_catalog,
};
