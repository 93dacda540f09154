#include "tools/check/design.h"

#include "content/kinds.h"
#include "content/path.h"

void design_go_to(struct reader *reader, const struct definition *definition) {
    reader->path.length = 0;
    path_add_key(&reader->path, kind_specs[definition->kind].key);
    path_add_key(&reader->path, definition->id);
}

bool design_is_extended(const struct reader *reader, const struct definition *definition) {
    return reader->load->drafts[definition->kind].at[definition->index].weight != 0;
}

void design_review(struct reader *reader) {
    design_check_reach(reader);
    design_check_dialogues(reader);
    design_check_money(reader);
}
