/* The files of one map. Their first character tells XML from JSON, whatever their names. */
#include <errno.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "content/maps/reading.h"

static json_t *parse(struct reading *reading, const char *file, struct buffer *text) {
    const char *start = buffer_text(text);
    const char first = start[strspn(start, " \t\r\n")];
    if (!first) {
        part_report(reading, (struct part){file}, "the file is empty");
        return NULL;
    }
    const bool is_xml = first == '<';
    json_error_t cause = {0};
    json_t *root = is_xml ? tmx_parse(buffer_span(text), &cause)
                          : json_loadb(start, text->length, JSON_REJECT_DUPLICATES, &cause);
    if (root) return root;
    char *message = memory_format("not valid %s: %s", is_xml ? "XML" : "JSON", cause.text);
    problems_add(reading->problems,
                 (struct problem){file, cause.line > 0 ? cause.line : 0,
                                  cause.column > 0 ? cause.column : 1, .message = message});
    free(message);
    reading->failed = true;
    return NULL;
}

static struct document *load(struct reading *reading, struct part named_in, const char *file) {
    struct buffer text = {0};
    struct error error;
    json_t *root = NULL;
    if (files_read_text(file, MAP_BYTES_MAX, &text, &error)) {
        reading->map->hash = hash_scramble(hash_bytes(reading->map->hash, text.bytes, text.length));
        root = parse(reading, file, &text);
    } else {
        part_report(reading, named_in, "%s", error.message);
    }
    buffer_free(&text);
    if (!root) return NULL;
    struct document *document = arena_new(&reading->scratch, 1, sizeof *document);
    *document = (struct document){arena_copy_text(&reading->scratch, file), root};
    array_push(&reading->documents, document);
    return document;
}

static struct document *find_or_load(struct reading *reading, struct part named_in,
                                     const char *file, const char *kind) {
    struct stat status;
    if (stat(file, &status) != 0) {
        part_report(reading, named_in, "cannot read the %s %s: %s", kind, file, strerror(errno));
        return NULL;
    }
    struct document *document = name_map_get(&reading->documents_by_path, file);
    if (document) return document;
    reading->bytes += (size_t)status.st_size;
    if (!S_ISREG(status.st_mode))
        part_report(reading, named_in, "the %s %s is not a file", kind, file);
    if (reading->bytes > MAP_BYTES_MAX)
        part_report(reading, named_in, "%s takes the map's files over the limit of %d bytes", file,
                    MAP_BYTES_MAX);
    document = reading->failed ? NULL : load(reading, named_in, file);
    if (document) name_map_put(&reading->documents_by_path, document->file, document);
    return document;
}

struct document *document_open(struct reading *reading, struct part named_in, const char *name,
                               const char *kind) {
    if (reading->failed) return NULL;
    char *file = named_in.json ? files_beside(named_in.file, name) : memory_copy_text(name);
    struct document *document = find_or_load(reading, named_in, file, kind);
    free(file);
    if (!document) return NULL;
    const struct part root = {document->file, document->root};
    const char *type = part_text(reading, root, "type");
    if (!json_is_object(root.json)) part_report(reading, root, "this is a list, not a %s", kind);
    if (*type && !text_equal(type, kind))
        part_report(reading, root, "this is a '%s', not a %s", type, kind);
    return reading->failed ? NULL : document;
}

void documents_free(struct reading *reading) {
    EACH_POINTER (document, &reading->documents) json_decref(document->root);
    array_free(&reading->documents);
    name_map_free(&reading->documents_by_path);
}
