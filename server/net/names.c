#include "net/names.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Some scripts, and emoji, need these two. */
enum { ZERO_WIDTH_NON_JOINER = 0x200c, ZERO_WIDTH_JOINER = 0x200d };

static const char *keep(struct arena *arena, utf8proc_uint8_t *mapped) {
    const char *copy = arena_copy_text(arena, mapped ? (const char *)mapped : "");
    free(mapped);
    return copy;
}

const char *text_normalize(struct arena *arena, const char *text) {
    utf8proc_uint8_t *mapped = utf8proc_NFKC((const utf8proc_uint8_t *)text);
    return mapped ? keep(arena, mapped) : text;
}

static bool is_allowed(utf8proc_int32_t character) {
    switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_CF:
        return character == ZERO_WIDTH_JOINER || character == ZERO_WIDTH_NON_JOINER;
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return false;
    default: return true;
    }
}

static const char *fault_of(const char *name, const char *folded) {
    utf8proc_int32_t character = 0;
    for (utf8proc_ssize_t length = 0; *name; name += length) {
        length = utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &character);
        if (length <= 0 || !is_allowed(character))
            return "a name cannot hold control or invisible characters";
    }
    if (!*folded) return "a name needs a visible character";
    if (*folded == ' ' || folded[strlen(folded) - 1] == ' ' || strstr(folded, "  "))
        return "a name cannot start or end with a space, or have two in a row";
    return NULL;
}

const char *text_fold(struct arena *arena, const char *text) {
    /* Normalised first, since a compatibility form may itself have letter case. */
    return keep(arena,
                utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)text_normalize(arena, text)));
}

const char *name_fold(struct arena *arena, const char *name, struct error *error) {
    const char *folded = text_fold(arena, name);
    const char *fault = fault_of(name, folded);
    if (fault)
        error_set(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "name")), "%s", fault);
    return fault ? NULL : folded;
}
