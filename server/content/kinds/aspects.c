/* Aspects, their synergies, and the roster that wears them. */
#include "content/kinds/shapes.h"

static void check_tier(struct reader *reader, void *value) {
    struct aspect_tier *tier = value;
    grants_check(reader, &tier->grants);
    EACH (cost, &tier->costs) check_at_least(reader, "costs", cost->formula, 0);
}

const struct shape aspect_tier_shape = {
    .title = "aspect tier",
    .size = sizeof(struct aspect_tier),
    .check = check_tier,
    .fields = FIELDS({AT(aspect_tier, xp), FIELD_WHOLE,
                      "What `aspect.upgrade` takes of the aspect's experience, to reach it.",
                      .fallback = "0", .shown = true},
                     {AT(aspect_tier, costs), FIELD_AMOUNTS, "What it takes from the wallet.",
                      .kind = KIND_CURRENCY, .scope = SCOPE_CONDITION, .shown = true},
                     {NAMED("requires", aspect_tier, requirement), FIELD_FORMULA, "Must hold then.",
                      .scope = SCOPE_CONDITION, .shown = true},
                     GRANT_FIELDS(aspect_tier, SCOPE_STAT, SCOPE_ACTION)),
};

void aspects_check_item(struct reader *reader, struct item_def *item) {
    if (reader_has(reader, "slot") && !item->fits.count) return;
    if (item->fits.count) item->aspect = item->fits.at[0]->aspect;
    EACH_POINTER (slot, &item->fits) {
        if (slot->aspect != item->aspect)
            reader_error(reader, "slot", "it fits '%s' and '%s', which differ in their 'aspect'",
                         item->fits.at[0]->is.id, slot->is.id);
    }
    if (reader_has(reader, "stats") && item->aspect != ASPECT_KEY)
        reader_error(reader, "stats",
                     "only a key aspect has 'stats'; anything else changes them with 'modifiers'");
    if (reader_has(reader, "tiers") && !item->aspect)
        reader_error(reader, "tiers",
                     "only an aspect has 'tiers', and this item's slot has no 'aspect'");
    if (item->tiers.count > ASPECT_TIERS)
        reader_error(reader, "tiers", "tiers run from 0 to %d, so there are at most %d",
                     ASPECT_TIERS - 1, ASPECT_TIERS);
    const struct aspect_tier *first = item->tiers.count ? item->tiers.at : NULL;
    if (first && (first->xp || first->costs.count || first->requirement))
        reader_error(reader, "tiers",
                     "the first is tier 0, which an aspect has at once: it has no 'xp', 'costs' or "
                     "'requires'");
}

static void check_synergy(struct reader *reader, void *value) {
    struct synergy_def *synergy = value;
    grants_check(reader, &synergy->grants);
    if (reader_has(reader, "pair") && json_array_size(json_object_get(reader->object, "pair")) != 2)
        reader_error(reader, "pair", "needs exactly two aspects");
    if (synergy->pair.count != 2) return;
    EACH_POINTER (item, &synergy->pair) {
        if (!item->aspect) reader_error(reader, "pair", "'%s' is not an aspect", item->is.id);
    }
    const struct item_def *a = synergy->pair.at[0];
    const struct item_def *b = synergy->pair.at[1];
    if (a == b || (a->fits.count == 1 && b->fits.count == 1 && a->fits.at[0] == b->fits.at[0]))
        reader_error(reader, "pair", "'%s' and '%s' can never be worn together", a->is.id,
                     b->is.id);
}

const struct shape synergy_shape = {
    .size = sizeof(struct synergy_def),
    .check = check_synergy,
    .fields = FIELDS({AT(synergy_def, pair), FIELD_REFS, "The two.", .required = true,
                      .kind = KIND_ITEM, .shown = true},
                     GRANT_FIELDS(synergy_def, SCOPE_STAT, SCOPE_ACTION)),
};

static void check_aspects(struct reader *reader, void *value) {
    const struct aspects_def *aspects = value;
    if ((aspects->duplicate == DUPLICATE_CURRENCY) != reader_has(reader, "currency"))
        reader_error(reader, NULL, "a 'duplicate' of 'currency', and a 'currency', go together");
    check_at_least(reader, "amount", aspects->amount, 0);
}

const struct shape aspects_shape = {
    .size = sizeof(struct aspects_def),
    .check = check_aspects,
    .fields = FIELDS(
        {AT(aspects_def, duplicate), FIELD_CHOICE,
         "What an aspect becomes that the game gives to a player who has one: another "
         "copy, experience for that aspect, or currency.",
         .choices = CHOICES("kept", "experience", "currency"), .fallback = "\"kept\"",
         .shown = true},
        {AT(aspects_def, currency), FIELD_REF, "Which.", .kind = KIND_CURRENCY, .shown = true},
        {AT(aspects_def, amount), FIELD_FORMULA,
         "How much, for each. `item_value()` is the aspect's `value`.", .fallback = "1",
         .scope = SCOPE_CONDITION | USES_ITEM}),
};

static void check_roster(struct reader *reader, void *value) {
    const struct roster_def *roster = value;
    if (roster->max && roster->active > roster->max)
        reader_error(reader, "active", "is more than the 'max' of %lld", (long long)roster->max);
    if (roster->formation.count && roster->formation.count < roster->active)
        reader_error(reader, "formation", "needs an offset for each of the %lld active units",
                     (long long)roster->active);
}

const struct shape roster_shape = {
    .size = sizeof(struct roster_def),
    .check = check_roster,
    .fields =
        FIELDS({AT(roster_def, active), FIELD_WHOLE, "How many are in the world at once.",
                .fallback = "4", .min = 1, .max = ACTIVE_UNITS_MAX, .shown = true},
               {AT(roster_def, max), FIELD_WHOLE, "How many in all.", .fallback = "20", .min = 1,
                .max = UNITS_MAX, .shown = true},
               {AT(roster_def, leader_fights), FIELD_BOOL,
                "The character counts as active too: it fights in battles, and relics reach it.",
                .shown = true},
               {AT(roster_def, formation), FIELD_POINTS,
                "Where each active unit keeps: how far ahead of the character, and how far to its "
                "right. By default, in a line behind it.",
                .shown = true},
               {NAMED("delay", roster_def, delay_ms), FIELD_SECONDS,
                "How long they take to follow a change of course.", .fallback = "0.25", .min = 0.05,
                .max = 60}),
};
