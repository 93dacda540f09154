/* Examples for an audit to show, and to try things on. */
#include "tools/audit/audit.h"
#include "tools/balance/hero.h"

enum { SAMPLE_IDS_MAX = 6 };

void sample_add(struct sample *sample, const char *id) {
    char *end = sample->text + sample->length;
    const size_t room = sizeof sample->text - sample->length;
    if (++sample->count > SAMPLE_IDS_MAX) {
        snprintf(end, room, " and %u more", sample->count - SAMPLE_IDS_MAX);
        return;
    }
    snprintf(end, room, "%s%s", sample->length ? ", " : "", id);
    sample->length += strlen(end);
}

struct actor *sample_character(struct world *world) {
    struct hero hero;
    struct error never;
    hero_read(&hero, world->content, &(struct build){0}, &never);
    hero.is_bare = true;
    return hero_make(&hero, world, &never);
}
