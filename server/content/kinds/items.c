/* Currencies, slots, items, and what holds them. */
#include "content/kinds/shapes.h"

const char *const binding_names[] = {"never", "equip", "pickup", NULL};

static void check_currency(struct reader *reader, void *value) {
    (void)reader;
    struct currency_def *currency = value;
    currency->tradable &= !currency->of_run;
}

const struct shape currency_shape = {
    .size = sizeof(struct currency_def),
    .check = check_currency,
    .fields = FIELDS({AT(currency_def, max), FIELD_WHOLE, "The most that a character can hold.",
                      .fallback = "9007199254740991", .shown = true},
                     {AT(currency_def, tradable), FIELD_BOOL, "Players may trade it.",
                      .fallback = "true", .shown = true},
                     {NAMED("run", currency_def, of_run), FIELD_BOOL,
                      "It is lost when a run ends, and cannot be traded.", .shown = true}),
};

static void check_slot(struct reader *reader, void *value) {
    struct slot_def *slot = value;
    struct content *content = reader->load->content;
    content->has_aspects |= slot->aspect != ASPECT_NONE;
    if (slot->aspect == ASPECT_KEY && content->key_slot)
        reader_error(reader, "aspect", "'%s' is already the slot for the key aspect",
                     content->key_slot->is.id);
    else if (slot->aspect == ASPECT_KEY) content->key_slot = slot;
    if (!slot->takes) slot->takes = slot->is.id;
}

const struct shape slot_shape = {
    .size = sizeof(struct slot_def),
    .check = check_slot,
    .fields =
        FIELDS({AT(slot_def, takes), FIELD_TEXT,
                "The `slot` of the items that fit, where several slots take the same. By "
                "default, its own id.",
                .shown = true},
               {AT(slot_def, aspect), FIELD_CHOICE,
                "What it takes are aspects. One slot may be for the `key` aspect.",
                .choices = CHOICES("none", "key", "other"), .fallback = "\"none\"", .shown = true}),
};

/* A two-handed weapon does not go in the hand that it blocks, unless it blocks every one it fits.
 */
static void leave_out_blocked_slots(struct item_def *item) {
    uint32_t kept = 0;
    EACH_POINTER (slot, &item->fits) {
        bool is_blocked = false;
        EACH_POINTER (blocked, &item->blocks) is_blocked |= blocked == slot;
        if (!is_blocked) item->fits.at[kept++] = slot;
    }
    if (kept) item->fits.count = kept;
}

static void find_slots(struct reader *reader, struct item_def *item) {
    const struct content *content = reader->content;
    struct nearest nearest = {.wanted = item->slot};
    item->fits.at = arena_new(reader->arena, content->slots.count, sizeof(const struct slot_def *));
    EACH_POINTER (slot, &content->slots) {
        const char *takes = slot->takes ? slot->takes : slot->is.id;
        if (text_equal(takes, item->slot) || text_equal(slot->is.id, item->slot))
            item->fits.at[item->fits.count++] = slot;
    }
    leave_out_blocked_slots(item);
    if (item->fits.count || reader->load->incomplete) return;
    EACH_POINTER (slot, &content->slots)
        nearest_offer(&nearest, slot->takes ? slot->takes : slot->is.id);
    reader_error(reader, "slot", "no slot takes '%.80s'%s", item->slot, nearest_hint(&nearest));
}

static bool check_cells(struct reader *reader, const char *key, struct point size) {
    if (size.x >= 1 && size.y >= 1 && size.x == floor(size.x) && size.y == floor(size.y) &&
        size.x * size.y <= BAG_SLOTS_MAX)
        return true;
    reader_error(reader, key,
                 "width and height are whole numbers from 1, and make at most %d cells",
                 BAG_SLOTS_MAX);
    return false;
}

