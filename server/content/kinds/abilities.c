/* Abilities, their parameters, and the cooldowns that they share. */
#include "content/kinds/shapes.h"

const char *const targeting_names[] = {"self", "enemy", "ally", "any", "point", "direction", NULL};
const char *const own_param_names[] = {"range", "windup",  "recovery", "cooldown",
                                       "cost",  "charges", NULL};

enum { SCOPE_CAST_CONDITION = SCOPE_CONDITION | USES_ABILITY };

const void *params_resolve(struct reader *reader, const char *name, struct error *error) {
    const char *word = reader_word(reader, name);
    const struct ability_def *ability = reader->definition && reader->kind == KIND_ABILITY
                                            ? (const struct ability_def *)reader->definition
                                            : NULL;
    if (reader->load) {
        array_push(&reader->load->param_uses,
                   (struct param_use){
                       word, arena_copy_text(reader->arena, buffer_text(&reader->path)), ability});
    } else if (!name_map_get(&reader->content->words, name)) {
        error_set(error, ERROR_NOT_FOUND, NULL, "no ability has the parameter '%.80s'", name);
        return NULL;
    }
    return word;
}

static bool is_own_param(const struct content *content, const char *word) {
    for (enum own_param own = 0; own < OWN_PARAM_COUNT; own++) {
        if (content->own_params[own] == word) return true;
    }
    return false;
}

static bool offers_param(const struct ability_def *ability, struct nearest *nearest) {
    EACH (param, &ability->params) {
        if (param->name == nearest->wanted) return true;
    }
    EACH (param, &ability->params) nearest_offer(nearest, param->name);
    return false;
}

void params_check_uses(struct reader *reader) {
    const struct content *content = reader->content;
    struct name_map known = {0};
    EACH_POINTER (ability, &content->abilities) {
        EACH (param, &ability->params) name_map_put(&known, param->name, (void *)ability);
    }
    EACH (use, &reader->load->param_uses) {
        if (!use->ability && name_map_get(&known, use->word)) continue;
        struct nearest nearest = {.wanted = use->word};
        bool found = (use->by_modifier && is_own_param(content, use->word)) ||
                     (use->ability && offers_param(use->ability, &nearest));
        if (found) continue;
        if (!use->ability && reader_may_hint(reader, content->abilities.count)) {
            EACH_POINTER (ability, &content->abilities) offers_param(ability, &nearest);
        }
        for (enum own_param own = 0; use->by_modifier && own < OWN_PARAM_COUNT; own++)
            nearest_offer(&nearest, own_param_names[own]);
        reader_set_path(reader, use->path);
        if (use->ability)
            reader_error(reader, NULL, "the ability '%s' has no parameter '%.80s'%s",
                         use->ability->is.id, use->word, nearest_hint(&nearest));
        else
            reader_error(reader, NULL, "no ability has the parameter '%.80s'%s", use->word,
                         nearest_hint(&nearest));
    }
    name_map_free(&known);
}

void ranks_check_uses(struct reader *reader) {
    EACH (use, &reader->load->rank_uses) {
        if (use->rank <= (double)use->ability->max_rank || !use->ability->max_rank) continue;
        reader_set_path(reader, use->path);
        reader_error(reader, use->ability->is.id,
                     "rank %g is above the ability's 'max_rank' of %lld", use->rank,
                     (long long)use->ability->max_rank);
    }
}

const struct shape cooldown_shape = {
    .size = sizeof(struct cooldown_def),
    .fields = FIELDS(
        {AT(cooldown_def, duration), FIELD_FORMULA, "Seconds, from when an ability is paid for.",
         .required = true, .scope = SCOPE_CAST, .shown = true},
        {AT(cooldown_def, global), FIELD_BOOL,
         "Every ability shares it, unless it is `off_global`.", .shown = true},
        {AT(cooldown_def, wall_clock), FIELD_BOOL, "It also runs while the character is offline."}),
};

static void check_channel(struct reader *reader, void *value) {
    const struct channel_def *channel = value;
    check_at_least(reader, "duration", channel->duration, SHORTEST_SECONDS);
    check_at_least(reader, "period", channel->period, SHORTEST_SECONDS);
    if ((channel->on_tick.count || channel->cost.count) && !reader_has(reader, "period"))
        reader_error(reader, NULL, "'on_tick' and 'cost' need a 'period'");
}

static const struct shape channel_shape = {
    .size = sizeof(struct channel_def),
    .check = check_channel,
    .fields = FIELDS(
        {AT(channel_def, duration), FIELD_FORMULA,
         "Seconds of channelling, between its actions and its recovery.", .required = true,
         .shown = true},
        {AT(channel_def, period), FIELD_FORMULA,
         "Seconds between ticks. Target, range and `requires` are checked at each.", .shown = true},
        {AT(channel_def, cost), FIELD_AMOUNTS, "What each tick takes.", .kind = KIND_POOL,
         .scope = SCOPE_CAST_CONDITION, .shown = true},
        {AT(channel_def, on_tick), FIELD_ACTIONS, "Runs each `period`.", .adds = LANDS_ON_TARGET},
        {AT(channel_def, on_end), FIELD_ACTIONS, "Runs if it lasts to its end.",
         .adds = LANDS_ON_TARGET}),
};

