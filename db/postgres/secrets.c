#include "db/postgres/secrets.h"

bool secret_offer(struct link *link, const char *name, const char *value, struct error *error) {
    return link_run(link, "INSERT INTO secrets VALUES ($1, $2) ON CONFLICT DO NOTHING",
                    PARAMETERS(TEXT_PARAMETER(name), TEXT_PARAMETER(value)), error);
}

bool secret_read(const char *url, const char *name, const char *offer, struct buffer *value,
                 struct error *error) {
    struct link *link = link_new(url, (struct link_options){.only_reads = !offer});
    const struct answer *answer = !offer || secret_offer(link, name, offer, error)
                                      ? link_run(link, "SELECT value FROM secrets WHERE name = $1",
                                                 PARAMETERS(TEXT_PARAMETER(name)), error)
                                      : NULL;
    const bool ok = answer != NULL;
    if (ok && answer->rows) buffer_add_text(value, answer_text(answer, 0, 0));
    link_close(link);
    return ok;
}
