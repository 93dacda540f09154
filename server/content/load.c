/* Loads a game in three passes: parse every file; give every id its empty definition, so that any
 * file may refer to any other; then read the definitions, kind by kind. */
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/json_reader.h"
#include "content/formula_compile.h"
#include "content/kinds.h"
#include "content/path.h"
#include "content/sheets/sheet.h"

enum {
    FILE_BYTES_MAX = 64 << 20,
    GAME_BYTES_MAX = 256 << 20,
    DEFINITIONS_MAX = 1000000,
    EXTENDS_DEPTH_MAX = 64,
    INHERITED_WEIGHT_MAX = 20000000,
    TEXT_BYTES_PER_WEIGHT = 16,
    READING_DEPTH_MAX = 64
};

static void go_to(struct reader *reader, enum kind kind, const char *id) {
    reader->path.length = 0;
    path_add_key(&reader->path, kind_specs[kind].key);
    path_add_key(&reader->path, id);
}

/* For a mistake that is in one known file, though its path may be in others too. */
static void report_in(struct reader *reader, const struct source *source,
                      const struct error *error) {
    if (problems_count_if_full(reader->problems, false)) return;
    struct buffer described = {0};
    path_describe(&described, buffer_text(&reader->path));
    struct problem problem = {.path = buffer_text(&described), .message = error->message};
    source_locate(source, buffer_text(&reader->path), 0, &problem);
    problems_add(reader->problems, problem);
    buffer_free(&described);
}

static void report_repeat(struct reader *reader, const struct source *first,
                          const struct source *again, const char *key) {
    if (problems_count_if_full(reader->problems, false)) return;
    struct problem earlier = {0};
    struct error error;
    source_locate(first, buffer_text(&reader->path), 0, &earlier);
    error_set(&error, ERROR_BAD_REQUEST, NULL, "'%.80s' is repeated; it is also at %s:%u", key,
              earlier.file, earlier.line);
    report_in(reader, again, &error);
}

static void declare(struct reader *reader, const struct source *source, enum kind kind,
                    const char *id, const json_t *written) {
    struct load *load = reader->load;
    struct content *content = load->content;
    const struct definition *known = content_find(content, kind, id);
    go_to(reader, kind, id);
    if (known) {
        report_repeat(reader, load->drafts[kind].at[known->index].source, source, id);
        return;
    }
    if (++load->definition_count == DEFINITIONS_MAX + 1)
        reader_error(reader, NULL, "a game has at most %d definitions", DEFINITIONS_MAX);
    if (load->definition_count > DEFINITIONS_MAX) return;
    const char *fault = id_fault(id, kind_specs[kind].is_word);
    if (fault) reader_error(reader, NULL, "%s", fault);
    if (kind_specs[kind].is_word && formula_reserves(id))
        reader_error(reader, NULL, "'%s' is a word of the formula language; choose another id", id);

    struct definition *definition = arena_new(&content->arena, 1, kind_specs[kind].shape->size);
    *definition = (struct definition){.id = arena_copy_text(&content->arena, id),
                                      .kind = kind,
                                      .index = content->kinds[kind].count};
    array_push(&content->kinds[kind], definition);
    name_map_put(&content->by_id[kind], definition->id, definition);
    array_push(&load->drafts[kind], (struct draft){.written = written, .source = source});
}

static void add_game_key(struct reader *reader, const struct source *source, const char *key,
                         const json_t *value, json_t *game) {
    reader->path.length = 0;
    path_add_key(&reader->path, "game");
    path_add_key(&reader->path, key);
    const struct source *first = reader->load->sources.at;
    while (!json_object_get(json_object_get(first->root, "game"), key)) first++;
    if (first == source) json_object_set(game, key, (json_t *)value);
    else report_repeat(reader, first, source, key);
}

static bool check_section(const char *key, const json_t *section, struct error *error) {
    if (kind_find(key) == KIND_COUNT && !text_equal(key, "game")) {
        struct nearest nearest = {.wanted = key};
        nearest_offer(&nearest, "game");
        for (enum kind kind = 0; kind < KIND_COUNT; kind++)
            nearest_offer(&nearest, kind_specs[kind].key);
        return refuse(error, ERROR_BAD_REQUEST, "unknown kind '%.80s'%s", key,
                      nearest_hint(&nearest));
    }
    return json_is_object(section) ||
           refuse(error, ERROR_BAD_REQUEST, "expected an object whose keys are ids, not %s",
                  describe_json_type(section));
}

