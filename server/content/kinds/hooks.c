/* The moments, and the hooks that answer them. */
#include "base/json_reader.h"
#include "content/kinds/shapes.h"
#include "content/path.h"

const char *const moment_names[] = {"none",
                                    "cast",
                                    "interrupted",
                                    "hit",
                                    "missed",
                                    "damage_dealt",
                                    "damage_taken",
                                    "heal",
                                    "healed",
                                    "kill",
                                    "downed",
                                    "death",
                                    "effect_applied",
                                    "effect_removed",
                                    "stat_changed",
                                    "tag_added",
                                    "tag_removed",
                                    "equip",
                                    "unequip",
                                    "level_up",
                                    "turn_start",
                                    "turn_end",
                                    "battle_start",
                                    "battle_end",
                                    "run_start",
                                    "run_end",
                                    "character_created",
                                    "entered",
                                    "zone_entered",
                                    "signal",
                                    "schedule",
                                    NULL};

const char *const narrowing_keys[] = {"ability", "effect", "tag",    "type", "stat",
                                      "item",    "zone",   "signal", NULL};

enum { BY_DEED = BY_ABILITY | BY_EFFECT | BY_TAG };

const struct moment_spec moment_specs[MOMENT_COUNT] = {
    [MOMENT_CAST] = {"The holder's cast executes, before its actions run.", BY_ABILITY | BY_TAG},
    [MOMENT_INTERRUPTED] = {"The holder's wind-up or channel was interrupted.",
                            BY_ABILITY | BY_TAG},
    [MOMENT_HIT] =
        {"The holder's hit did not miss. `amount` includes what was absorbed, and may be 0.",
         BY_DEED | BY_TYPE},
    [MOMENT_MISSED] = {"The source's hit missed the holder.", BY_DEED},
    [MOMENT_DAMAGE_DEALT] = {"The holder dealt `amount` to the target. `excess()` is the overkill.",
                             BY_DEED | BY_TYPE},
    [MOMENT_DAMAGE_TAKEN] = {"The source dealt `amount` to the holder.", BY_DEED | BY_TYPE},
    [MOMENT_HEAL] =
        {"The holder healed a vital pool of the target by `amount`. `excess()` is the overheal.",
         BY_DEED},
    [MOMENT_HEALED] = {"The source healed a vital pool of the holder.", BY_DEED},
    [MOMENT_KILL] = {"The holder dealt the target's last hit.", BY_DEED},
    [MOMENT_DOWNED] = {"The holder was downed by the source.", BY_DEED},
    [MOMENT_DEATH] = {"The holder died. The effects that this clears still answer it.", BY_DEED},
    [MOMENT_EFFECT_APPLIED] =
        {"The source applied an effect to the holder. `amount` is its stacks.", BY_EFFECT | BY_TAG},
    [MOMENT_EFFECT_REMOVED] =
        {"An effect of the holder ended, in any way. Its own hooks still answer.",
         BY_EFFECT | BY_TAG},
    [MOMENT_STAT_CHANGED] = {"A stat of the holder changed by `amount`.", BY_STAT},
    [MOMENT_TAG_ADDED] = {"The holder gained a tag that it did not have.", BY_TAG},
    [MOMENT_TAG_REMOVED] = {"The holder lost the last source of a tag.", BY_TAG},
    [MOMENT_EQUIP] = {"The holder put an item on.", BY_ITEM},
    [MOMENT_UNEQUIP] = {"The holder took an item off. Its own hooks still answer.", BY_ITEM},
    [MOMENT_LEVEL_UP] = {"The holder reached the level `amount`.", 0},
    [MOMENT_TURN_START] = {"The holder's turn began.", 0},
    [MOMENT_TURN_END] = {"The holder's turn ended.", 0},
    [MOMENT_BATTLE_START] = {"The holder is in a battle that has begun.", 0},
    [MOMENT_BATTLE_END] =
        {"The holder's battle is over, and its fallen have yet to get up. `amount` is 1 if it won.",
         0},
    [MOMENT_RUN_START] = {"The holder started a run.", 0},
    [MOMENT_RUN_END] = {"The holder's run is ending. `amount` is 1 if it was won.", 0},
    [MOMENT_CHARACTER_CREATED] = {"The holder is a new character, and is not yet in the world.", 0},
    [MOMENT_ENTERED] =
        {"The holder entered the world: a character logged in, or another actor appeared.", 0},
    [MOMENT_ZONE_ENTERED] = {"The holder came into a zone, also by entering the world.", BY_ZONE},
    [MOMENT_SIGNAL] = {"The source sent the holder a `signal`, with an `amount`.", BY_SIGNAL},
    [MOMENT_SCHEDULE] = {"`every` seconds have passed. One of the game's own fires once, with no "
                         "holder, and cannot wait.",
                         0},
};

