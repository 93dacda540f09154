/* The merge patch between two objects, worked out on their text. */
#pragma once

#include "base/buffer.h"

/* Both hold an object's members without its braces, as json_writer.h wrote them: valid, and with no
 * spaces. Adds members to the open object; none, if the two are equal. */
void json_diff_members(struct buffer *out, struct span before, struct span after);