/* Such as the one from `questd schema`, saved among the files that it describes. */
static bool is_schema(const json_t *root) {
    const char *dialect = text_at(root, "$schema");
    return dialect && strstr(dialect, "//json-schema.org/") && json_object_get(root, "properties");
}

static void declare_all(struct reader *reader, const struct source *source, json_t *game) {
    if (is_schema(source->root)) return;
    struct error error;
    reader->path.length = 0;
    if (source->root && !json_is_object(source->root)) {
        error_set(&error, ERROR_BAD_REQUEST, NULL,
                  "a content file is an object whose keys are kinds, not %s",
                  describe_json_type(source->root));
        report_in(reader, source, &error);
    }
    const char *key = NULL;
    const json_t *section = NULL;
    EACH_MEMBER (source->root, key, section) {
        if (text_equal(key, "$schema")) continue;
        if (!check_section(key, section, &error)) {
            reader->path.length = 0;
            path_add_key(&reader->path, key);
            report_in(reader, source, &error);
            continue;
        }
        const enum kind kind = kind_find(key);
        const char *id = NULL;
        const json_t *written = NULL;
        EACH_MEMBER (section, id, written) {
            if (kind == KIND_COUNT) add_game_key(reader, source, id, written, game);
            else declare(reader, source, kind, id, written);
        }
    }
}

static const struct definition *find_parent(struct reader *reader, enum kind kind,
                                            const json_t *extends, uint32_t depth) {
    const char *id = json_string_value(extends);
    if (!id) {
        reader_error(reader, "extends", "expected an id, not %s", describe_json_type(extends));
        return NULL;
    }
    const struct definition *parent = content_find(reader->content, kind, id);
    if (!parent) {
        struct nearest nearest = {.wanted = id};
        reader_offer_ids(reader, kind, &nearest);
        if (!reader->load->incomplete)
            reader_error(reader, "extends", "unknown %s '%.80s'%s", kind_specs[kind].noun, id,
                         nearest_hint(&nearest));
    } else if (reader->load->drafts[kind].at[parent->index].stage == DRAFT_MERGING) {
        reader_error(reader, "extends", "a cycle: '%s' extends this definition in turn", id);
    } else if (depth == EXTENDS_DEPTH_MAX) {
        reader_error(reader, "extends", "a chain of 'extends' is at most %d long",
                     EXTENDS_DEPTH_MAX);
    } else {
        return parent;
    }
    return NULL;
}

static uint64_t weigh(const json_t *value) {
    uint64_t weight = 1 + json_string_length(value) / TEXT_BYTES_PER_WEIGHT;
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, key, member) weight += strlen(key) / TEXT_BYTES_PER_WEIGHT + weigh(member);
    for (size_t i = 0; i < json_array_size(value); i++) weight += weigh(json_array_get(value, i));
    return weight;
}

static uint64_t weigh_draft(struct load *load, const struct definition *definition) {
    struct draft *draft = &load->drafts[definition->kind].at[definition->index];
    if (!draft->weight)
        draft->weight =
            weigh(draft->written) + (draft->parent ? weigh_draft(load, draft->parent) : 0);
    return draft->weight;
}

/* A small file can inherit a great deal, so that is weighed before anything is copied. */
static void link_to_parent(struct reader *reader, enum kind kind,
                           const struct definition *definition, uint32_t depth) {
    struct load *load = reader->load;
    struct draft *draft = &load->drafts[kind].at[definition->index];
    if (draft->stage != DRAFT_NEW) return;
    const json_t *extends = json_object_get(draft->written, "extends");
    draft->stage = DRAFT_MERGING;
    if (extends) go_to(reader, kind, definition->id);
    draft->parent = extends ? find_parent(reader, kind, extends, depth) : NULL;
    if (draft->parent) link_to_parent(reader, kind, draft->parent, depth + 1);
    draft->stage = DRAFT_MERGED;
    if (!draft->parent || load->inherited_weight > INHERITED_WEIGHT_MAX) return;
    load->inherited_weight += weigh_draft(load, draft->parent);
    if (load->inherited_weight <= INHERITED_WEIGHT_MAX) return;
    go_to(reader, kind, definition->id);
    reader_error(reader, "extends", "a game's definitions inherit at most %d values in all",
                 INHERITED_WEIGHT_MAX);
}

