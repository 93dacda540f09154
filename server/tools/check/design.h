/* Faults of a game that loads. Each warning is certain: what cannot be worked out counts as fine.
 */
#pragma once

#include "content/reader.h"

/* The `review` of content_load_reviewed. */
void design_review(struct reader *reader);

void design_check_reach(struct reader *reader);
void design_check_dialogues(struct reader *reader);
void design_check_money(struct reader *reader);

/* Where the next warnings are placed. */
void design_go_to(struct reader *reader, const struct definition *definition);
/* A base for others to extend need not be in play itself. */
bool design_is_extended(const struct reader *reader, const struct definition *definition);
