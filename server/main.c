#include <sodium.h>

#include "base/log.h"
#include "tools/cli.h"

int main(int count, char **arguments) {
    if (sodium_init() < 0) {
        log_error("cannot start libsodium");
        return EXIT_AT_FAULT;
    }
    return cli_run(cli_subcommands, count, arguments);
}
