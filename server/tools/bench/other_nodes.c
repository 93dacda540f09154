#include "tools/bench/other_nodes.h"

#include "tools/bench/skim.h"

struct other_node {
    char url[URL_BYTES_MAX];
    struct target target;
    bool is_found;
    struct error error;
};

static struct other_node *look_up(struct span url, const char *ca_file, double patience_seconds) {
    struct other_node *node = memory_new(1, sizeof *node);
    memcpy(node->url, url.bytes, url.length);
    node->is_found =
        target_read(&node->target, node->url)
            ? target_find(&node->target, ca_file, patience_seconds, &node->error)
            : refuse(&node->error, ERROR_BAD_REQUEST,
                     "a redirect names '%.80s', which is not a game port's URL", node->url);
    return node;
}

const struct target *other_nodes_find(struct other_nodes *nodes, struct span url,
                                      const char *ca_file, double patience_seconds,
                                      struct error *error) {
    struct other_node *node = NULL;
    EACH_POINTER (known, &nodes->list) {
        if (span_is(url, known->url)) node = known;
    }
    if (!node &&
        (!url.length || url.length >= URL_BYTES_MAX || nodes->list.count == OTHER_NODES_MAX)) {
        error_set(error, ERROR_LIMIT_REACHED, NULL,
                  "redirects may name up to %d URLs, each of 1 to %d bytes", OTHER_NODES_MAX,
                  URL_BYTES_MAX - 1);
        return NULL;
    }
    if (!node) {
        node = look_up(url, ca_file, patience_seconds);
        array_push(&nodes->list, node);
    }
    *error = node->error;
    return node->is_found ? &node->target : NULL;
}

void other_nodes_free(struct other_nodes *nodes) {
    EACH_POINTER (node, &nodes->list) {
        target_free(&node->target);
        free(node);
    }
    array_free(&nodes->list);
}
