#include "daemon/storage.h"

struct store *storage_open(const struct config *config, struct error *error) {
    return store_open_sqlite(config->store_path, error);
}
