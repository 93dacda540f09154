/* The SDKs' types, written from the same tables that the server runs on. */
#pragma once

#include "base/buffer.h"
#include "content/content.h"

/* The protocol, for any game. */
void javascript_of_protocol(struct buffer *out);
void typescript_of_protocol(struct buffer *out);
void csharp_of_protocol(struct buffer *out);
void gdscript_of_protocol(struct buffer *out);

/* One game's ids and ops. */
void typescript_of_game(struct buffer *out, const struct content *content);
void csharp_of_game(struct buffer *out, const struct content *content);
