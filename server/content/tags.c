/* Tags need no definition: naming one makes it, and each of its dotted ancestors. */
#include "content/reader.h"

static struct tag_use *use_of(struct load *load, const struct tag_def *tag) {
    array_reach(&load->tag_uses, tag->is.index);
    return &load->tag_uses.at[tag->is.index];
}

static bool is_well_formed(const char *id) {
    return !id_fault(id, false) && !strstr(id, "..") && id[strlen(id) - 1] != '.';
}

static const struct tag_def *find_or_make(struct reader *reader, const char *id) {
    struct content *content = reader->load->content;
    const struct tag_def *known = content_find(content, KIND_TAG, id);
    if (known) {
        reader_read_definition(reader, KIND_TAG, &known->is);
        return known;
    }
    struct tag_def *tag = arena_new(&content->arena, 1, sizeof *tag);
    tag->is = (struct definition){
        .id = arena_copy_text(&content->arena, id), .kind = KIND_TAG, .index = content->tags.count};
    array_push(&content->tags, tag);
    name_map_put(&content->by_id[KIND_TAG], tag->is.id, tag);
    tags_link(reader, tag);
    if (tag->parent) tag->visible = tag->parent->visible;
    return tag;
}

void tags_link(struct reader *reader, struct tag_def *tag) {
    const char *dot = strrchr(tag->is.id, '.');
    if (dot && is_well_formed(tag->is.id))
        tag->parent = find_or_make(
            reader, arena_copy_span(reader->arena, tag->is.id, (size_t)(dot - tag->is.id)));
}

const struct tag_def *tags_intern(struct reader *reader, const char *id) {
    if (!reader->load) return content_find(reader->content, KIND_TAG, id);
    if (!is_well_formed(id)) return NULL;
    const struct tag_def *tag = find_or_make(reader, id);
    struct tag_use *use = use_of(reader->load, tag);
    if (!use->first_asked)
        use->first_asked = arena_copy_text(reader->arena, buffer_text(&reader->path));
    return tag;
}

void tags_note_granted(struct reader *reader, const struct tag_list *tags) {
    if (!reader->load) return;
    EACH_POINTER (granted, tags) {
        for (const struct tag_def *tag = granted; tag; tag = tag->parent)
            use_of(reader->load, tag)->granted = true;
    }
}

void tags_warn_of_unused(struct reader *reader) {
    EACH_POINTER (tag, &reader->content->tags) {
        const struct tag_use *use = use_of(reader->load, tag);
        if (use->granted || !use->first_asked) continue;
        struct nearest nearest = {.wanted = tag->is.id};
        const char *path = use->first_asked;
        const bool may_hint = reader_may_hint(reader, reader->content->tags.count);
        EACH_POINTER (other, &reader->content->tags) {
            if (!may_hint) break;
            if (use_of(reader->load, other)->granted) nearest_offer(&nearest, other->is.id);
        }
        reader_set_path(reader, path);
        reader_warning(reader, NULL, "nothing grants the tag '%s'%s", tag->is.id,
                       nearest_hint(&nearest));
    }
}
