#include "tools/ctl_files.h"

#include "base/files.h"
#include "base/json_reader.h"
#include "base/json_writer.h"

/* More than a call may have, since white space is dropped. */
enum { FILE_BYTES_MAX = 16 << 20 };

static const json_t *parse(struct arena *arena, const struct buffer *text, const char *origin,
                           struct error *error) {
    json_error_t problem;
    const json_t *value = read_json(arena, buffer_span(text), &problem);
    if (!value)
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s:%d: not valid JSON: %s", origin, problem.line,
                  problem.text);
    return value;
}

bool ctl_attach_file(struct buffer *body, const char *operand, struct error *error) {
    const char *sign = strstr(operand, "=@");
    if (!sign) return refuse(error, ERROR_BAD_REQUEST, "'%s' is not FIELD=@FILE", operand);
    const char *path = sign + 2;
    struct arena arena = {0};
    struct buffer text = {0};
    const json_t *object = parse(&arena, body, "the call", error);
    const bool is_read = object &&
                         (json_is_object(object) ||
                          refuse(error, ERROR_BAD_REQUEST, "the call must be a JSON object")) &&
                         files_read_text(path, FILE_BYTES_MAX, &text, error);
    const json_t *value = is_read ? parse(&arena, &text, path, error) : NULL;
    if (value) {
        body->length = 0;
        write_canonical(body, NULL, object);
        body->length--; /* open again */
        write_text(body, NULL, arena_copy_span(&arena, operand, (size_t)(sign - operand)));
        buffer_add_char(body, ':');
        write_canonical(body, NULL, value);
        write_object_end(body);
    }
    buffer_free(&text);
    arena_free(&arena);
    return value != NULL;
}
