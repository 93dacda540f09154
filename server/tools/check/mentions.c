#include "tools/check/mentions.h"

#include "base/files.h"
#include "game/actions/catalog.h"

enum { SCRIPT_BYTES_MAX = 1 << 20 };

/* Every LIST has this layout. */
struct any_list {
    const char *at;
    uint32_t count;
};

static bool only_asks(const struct shape *shape, const struct field *field) {
    static const char *const keys[] = {"keeper", "station", "takes", "turn_in", "base"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(field->name, keys[i])) return true;
    }
    return field->kind == KIND_ITEM && field_find(shape->fields, "event"); /* a hook's filter */
}

static void mention(struct mentions *mentions, const struct shape *shape, const struct field *field,
                    const struct definition *definition) {
    if (definition && !only_asks(shape, field)) mentions->found(mentions, definition);
}

void mentions_in_script(struct mentions *mentions, const struct script *script) {
    EACH (action, script) {
        if (action->spec != &take_action && action->spec != &dismiss_action)
            mentions_in_shape(mentions, &action->spec->arguments, action->arguments);
    }
}

void mentions_in_shape(struct mentions *mentions, const struct shape *shape, const void *value) {
    EACH_FIELD (field, shape->fields) {
        const void *member = (const char *)value + field->offset;
        const struct any_list *list = member;
        switch (field->type) {
        case FIELD_REF: mention(mentions, shape, field, *(const void *const *)member); break;
        case FIELD_REFS:
            for (uint32_t i = 0; i < list->count; i++)
                mention(mentions, shape, field, ((const void *const *)list->at)[i]);
            break;
        case FIELD_AMOUNTS:
            EACH (amount, (const struct amounts *)member)
                mention(mentions, shape, field, amount->of);
            break;
        case FIELD_OBJECT: mentions_in_shape(mentions, field->shape, member); break;
        case FIELD_LIST:
        case FIELD_MAP:
            for (uint32_t i = 0; i < list->count; i++)
                mentions_in_shape(mentions, field->shape, list->at + i * field->shape->size);
            break;
        case FIELD_ACTION:
        case FIELD_ACTIONS: mentions_in_script(mentions, member); break;
        default: break;
        }
    }
}

static void mention_quoted(struct mentions *mentions, const struct content *content,
                           const char *text) {
    char id[ID_BYTES_MAX + 1];
    for (const char *at = text; (at = strpbrk(at, "\"'["));) {
        const size_t length = strcspn(++at, "\"'[]");
        if (length > ID_BYTES_MAX) continue;
        snprintf(id, sizeof id, "%.*s", (int)length, at);
        for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
            if (content_find(content, kind, id))
                mentions->found(mentions, content_find(content, kind, id));
        }
    }
}

void mentions_in_lua(struct mentions *mentions, const struct load *load) {
    const struct name_map *files = &load->content->lua_files;
    for (uint32_t i = 0; i < files->capacity; i++) {
        if (!files->entries[i].name) continue;
        char *path = files_join(load->folder, files->entries[i].name);
        struct buffer text = {0};
        struct error error;
        if (files_read_text(path, SCRIPT_BYTES_MAX, &text, &error))
            mention_quoted(mentions, load->content, buffer_text(&text));
        buffer_free(&text);
        free(path);
    }
}