/* As merge_patch, but the result is new, and shares with both whatever it can. */
static json_t *overlay(const json_t *below, const json_t *above) {
    json_t *result = json_is_object(below) ? json_copy((json_t *)below) : json_object();
    const char *key = NULL;
    json_t *value = NULL;
    EACH_MEMBER (above, key, value) {
        if (json_is_null(value)) json_object_del(result, key);
        else if (!json_is_object(value)) json_object_set_nocheck(result, key, value);
        else json_object_set_new_nocheck(result, key, overlay(json_object_get(below, key), value));
    }
    return result;
}

static const json_t *merge(struct load *load, const struct definition *definition) {
    struct draft *draft = &load->drafts[definition->kind].at[definition->index];
    if (!draft->parent) return draft->written;
    if (draft->merged) return draft->merged;
    draft->merged = overlay(merge(load, draft->parent), draft->written);
    if (!json_object_get(draft->written, "renamed_from"))
        json_object_del(draft->merged, "renamed_from");
    return draft->merged;
}

static void register_old_ids(struct reader *reader, enum kind kind, struct definition *definition) {
    struct content *content = reader->load->content;
    EACH_POINTER (old, &definition->renamed_from) {
        const struct definition *other = content_find_saved(content, kind, old);
        if (other)
            reader_error(reader, "renamed_from", "the id '%.80s' already leads to the %s '%s'", old,
                         kind_specs[kind].noun, other->id);
        else name_map_put(&content->by_old_id[kind], old, definition);
    }
}

bool reader_read_definition(struct reader *reader, enum kind kind,
                            const struct definition *definition) {
    struct load *load = reader->load;
    if (definition->index >= load->drafts[kind].count) return true; /* a tag that was only named */
    struct draft *draft = &load->drafts[kind].at[definition->index];
    if (draft->stage != DRAFT_MERGED) return draft->stage == DRAFT_READ;
    if (load->reading_depth == READING_DEPTH_MAX) {
        reader_error(reader, NULL, "definitions call each other over %d deep", READING_DEPTH_MAX);
        return true;
    }
    draft->stage = DRAFT_READING;
    load->reading_depth++;
    struct reader inner = {.content = reader->content,
                           .load = load,
                           .arena = reader->arena,
                           .problems = reader->problems,
                           .kind = kind,
                           .definition = definition};
    struct definition *filled = load->content->kinds[kind].at[definition->index];
    go_to(&inner, kind, definition->id);
    const json_t *merged = merge(load, definition);
    const uint64_t hash_so_far = load->content->hash;
    load->content->hash = 0; /* to see what other files add to it */
    reader_read_fields(&inner, merged, definition_fields, filled);
    register_old_ids(&inner, kind, filled);
    reader_read_shape(&inner, merged, kind_specs[kind].shape, definition_fields, filled);
    filled->fingerprint = json_fingerprint(merged) ^ load->content->hash;
    load->content->hash ^= hash_so_far * 3;
    buffer_free(&inner.path);
    if (!draft->weight) { /* nothing extends it */
        json_decref(draft->merged);
        draft->merged = NULL;
    }
    load->reading_depth--;
    draft->stage = DRAFT_READ;
    return true;
}

/* False if the game is over a limit, and is not to be read. */
static bool draft_all(struct reader *reader, json_t *game) {
    struct load *load = reader->load;
    EACH (source, &load->sources) declare_all(reader, source, game);
    if (load->definition_count > DEFINITIONS_MAX) return false;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        EACH_POINTER (definition, &load->content->kinds[kind])
            link_to_parent(reader, kind, definition, 0);
    }
    return load->inherited_weight <= INHERITED_WEIGHT_MAX;
}

static void read_drafts(struct reader *reader, const json_t *game) {
    struct load *load = reader->load;
    struct content *content = load->content;
    values_lay_out(content);
    for (enum own_param own = 0; own < OWN_PARAM_COUNT; own++)
        content->own_params[own] = reader_word(reader, own_param_names[own]);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < load->drafts[kind].count; i++)
            reader_read_definition(reader, kind, content->kinds[kind].at[i]);
    }
    reader->path.length = 0;
    path_add_key(&reader->path, "game");
    reader_read_shape(reader, game, &game_shape, NULL, &content->game);
    content->game_fingerprint = json_fingerprint(game);
    values_link(reader);
}

static void read_all(struct load *load, struct problems *problems) {
    struct content *content = load->content;
    struct reader reader = {
        .content = content, .load = load, .arena = &content->arena, .problems = problems};
    json_t *game = json_object();
    if (draft_all(&reader, game)) read_drafts(&reader, game);
    else load->incomplete = true;
    if (!load->incomplete) {
        tags_warn_of_unused(&reader);
        params_check_uses(&reader);
        ranks_check_uses(&reader);
    }
    reader.is_reviewing = true;
    if (load->review && !problems->errors) load->review(&reader);
    json_decref(game);
    buffer_free(&reader.path);
}

