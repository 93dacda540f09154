#include "config/secret_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#include "base/files.h"

static bool sync_folder_of(const char *path) {
    char *folder = files_beside(path, ".");
    const int file = open(folder, O_RDONLY | O_CLOEXEC);
    const bool ok = file >= 0 && fsync(file) == 0;
    if (file >= 0) close(file);
    free(folder);
    return ok;
}

char *secret_generate(size_t random_bytes) {
    unsigned char *random = memory_new(random_bytes, 1);
    char *secret = memory_new(2 * random_bytes + 1, 1);
    randombytes_buf(random, random_bytes);
    sodium_bin2hex(secret, 2 * random_bytes + 1, random, random_bytes);
    free(random);
    return secret;
}

bool secret_file_write(const char *path, const char *secret, struct error *error) {
    char *draft = memory_format("%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    const bool ok =
        (file >= 0 && dprintf(file, "%s\n", secret) == (int)strlen(secret) + 1 &&
         fsync(file) == 0 && rename(draft, path) == 0 && sync_folder_of(path)) ||
        refuse(error, ERROR_STORAGE_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0) close(file);
    if (!ok) unlink(draft);
    free(draft);
    return ok;
}

bool secret_file_generate(const char *path, size_t random_bytes, struct error *error) {
    char *secret = secret_generate(random_bytes);
    const bool ok = secret_file_write(path, secret, error);
    free(secret);
    return ok;
}
