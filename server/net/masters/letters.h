/* The letters by which admin ops reach other nodes, each with its reader. */
#pragma once

#include "net/nodes/post.h"

extern const struct letter_kind master_letters[];

#define LETTER_ADMIN_CALL "admin.call"
void forwarding_read(struct hub *hub, struct sender sender, const json_t *body);

#define LETTER_BROADCAST "admin.broadcast"
void notice_read_broadcast(struct hub *hub, struct sender sender, const json_t *body);

#define LETTER_DECREES "admin.decrees"
void decrees_read_letter(struct hub *hub, struct sender sender, const json_t *body);

#define LETTER_EXPEL "admin.expel"
void sanctions_read_expulsion(struct hub *hub, struct sender sender, const json_t *body);

/* Which of `actors` are in the world there. The answer has those, and its `node`. */
#define LETTER_LOCATE "admin.locate"
void lookup_read_locate(struct hub *hub, struct sender sender, const json_t *body);

#define LETTER_PLAYERS "admin.players"
void lookup_read_players(struct hub *hub, struct sender sender, const json_t *body);