static const struct shape interruption_shape = {
    .size = sizeof(struct interruption_def),
    .fields = FIELDS(
        {AT(interruption_def, move), FIELD_BOOL,
         "Moving ends its wind-up or channel, and starting one stops the user.", .shown = true},
        {AT(interruption_def, damage), FIELD_FORMULA,
         "Damage ends them when this holds for its `amount`; `true` for any.",
         .scope = SCOPE_CARRIED},
        {AT(interruption_def, tags), FIELD_REFS,
         "Gaining one of these ends them, and it cannot be cast meanwhile.", .kind = KIND_TAG},
        {NAMED("actions", interruption_def, ends_actions), FIELD_BOOL,
         "An interrupt also ends its actions while they wait, and stops their dash."}),
};

static void check_combo(struct reader *reader, void *value) {
    const struct combo_def *combo = value;
    if (combo->after.at && (!json_array_size(json_object_get(reader->object, "after")) ||
                            combo->after.count > COMBO_LENGTH_MAX))
        reader_error(reader, "after", "needs 1 to %d abilities", COMBO_LENGTH_MAX);
}

static const struct shape combo_shape = {
    .size = sizeof(struct combo_def),
    .check = check_combo,
    .fields = FIELDS({AT(combo_def, after), FIELD_REFS,
                      "It can be cast only when these were the last casts, in this order.",
                      .required = true, .kind = KIND_ABILITY, .shown = true},
                     {NAMED("window", combo_def, window_ms), FIELD_SECONDS,
                      "The most time from each one's execution to the start of the next.",
                      .required = true, .shown = true},
                     {AT(combo_def, replaces), FIELD_REF,
                      "Casting this one then casts it instead, so a player need not have it.",
                      .kind = KIND_ABILITY, .shown = true}),
};

struct passive_holder {
    struct grants grants;
};

static const struct shape passive_shape = {
    .size = sizeof(struct grants),
    .fields = FIELDS(PASSIVE_FIELDS(passive_holder, grants, SCOPE_STAT | USES_RANK, SCOPE_CAST)),
};

static void add_global_cooldowns(struct reader *reader, struct ability_def *ability) {
    const struct content *content = reader->content;
    if (!content->cooldowns.count) return;
    const struct cooldown_def **all =
        arena_new(reader->arena, content->cooldowns.count, sizeof(const struct cooldown_def *));
    uint32_t count = 0;
    EACH_POINTER (cooldown, &content->cooldowns) {
        bool shares = cooldown->global && !ability->off_global && !ability->repeats;
        EACH_POINTER (listed, &ability->shares) shares |= listed == cooldown;
        if (shares) all[count++] = cooldown;
    }
    ability->shares.at = all;
    ability->shares.count = count;
}

static void check_needs_target(struct reader *reader, const char *key,
                               const struct script *script) {
    EACH (action, script) {
        if (action->on == ROLE_TARGET && (!action->spec->anywhere || action->spec->lands))
            reader_error(reader, key,
                         "an ability aimed at a point or in a direction has no target for '%s' to "
                         "land on; add \"on\": \"source\", or put it in an 'each'",
                         action->spec->name);
    }
}

static void link_ability(struct reader *reader, struct ability_def *ability) {
    struct content *content = reader->load->content;
    tags_note_granted(reader, &ability->tags);
    grants_check(reader, &ability->passive);
    add_global_cooldowns(reader, ability);
    ability->has_passive = reader_has(reader, "passive");
    ability->is_only_passive = ability->has_passive && !reader_has(reader, "actions") &&
                               !ability->toggle && !ability->channel.duration;
    if (ability->combo.after.count) array_push(&content->combos, ability);
    content->has_charges |= ability->charges != NULL;
    content->has_ranks |= ability->max_rank > 1;
    if (ability->toggle) array_push(&content->toggles, ability);
}

static void check_ability(struct reader *reader, void *value) {
    struct ability_def *ability = value;
    link_ability(reader, ability);
    check_at_least(reader, "charges", ability->charges, 1);
    if (ability->charges && !reader_has(reader, "cooldown"))
        reader_error(reader, "charges", "'charges' needs a 'cooldown', in which one comes back");
    if (ability->repeats && !reader_has(reader, "cooldown"))
        reader_error(reader, "auto", "'auto' needs a 'cooldown', which is the time between casts");
    EACH (param, &ability->params) {
        if (is_own_param(reader->content, param->name))
            reader_error(reader, "params",
                         "'%s' is a key of every ability; give the parameter another name",
                         param->name);
    }
    check_at_least(reader, "range", ability->range, 0);
    check_at_least(reader, "windup", ability->windup, 0);
    check_at_least(reader, "recovery", ability->recovery, 0);
    check_at_least(reader, "cooldown", ability->cooldown, 0);
    EACH (cost, &ability->cost) check_at_least(reader, "cost", cost->formula, 0);
    if (ability->range && !reader_has(reader, "target"))
        reader_warning(reader, "range",
                       "this ability has a 'range' but no 'target', so it lands on its user");
    if (ability->target < TARGET_POINT) return;
    check_needs_target(reader, "actions", &ability->actions);
    check_needs_target(reader, "channel", &ability->channel.on_tick);
    check_needs_target(reader, "channel", &ability->channel.on_end);
}

