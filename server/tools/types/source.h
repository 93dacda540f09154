/* What the writers of all languages share. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/name_map.h"
#include "content/kinds.h"
#include "content/op.h"

#define PROTOCOL_NOTE "Generated from the server's tables by `./dev docs`. Do not edit."
#define GAME_NOTE "Generated from a game's files by `questd types`. Do not edit."

/* The op that a player may send with this index, in the order of the reference. NULL at the end. */
const struct op_spec *player_op_at(uint32_t index);
#define EACH_PLAYER_OP(op) \
    for (uint32_t op##_index = 0; player_op_at(op##_index); op##_index++) \
        for (const struct op_spec *op = player_op_at(op##_index); op; op = NULL)

/* Whether clients name definitions of this kind by their ids. */
static inline bool kind_has_id_type(enum kind kind) {
    return kind_specs[kind].shown && kind != KIND_OP;
}

/* In double quotes, as all these languages read it. */
void add_quoted(struct buffer *out, const char *text);
/* On one line, and with nothing that could end a comment or, if `is_xml`, start a tag. */
void add_comment_text(struct buffer *out, const char *text, bool is_xml);
/* `shop.buy` as SHOP_BUY. */
void add_upper_case(struct buffer *out, const char *name);
/* `shop.buy` as ShopBuy, or as shopBuy. */
void add_camel_case(struct buffer *out, const char *name, bool capital);

/* The names that are taken in one scope. A zeroed one is empty. */
struct name_scope {
    struct arena arena;
    struct name_map taken;
};
/* `name` in camel case and then `suffix`, with a _ added for as long as that is taken. */
const char *name_scope_claim(struct name_scope *scope, const char *name, bool capital,
                             const char *suffix);
void name_scope_free(struct name_scope *scope);
