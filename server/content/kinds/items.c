/* Currencies, slots and items. */
#include "content/kinds/shapes.h"

const struct shape currency_shape = {
    .size = sizeof(struct currency_def),
    .fields = FIELDS({AT(currency_def, max), FIELD_WHOLE, "The most that a character can hold.",
                      .fallback = "9007199254740991"}),
};

static void check_slot(struct reader *reader, void *value) {
    (void)reader;
    struct slot_def *slot = value;
    if (!slot->takes) slot->takes = slot->is.id;
}

const struct shape slot_shape = {
    .size = sizeof(struct slot_def),
    .check = check_slot,
    .fields = FIELDS({AT(slot_def, takes), FIELD_TEXT,
                      "The `slot` of the items that fit, where several slots take the same. By "
                      "default, its own id."}),
};

static void find_slots(struct reader *reader, struct item_def *item) {
    const struct content *content = reader->content;
    struct nearest nearest = {.wanted = item->slot};
    item->fits.at = arena_new(reader->arena, content->slots.count, sizeof(const struct slot_def *));
    EACH_POINTER (slot, &content->slots) {
        const char *takes = slot->takes ? slot->takes : slot->is.id;
        if (text_equal(takes, item->slot) || text_equal(slot->is.id, item->slot))
            item->fits.at[item->fits.count++] = slot;
    }
    if (item->fits.count || reader->load->incomplete) return;
    EACH_POINTER (slot, &content->slots)
        nearest_offer(&nearest, slot->takes ? slot->takes : slot->is.id);
    reader_error(reader, "slot", "no slot takes '%.80s'%s", item->slot, nearest_hint(&nearest));
}

static void check_item(struct reader *reader, void *value) {
    struct item_def *item = value;
    struct grants *grants = &item->grants;
    if (item->slot) find_slots(reader, item);
    grants_check(reader, grants);
    if (!reader_has(reader, "slot") &&
        (grants->modifiers.count || grants->tags.count || grants->abilities.count ||
         grants->immune.count || grants->immune_damage.count || grants->auras.count ||
         grants->hooks.count))
        reader_warning(
            reader, NULL,
            "this item has no 'slot', and what an item grants counts only while it is worn");
}

const struct shape item_shape = {
    .size = sizeof(struct item_def),
    .check = check_item,
    .fields = FIELDS(
        {AT(item_def, slot), FIELD_TEXT,
         "Where it is worn: a slot's id, or what some slots `take`."},
        {AT(item_def, stack), FIELD_WHOLE, "How many share one cell of the bag.", .fallback = "1",
         .min = 1, .max = 1e9},
        {NAMED("requires", item_def, requirement), FIELD_FORMULA,
         "Must hold to equip or use it. It is judged with the slot emptied.",
         .scope = SCOPE_CONDITION},
        GRANT_FIELDS(item_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(item_def, on_use), FIELD_ACTIONS, "What `item.use` does.", .scope = SCOPE_ACTION},
        {AT(item_def, consumed), FIELD_BOOL, "Using it uses one up.", .fallback = "true"}),
};