const struct shape ability_shape = {
    .size = sizeof(struct ability_def),
    .check = check_ability,
    .fields = FIELDS(
        {AT(ability_def, target), FIELD_CHOICE,
         "What it is aimed at. `ally` and `any` include the user, who is the default for `ally`.",
         .choices = targeting_names, .fallback = "\"self\"", .shown = true},
        {AT(ability_def, targets_dead), FIELD_BOOL,
         "It may be aimed at the dead too, as for `revive`.", .shown = true},
        {AT(ability_def, through_walls), FIELD_BOOL,
         "It needs no line of sight to its target or point.", .shown = true},
        {AT(ability_def, tags), FIELD_REFS,
         "What kind of ability it is, for scoped modifiers and hooks.", .kind = KIND_TAG,
         .shown = true},
        {AT(ability_def, params), FIELD_FORMULAS,
         "Numbers that `param('name')` reads, and that modifiers can change.",
         .scope = SCOPE_CONDITION | USES_RANK},
        {AT(ability_def, max_rank), FIELD_WHOLE,
         "Its highest rank. A higher one that is learned or granted counts as this.",
         .fallback = "1", .min = 1, .max = RANK_MAX, .shown = true},
        {AT(ability_def, range), FIELD_FORMULA,
         "The furthest that the target may be, inclusive. With none, anywhere in the zone.",
         .scope = SCOPE_CAST_CONDITION, .shown = true},
        {AT(ability_def, windup), FIELD_FORMULA, "Seconds before its actions run.",
         .scope = SCOPE_CAST, .shown = true},
        {AT(ability_def, recovery), FIELD_FORMULA,
         "Seconds after its actions, in which another cast is queued.", .scope = SCOPE_CAST,
         .shown = true},
        {AT(ability_def, cooldown), FIELD_FORMULA,
         "Seconds from paying for it until it can be cast again.", .scope = SCOPE_CAST,
         .shown = true},
        {AT(ability_def, charges), FIELD_FORMULA,
         "How many casts it holds. One comes back each `cooldown`.",
         .scope = SCOPE_STAT | USES_RANK, .shown = true},
        {AT(ability_def, shares), FIELD_REFS, "Shared cooldowns that it waits for and starts.",
         .kind = KIND_COOLDOWN, .shown = true},
        {AT(ability_def, off_global), FIELD_BOOL, "It has no part in global cooldowns."},
        {AT(ability_def, cost), FIELD_AMOUNTS,
         "What it takes from each pool. It never empties a vital one.", .kind = KIND_POOL,
         .scope = SCOPE_CAST_CONDITION, .shown = true},
        {AT(ability_def, pay), FIELD_CHOICE, "When cost and cooldown are paid.",
         .choices = CHOICES("windup", "execution"), .fallback = "\"windup\""},
        {NAMED("requires", ability_def, requirement), FIELD_FORMULA,
         "Must hold at the start, and again at execution.", .scope = SCOPE_CAST_CONDITION,
         .shown = true},
        {AT(ability_def, wall_clock), FIELD_BOOL,
         "Its cooldown also runs while the character is offline."},
        {AT(ability_def, interrupted_by), FIELD_OBJECT, "Interrupts.", .shape = &interruption_shape,
         .shown = true},
        {AT(ability_def, cancels_into), FIELD_REFS, "Casting one of these cuts its recovery short.",
         .kind = KIND_ABILITY},
        {AT(ability_def, combo), FIELD_OBJECT, "Combos.", .shape = &combo_shape, .shown = true},
        {AT(ability_def, channel), FIELD_OBJECT, "Channelling.", .shape = &channel_shape,
         .scope = SCOPE_CAST, .shown = true},
        {AT(ability_def, toggle), FIELD_REF,
         "Casting it applies this effect to the user or, free of any check or cost, removes it.",
         .kind = KIND_EFFECT, .shown = true},
        {NAMED("auto", ability_def, repeats), FIELD_BOOL,
         "An auto-attack: it is cast again whenever it can be, until its target is gone or "
         "`cast.stop`. It has no part in combos or global cooldowns.",
         .shown = true},
        {AT(ability_def, turn_cost), FIELD_WHOLE,
         "In a battle: how many of the turn's actions it takes. A response takes none.",
         .fallback = "1", .max = 1000, .shown = true},
        {AT(ability_def, timing), FIELD_CHOICE,
         "In a battle: on its user's turn, in response to something on the stack, or either.",
         .choices = CHOICES("turn", "response", "any"), .fallback = "\"turn\"", .shown = true},
        {AT(ability_def, passive), FIELD_OBJECT, "What having it grants.", .shape = &passive_shape,
         .shown = true},
        {AT(ability_def, actions), FIELD_ACTIONS, "What it does.",
         .scope = SCOPE_CAST | LANDS_ON_TARGET, .shown = true}),
};