static void check_item(struct reader *reader, void *value) {
    struct item_def *item = value;
    struct grants *grants = &item->grants;
    if (item->slot) find_slots(reader, item);
    if (item->size.given) check_cells(reader, "size", item->size.at);
    if (item->binds == BINDS_ON_EQUIP && item->stack > 1)
        reader_error(reader, "binds", "an item that binds when it is equipped cannot stack");
    if (item->is_key && item->slot) reader_error(reader, "key", "a key item cannot be worn");
    if (item->blocks.count && !reader_has(reader, "slot"))
        reader_error(reader, "blocks", "'blocks' needs a 'slot'");
    check_at_least(reader, "value", item->value, 0);
    rolling_check_item(reader, item);
    aspects_check_item(reader, item);
    if (item->is_relic && item->slot) reader_error(reader, "relic", "a relic is carried, not worn");
    reader->load->content->has_relics |= item->is_relic;
    grants_check(reader, grants);
    if (!reader_has(reader, "slot") && !item->is_relic &&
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
         "Where it is worn: a slot's id, or what some slots `take`.", .shown = true},
        {AT(item_def, stack), FIELD_WHOLE, "How many share one cell of the bag.", .fallback = "1",
         .min = 1, .max = 1e9, .shown = true},
        {NAMED("requires", item_def, requirement), FIELD_FORMULA,
         "Must hold to equip or use it. It is judged with the slot emptied.",
         .scope = SCOPE_CONDITION | USES_ITEM, .shown = true},
        {AT(item_def, blocks), FIELD_REFS,
         "Other slots that stay empty while it is worn, as for a two-handed weapon.",
         .kind = KIND_SLOT, .shown = true},
        {AT(item_def, size), FIELD_POINT, "The cells that it takes in a grid: width and height.",
         .fallback = "[1, 1]", .shown = true},
        {AT(item_def, binds), FIELD_CHOICE, "From when it cannot be traded or dropped.",
         .choices = binding_names, .fallback = "\"never\"", .shown = true},
        {NAMED("key", item_def, is_key), FIELD_BOOL,
         "A key item takes no room, and leaves its owner only by `take`, a quest or its own use.",
         .shown = true},
        {AT(item_def, value), FIELD_FORMULA,
         "What shops go by, before its rarity's factor. With none, they do not buy it.",
         .scope = SCOPE_CONSTANT | USES_ITEM},
        {AT(item_def, set), FIELD_REF, "The set that it belongs to.", .kind = KIND_SET,
         .shown = true},
        {NAMED("affix_categories", item_def, categories), FIELD_WORDS,
         "It can be rolled, with the affixes of these categories."},
        {AT(item_def, affixes), FIELD_REFS, "Affixes that it always has, each with a value rolled.",
         .kind = KIND_AFFIX},
        {AT(item_def, rarity), FIELD_REF, "A rarity that it always has, with no further affixes.",
         .kind = KIND_RARITY, .shown = true},
        {AT(item_def, base), FIELD_REF,
         "For a unique or a set piece: it drops in place of this item, when that rolls its "
         "`rarity`.",
         .kind = KIND_ITEM},
        {AT(item_def, weight), FIELD_NUMBER, "Among those with the same `base` and `rarity`.",
         .fallback = "1"},
        {NAMED("min_level", item_def, level), FIELD_WHOLE, "The item level from which it does.",
         .fallback = "1", .min = 1, .max = LEVEL_MAX},
        GRANT_FIELDS(item_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(item_def, stats), FIELD_AMOUNTS, "A key aspect's: bases that replace its wearer's own.",
         .kind = KIND_STAT, .scope = SCOPE_STAT, .shown = true},
        {AT(item_def, tiers), FIELD_LIST,
         "An aspect's tiers, from 0 up to 3. It grants all that have been reached.",
         .shape = &aspect_tier_shape, .shown = true},
        {NAMED("relic", item_def, is_relic), FIELD_BOOL,
         "While it is carried, whoever is active has what it grants. Its modifiers are multiplied "
         "by how many there are.",
         .shown = true},
        {NAMED("run", item_def, of_run), FIELD_BOOL,
         "It is lost when a run ends, and cannot be traded, dropped or stashed.", .shown = true},
        {AT(item_def, on_use), FIELD_ACTIONS, "What `item.use` does.", .scope = SCOPE_ACTION,
         .shown = true},
        {AT(item_def, consumed), FIELD_BOOL, "Using it uses one up.", .fallback = "true",
         .shown = true}),
};

static void check_container(struct reader *reader, void *value) {
    struct container_def *container = value;
    if (container->grid.given && reader_has(reader, "slots"))
        reader_error(reader, "grid", "give 'slots' or 'grid', not both");
    container->width = (uint32_t)container->slots;
    container->height = 1;
    if (!container->grid.given || !check_cells(reader, "grid", container->grid.at)) return;
    container->width = (uint32_t)container->grid.at.x;
    container->height = (uint32_t)container->grid.at.y;
    container->slots = (int64_t)container->width * container->height;
    EACH_POINTER (item, &reader->content->items) {
        if (!item->is_key &&
            (item->size.at.x > container->width || item->size.at.y > container->height))
            reader_warning(reader, "grid", "the item '%s' is too large for this grid", item->is.id);
    }
}

#define CONTAINER_FIELDS \
    {AT(container_def, slots), FIELD_WHOLE,          "Its cells, each for one stack of anything.", \
     .fallback = "20",         .max = BAG_SLOTS_MAX, .shown = true}, \
    { \
        AT(container_def, grid), FIELD_POINT, \
            "Or a width and a height, in which each item takes its `size`.", .shown = true \
    }
const struct shape bag_shape = {.size = sizeof(struct container_def),
                                .check = check_container,
                                .fields = FIELDS(CONTAINER_FIELDS)};

const struct shape stash_shape = {
    .size = sizeof(struct stash_def),
    .check = check_container,
    .fields = FIELDS(CONTAINER_FIELDS,
                     {AT(stash_def, keeper), FIELD_REF,
                      "Who must be near to use it. With none, it is used anywhere.",
                      .kind = KIND_ACTOR, .shown = true},
                     {NAMED("requires", stash_def, requirement), FIELD_FORMULA,
                      "Must hold to use it.", .scope = SCOPE_CONDITION}),
};
