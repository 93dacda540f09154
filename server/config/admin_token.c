#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "config/config.h"

enum { TOKEN_RANDOM_BYTES = 24, TOKEN_BYTES_MAX = 1024 };

/* Written under another name first, so that a crash cannot leave an empty file. */
static bool generate_into(const char *path, struct error *error) {
    unsigned char random[TOKEN_RANDOM_BYTES];
    char token[2 * TOKEN_RANDOM_BYTES + 1];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(token, sizeof token, random, sizeof random);
    char *draft = memory_format("%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    const bool ok =
        (file >= 0 && dprintf(file, "%s\n", token) > 0 && fsync(file) == 0 &&
         rename(draft, path) == 0) ||
        refuse(error, ERROR_STORAGE_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0) close(file);
    if (ok) log_info("the admin token is in %s", path);
    else unlink(draft);
    free(draft);
    return ok;
}

static const char *checked(const char *token, const char *origin, struct error *error) {
    bool fits = *token && strlen(token) <= TOKEN_BYTES_MAX;
    for (const char *at = token; *at; at++) fits &= *at >= ' ' && *at <= '~';
    if (!fits)
        error_set(error, ERROR_BAD_REQUEST, NULL,
                  "%s must hold one line of 1 to %d printable ASCII characters", origin,
                  TOKEN_BYTES_MAX);
    return fits ? token : NULL;
}

const char *config_admin_token(struct config *config, bool generate, struct error *error) {
    if (config->admin_token) return checked(config->admin_token, "admin.token", error);
    char *beside_database = memory_format("%s.token", config->store_path);
    const char *path = config->admin_token_file ? config->admin_token_file : beside_database;
    const bool is_wanted = generate && !config->admin_token_file && access(path, F_OK) != 0;
    struct buffer text = {0};
    const char *token = NULL;
    if ((!is_wanted || generate_into(path, error)) &&
        files_read_text(path, 2 * (size_t)TOKEN_BYTES_MAX, &text, error))
        token =
            checked(arena_copy_text(&config->arena, text_trim(buffer_text(&text))), path, error);
    buffer_free(&text);
    free(beside_database);
    return token;
}