void trigger_check(struct reader *reader, const struct trigger *trigger) {
    const char *written = text_at(reader->object, "event");
    if (written && !text_equal(written, moment_names[trigger->moment])) return;
    for (unsigned i = 0; narrowing_keys[i]; i++) {
        if (!reader_has(reader, narrowing_keys[i]) ||
            (moment_specs[trigger->moment].narrowed_by & 1U << i))
            continue;
        if (trigger->moment)
            reader_error(reader, narrowing_keys[i], "the event '%s' has no '%s'", written,
                         narrowing_keys[i]);
        else reader_error(reader, narrowing_keys[i], "'%s' needs an 'event'", narrowing_keys[i]);
    }
}

static void check_hook(struct reader *reader, void *value) {
    struct hook *hook = value;
    struct content *content = reader->load->content;
    const char *written = text_at(reader->object, "event");
    trigger_check(reader, &hook->trigger);
    if (!reader_has(reader, "event") || (written && text_equal(written, "none")))
        reader_error(reader, NULL, "'event' is missing");
    else if (hook->trigger.moment &&
             (hook->trigger.moment == MOMENT_SCHEDULE) != reader_has(reader, "every"))
        reader_error(reader, NULL, "'every' and the event 'schedule' go together");
    if (hook->every_ms && hook->cooldown)
        reader_error(reader, "cooldown", "a hook on a schedule has no 'cooldown'");
    if (hook->every_ms && !reader->definition && hook->actions.waits)
        reader_error(reader, "actions",
                     "the game's own schedule has no holder, so its actions cannot wait");
    double chance = 0;
    if (formula_is_literal(hook->chance, &chance) && (chance < 0 || chance > 1))
        reader_error(reader, "chance", "a chance runs from 0 to 1; for %g%%, write %g", chance,
                     chance / 100);
    check_at_least(reader, "cooldown", hook->cooldown, 0);

    struct buffer key = {0};
    path_describe(&key, buffer_text(&reader->path));
    hook->key = arena_copy_text(reader->arena, buffer_text(&key));
    hook->index = content->hooks.count;
    array_push(&content->hooks, hook);
    name_map_put(&content->hooks_by_key, hook->key, hook);
    buffer_free(&key);
}

const struct shape hook_shape = {
    .title = "hook",
    .size = sizeof(struct hook),
    .check = check_hook,
    .fields = FIELDS(
        TRIGGER_FIELDS(hook, trigger),
        {NAMED("every", hook, every_ms), FIELD_SECONDS, "The period of a `schedule`.",
         .min = SHORTEST_SECONDS},
        {NAMED("when", hook, trigger.when), FIELD_FORMULA, "It fires only if this holds."},
        {AT(hook, chance), FIELD_FORMULA, "And then with this chance, from 0 to 1."},
        {AT(hook, cooldown), FIELD_FORMULA, "Seconds before it can fire again for this holder."},
        {AT(hook, actions), FIELD_ACTIONS, "What the holder does.", .required = true}),
};