static struct load start_load(const char *folder, const struct vocabulary *vocabulary) {
    struct content *content = memory_new(1, sizeof *content);
    content->vocabulary = vocabulary;
    content->hash = HASH_START;
    return (struct load){.content = content, .folder = folder};
}

/* `name` is the file's path within the game. */
static void add_source(struct load *load, const char *file, const char *name, char *text,
                       struct problems *problems) {
    const bool is_sheet = text_has_extension(name, ".csv") || text_has_extension(name, ".tsv");
    if (is_sheet) load->content->hash = hash_bytes(load->content->hash, name, strlen(name));
    load->content->hash = hash_bytes(load->content->hash, text, strlen(text) + 1);
    const struct source source =
        is_sheet ? sheet_parse(file, name, text, problems) : source_parse(file, text, problems);
    load->incomplete |= !source.root || source.is_partial;
    array_push(&load->sources, source);
}

static struct content *finish_load(struct load *load, struct problems *problems) {
    if (load->sources.count) read_all(load, problems);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        EACH (draft, &load->drafts[kind]) json_decref(draft->merged);
        array_free(&load->drafts[kind]);
    }
    EACH (source, &load->sources) source_free(source);
    array_free(&load->sources);
    array_free(&load->tag_uses);
    array_free(&load->param_uses);
    array_free(&load->rank_uses);
    array_free(&load->site_uses);
    array_free(&load->grants);
    id_map_free(&load->fallbacks);
    name_map_free(&load->pools);
    arena_free(&load->scratch);
    problems_sort(problems);
    if (!problems->errors) return load->content;
    content_free(load->content);
    return NULL;
}

static bool find_files(const char *folder, struct paths *files, struct error *error) {
    static const char *const skipped[] = {"maps", "scripts", "tests", NULL};
    if (!files_find(folder, ".json .csv .tsv", skipped, files, error)) return false;
    bool has_json = false;
    uint64_t bytes = 0;
    EACH_POINTER (file, files) {
        struct stat status;
        has_json |= text_has_extension(file, ".json");
        if (stat(file, &status) == 0) bytes += (uint64_t)status.st_size;
    }
    if (bytes > GAME_BYTES_MAX)
        return refuse(error, ERROR_LIMIT_REACHED, "a game's files are at most %d MiB in all",
                      GAME_BYTES_MAX >> 20U);
    return has_json || refuse(error, ERROR_NOT_FOUND, "there is no .json file in this folder");
}

struct content *content_load(const char *folder, const struct vocabulary *vocabulary,
                             struct problems *problems) {
    return content_load_reviewed(folder, vocabulary, NULL, problems);
}

struct content *content_load_reviewed(const char *folder, const struct vocabulary *vocabulary,
                                      void (*review)(struct reader *reader),
                                      struct problems *problems) {
    struct load load = start_load(folder, vocabulary);
    struct paths files = {0};
    struct error error;
    load.review = review;
    if (!find_files(folder, &files, &error)) {
        problems_add(problems, (struct problem){.file = folder, .message = error.message});
        paths_free(&files);
    }
    EACH_POINTER (file, &files) {
        struct buffer text = {0};
        if (files_read_text(file, FILE_BYTES_MAX, &text, &error)) {
            add_source(&load, file, file + strlen(folder), buffer_text(&text), problems);
            continue;
        }
        problems_add(problems, (struct problem){.file = file, .message = error.message});
        load.incomplete = true;
        buffer_free(&text);
    }
    struct content *content = finish_load(&load, problems);
    paths_free(&files);
    return content;
}

struct content *content_load_text(const char *name, const char *text,
                                  const struct vocabulary *vocabulary, struct problems *problems) {
    struct load load = start_load(name, vocabulary);
    add_source(&load, name, name, memory_copy_text(text), problems);
    return finish_load(&load, problems);
}

void content_free(struct content *content) {
    if (!content) return;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        array_free(&content->kinds[kind]);
        name_map_free(&content->by_id[kind]);
        name_map_free(&content->by_old_id[kind]);
    }
    array_free(&content->captured);
    name_map_free(&content->words);
    name_map_free(&content->lua_files);
    array_free(&content->hooks);
    name_map_free(&content->hooks_by_key);
    array_free(&content->combos);
    array_free(&content->toggles);
    arena_free(&content->arena);
    free(content);
}
