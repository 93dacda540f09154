/* A world's tidings, gathered into one letter for each other node. It has no socket or store. */
#pragma once

#include "base/json_reader.h"
#include "game/world.h"

/* A bag that is over this is closed, and another is begun. */
enum { MAILBAG_BYTES_MAX = 1 << 20 };

struct mailbag {
    uint64_t node;
    struct buffer tidings;  /* JSON objects, with commas between */
    bool variables_changed; /* its reader is to read the world's variables again */
};

/* A zeroed one is empty. */
struct mail {
    ARRAY(struct mailbag) bags;
};

/* Takes the tidings out of the world's reports. */
void mail_collect(struct mail *mail, struct world *world);
void mail_note_variables(struct mail *mail, uint64_t node);
/* As the members of a letter. */
void mailbag_write(struct buffer *out, const struct mailbag *bag);
void mail_free(struct mail *mail);

struct realm;
/* Gives the realm each tiding of a letter. True if the world's variables are to be read again. */
bool mail_read(struct realm *realm, uint64_t sender, const json_t *letter);
