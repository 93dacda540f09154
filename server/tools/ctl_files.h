/* Files as fields of an admin call. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* `operand` is FIELD=@FILE. Adds the JSON in that file to the object in `body`, as that field. */
bool ctl_attach_file(struct buffer *body, const char *operand, struct error *error);
