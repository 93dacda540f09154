/* Factions, actors, and the game's own settings. */
#include "content/kinds.h"
#include "content/kinds/shapes.h"

enum { CONTENT_FORMAT = 1 };

static void check_faction(struct reader *reader, void *value) {
    grants_check(reader, &((struct faction_def *)value)->grants);
}

const struct shape faction_shape = {
    .size = sizeof(struct faction_def),
    .check = check_faction,
    .fields =
        FIELDS({AT(faction_def, enemies), FIELD_REFS, "The factions that its members may attack.",
                .kind = KIND_FACTION, .shown = true},
               GRANT_FIELDS(faction_def, SCOPE_STAT, SCOPE_ACTION)),
};

static const struct shape elite_affix_shape = {
    .title = "trait",
    .size = sizeof(struct elite_affix),
    .fields = FIELDS(
        {AT(elite_affix, effect), FIELD_REF, "What it bears for it.", .required = true,
         .kind = KIND_EFFECT},
        {AT(elite_affix, danger), FIELD_NUMBER, "What it takes of the budget.", .fallback = "1"},
        {AT(elite_affix, weight), FIELD_NUMBER, "How likely it is, among those that still fit.",
         .fallback = "1"},
        {AT(elite_affix, group), FIELD_WORD, "No elite has two of one group."}),
};

const struct shape elite_shape = {
    .size = sizeof(struct elite_def),
    .scope = SCOPE_ACTION,
    .fields = FIELDS(
        {AT(elite_def, affixes), FIELD_LIST, "What it draws from. None is drawn twice.",
         .required = true, .shape = &elite_affix_shape},
        {AT(elite_def, count), FIELD_FORMULA, "How many it draws, as far as the budget goes.",
         .fallback = "\"random_int(1, 3)\""},
        {AT(elite_def, budget), FIELD_FORMULA,
         "The most danger in all. With none, there is no limit."},
        {AT(elite_def, effect), FIELD_REF, "What every such elite bears besides.",
         .kind = KIND_EFFECT}),
};

static const struct shape use_shape = {
    .size = sizeof(struct use_def),
    .fields = FIELDS({NAMED("requires", use_def, requirement), FIELD_FORMULA,
                      "Must hold to `use` it. The holder is the player, and the target this actor.",
                      .scope = SCOPE_CONDITION},
                     {AT(use_def, actions), FIELD_ACTIONS, "What using it does.", .required = true,
                      .scope = SCOPE_ACTION, .shown = true}),
};

static void check_actor(struct reader *reader, void *value) {
    struct actor_def *actor = value;
    grants_check(reader, &actor->grants);
    check_at_least(reader, "aggro", actor->aggro, 0);
    if (actor->playable && actor->aggro)
        reader_error(reader, "aggro", "a playable class has no 'aggro'");
}

const struct shape actor_shape = {
    .size = sizeof(struct actor_def),
    .check = check_actor,
    .fields = FIELDS(
        {AT(actor_def, playable), FIELD_BOOL, "It is a class that `character.create` accepts.",
         .shown = true},
        {AT(actor_def, faction), FIELD_REF, "Its side.", .kind = KIND_FACTION, .shown = true},
        {AT(actor_def, level), FIELD_WHOLE, "The level at which it starts.", .fallback = "1",
         .min = 1, .max = LEVEL_MAX},
        {AT(actor_def, stats), FIELD_AMOUNTS, "Bases that replace the stats' own.",
         .kind = KIND_STAT, .scope = SCOPE_STAT},
        {AT(actor_def, growth), FIELD_AMOUNTS, "Added to a stat's base for each level above 1.",
         .kind = KIND_STAT, .scope = SCOPE_STAT},
        GRANT_FIELDS(actor_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(actor_def, radius), FIELD_NUMBER, "The size of its body, for walls and projectiles.",
         .fallback = "0.4", .max = 1000, .shown = true},
        {AT(actor_def, graphs), FIELD_REFS,
         "Graphs that start whenever it enters the world or comes back to life.",
         .kind = KIND_GRAPH},
        {AT(actor_def, behavior), FIELD_ACTION,
         "The top of a behaviour tree, which it runs again and again while it lives.",
         .scope = SCOPE_ACTION},
        {NAMED("think", actor_def, think_ms), FIELD_SECONDS,
         "The pause before each run of its `behavior`.", .fallback = "0.25", .min = 0.01},
        {AT(actor_def, aggro), FIELD_FORMULA,
         "It fights: it attacks enemies that it sees within this distance, and whoever hurts it. "
         "Its `behavior` starts with the greatest threat as the target; with none, it does "
         "`fight`.",
         .scope = SCOPE_CONDITION},
        {AT(actor_def, leash), FIELD_NUMBER,
         "How far from its spawn it follows, before it goes back and recovers.", .fallback = "30"},
        {AT(actor_def, assist), FIELD_NUMBER, "Allies this near join a fight that it starts.",
         .fallback = "0"},
        {AT(actor_def, sleeps), FIELD_BOOL, "It stops thinking while no player is near.",
         .fallback = "true"},
        {AT(actor_def, scaling), FIELD_CHOICE,
         "Its level is fixed; follows the player that it meets; or does so within the zone's "
         "`levels`. A spawn's own `level` is always fixed.",
         .choices = CHOICES("fixed", "player", "bounded"), .fallback = "\"fixed\""},
        {AT(actor_def, level_offset), FIELD_WHOLE, "Added to a level that follows a player's.",
         .fallback = "0", .min = -LEVEL_MAX, .max = LEVEL_MAX},
        {AT(actor_def, dialogue), FIELD_REF, "What `talk` starts.", .kind = KIND_DIALOGUE,
         .shown = true},
        {AT(actor_def, use), FIELD_OBJECT, "For a door, a chest or a lever.", .shape = &use_shape,
         .shown = true},
        {AT(actor_def, downed), FIELD_FORMULA,
         "Seconds that it lies downed, to be revived, before it dies. At 0 it dies outright. "
         "`excess()` is the overkill.",
         .scope = SCOPE_ACTION},
        {AT(actor_def, items), FIELD_AMOUNTS, "What a new character has in its bag.",
         .kind = KIND_ITEM, .scope = SCOPE_ACTION},
        {AT(actor_def, wallet), FIELD_AMOUNTS, "What a new character has in its wallet.",
         .kind = KIND_CURRENCY, .scope = SCOPE_ACTION},
        {AT(actor_def, xp), FIELD_FORMULA,
         "Experience for each player who damaged it, and its party in range, when it dies. "
         "`source` is that player.",
         .scope = SCOPE_ACTION},
        {AT(actor_def, loot), FIELD_REF,
         "What it drops, at its own level, as `game.loot.sharing` says.", .kind = KIND_LOOT},
        {AT(actor_def, rewards), FIELD_ACTIONS,
         "Runs for each such player, who is the holder. The `target` is the dead actor.",
         .scope = SCOPE_ACTION | FORBIDS_WAIT}),
};

static void check_start(struct reader *reader, void *value) {
    struct start_def *start = value;
    const struct content *content = reader->content;
    if (!reader_has(reader, "zone") && content->zones.count) start->zone = content->zones.at[0];
    EACH_POINTER (actor, &content->actors) {
        if (!start->class && actor->playable) start->class = actor;
    }
    if (start->class && !start->class->playable)
        reader_error(reader, "class", "'%s' is not 'playable'", start->class->is.id);
    check_in_zone(reader, "pos", start->zone, start->pos);
    if (start->zone && start->zone->instanced)
        reader_error(reader, "zone", "the start zone cannot be 'instanced'");
    struct destination place = {start->zone, start->pos, start->region};
    if (!start->pos.given) destination_check(reader, &place);
    start->pos = place.pos;
    if (reader->load->incomplete) return;
    if (!start->class && !reader_has(reader, "class"))
        reader_warning(reader, NULL, "no actor is 'playable', so no character can be created");
    else if (!content->zones.count)
        reader_warning(reader, NULL, "there are no zones, so no character can be created");
}

static const struct shape start_shape = {
    .size = sizeof(struct start_def),
    .check = check_start,
    .fields =
        FIELDS({AT(start_def, class), FIELD_REF,
                "The class of a character that names none. By default, the first playable actor.",
                .kind = KIND_ACTOR, .shown = true},
               {AT(start_def, zone), FIELD_REF,
                "Where characters start and respawn. By default, the first zone.",
                .kind = KIND_ZONE, .shown = true},
               {AT(start_def, pos), FIELD_POINT, "Where in that zone. By default, its middle.",
                .shown = true},
               {AT(start_def, region), FIELD_WORD, "Or the middle of this region."}),
};

static void check_levels(struct reader *reader, void *value) {
    struct levels_def *levels = value;
    const bool has_curve = reader_has(reader, "xp_to_next");
    if (!levels->max) levels->max = has_curve ? LEVEL_MAX : 1;
    if (levels->max > 1 && !has_curve) reader_error(reader, NULL, "'xp_to_next' is missing");
    check_at_least(reader, "xp_to_next", levels->xp_to_next, 1);
    for (uint32_t i = 0; levels->skill_points && i < levels->skill_points->reads.count; i++) {
        if (levels->skill_points->reads.at[i].value == VALUE_LEVEL) continue;
        reader_error(reader, "skill_points",
                     "may read only 'level'; give other points with the action 'skill_points'");
        break;
    }
}

static const struct shape levels_shape = {
    .size = sizeof(struct levels_def),
    .check = check_levels,
    .fields = FIELDS(
        {AT(levels_def, max), FIELD_WHOLE, "The highest level that experience leads to.", .min = 1,
         .max = LEVEL_MAX, .shown = true},
        {AT(levels_def, xp_to_next), FIELD_FORMULA,
         "The experience from `level` to the next, rounded. With none, nobody gains levels.",
         .scope = SCOPE_STAT},
        {AT(levels_def, attribute_points), FIELD_FORMULA,
         "Points for `allocate`, given on reaching `level`.", .fallback = "0",
         .scope = SCOPE_ACTION},
        {AT(levels_def, skill_points), FIELD_FORMULA,
         "Points for `skill.learn`, given on reaching `level`, which is all that it may read.",
         .fallback = "1", .scope = SCOPE_STAT}),
};

static const struct shape party_shape = {
    .size = sizeof(struct party_def),
    .fields = FIELDS({AT(party_def, max), FIELD_WHOLE, "The most players in a party.",
                      .fallback = "5", .min = 1, .max = 100, .shown = true},
                     {AT(party_def, range), FIELD_NUMBER,
                      "A kill also counts for members this near to it.", .fallback = "40"},
                     {AT(party_def, xp), FIELD_FORMULA,
                      "Each one's experience for a kill, from the full `amount` and `sharers()`. "
                      "By default, all of it.",
                      .scope = SCOPE_ACTION | USES_AMOUNT}),
};

static const struct shape stealth_shape = {
    .size = sizeof(struct stealth_def),
    .fields = FIELDS({AT(stealth_def, tag), FIELD_REF,
                      "An actor with this tag is hidden from all but its party.", .required = true,
                      .kind = KIND_TAG},
                     {AT(stealth_def, perceives), FIELD_FORMULA,
                      "Whether the holder sees the hidden target all the same.",
                      .fallback = "false", .scope = SCOPE_CONDITION}),
};

static const struct shape chat_shape = {
    .size = sizeof(struct chat_def),
    .fields = FIELDS({AT(chat_def, burst), FIELD_WHOLE,
                      "How many messages a player can send at once. 0 turns chat off.",
                      .fallback = "5", .max = 1000, .shown = true},
                     {NAMED("every", chat_def, every_ms), FIELD_SECONDS,
                      "And then one in this time.", .fallback = "1", .max = 3600, .shown = true},
                     {AT(chat_def, length), FIELD_WHOLE, "The most characters in one.",
                      .fallback = "256", .min = 1, .max = 2000, .shown = true},
                     {AT(chat_def, range), FIELD_NUMBER, "How far `near` carries.",
                      .fallback = "20", .shown = true}),
};

static const struct shape threat_shape = {
    .size = sizeof(struct threat_def),
    .scope = SCOPE_CONDITION | USES_AMOUNT,
    .fields = FIELDS({AT(threat_def, damage), FIELD_FORMULA,
                      "The threat of dealing `amount`. The holder is the attacker.",
                      .fallback = "\"amount\""},
                     {AT(threat_def, healing), FIELD_FORMULA,
                      "The threat of healing `amount`, to each that fights the healed. The holder "
                      "is the healer.",
                      .fallback = "\"amount / 2\""}),
};

static void check_game(struct reader *reader, void *value) {
    struct game_def *game = value;
    grants_check(reader, &game->grants);
    if (game->format > CONTENT_FORMAT)
        reader_error(reader, "format",
                     "this game is in format %lld, and this questd reads up to %d; upgrade questd",
                     (long long)game->format, CONTENT_FORMAT);
    check_at_least(reader, "speed", game->speed, 0);
    zones_check_destinations(reader);
    skills_link(reader);
}

const struct shape game_shape = {
    .size = sizeof(struct game_def),
    .check = check_game,
    .fields = FIELDS(
        {AT(game_def, name), FIELD_TEXT, "The game's name.", .shown = true},
        {AT(game_def, version), FIELD_TEXT, "Your own version of it, which is written into saves.",
         .fallback = "\"\"", .shown = true},
        {AT(game_def, format), FIELD_WHOLE, "The version of this file format.", .fallback = "1",
         .min = 1},
        {AT(game_def, meta), FIELD_META, "Anything, for clients.", .shown = true},
        {AT(game_def, start), FIELD_OBJECT, "New characters.", .shape = &start_shape,
         .fallback = "{}", .shown = true},
        {AT(game_def, bag), FIELD_OBJECT, "The bag.", .shape = &bag_shape, .fallback = "{}",
         .shown = true},
        {AT(game_def, stash), FIELD_OBJECT, "The account's stash.", .shape = &stash_shape,
         .shown = true},
        {AT(game_def, loot), FIELD_OBJECT, "Things on the ground.", .shape = &ground_shape,
         .fallback = "{}", .shown = true},
        {AT(game_def, trade), FIELD_OBJECT, "Trade between players.", .shape = &trade_shape,
         .fallback = "{}", .shown = true},
        {AT(game_def, levels), FIELD_OBJECT, "Experience.", .shape = &levels_shape,
         .fallback = "{}", .shown = true},
        {AT(game_def, damage), FIELD_OBJECT, "Hits.", .shape = &damage_shape, .fallback = "{}"},
        {AT(game_def, stealth), FIELD_OBJECT, "Hiding.", .shape = &stealth_shape},
        {AT(game_def, chat), FIELD_OBJECT, "Chat.", .shape = &chat_shape, .fallback = "{}",
         .shown = true},
        {AT(game_def, threat), FIELD_OBJECT, "Threat.", .shape = &threat_shape, .fallback = "{}"},
        {NAMED("linger", game_def, linger_ms), FIELD_SECONDS,
         "How long the character of a dropped connection stays in the world.", .fallback = "0",
         .max = 3600},
        {AT(game_def, day_starts), FIELD_NUMBER,
         "The hour, in UTC, at which daily quests come back. Weekly ones do on Monday.",
         .fallback = "0", .max = 24},
        {AT(game_def, respec), FIELD_OBJECT, "Taking points back.", .shape = &respec_shape,
         .shown = true},
        {AT(game_def, aspects), FIELD_OBJECT, "Aspects that a player finds twice.",
         .shape = &aspects_shape, .shown = true},
        {AT(game_def, roster), FIELD_OBJECT, "A player's units.", .shape = &roster_shape,
         .shown = true},
        {AT(game_def, party), FIELD_OBJECT, "Parties.", .shape = &party_shape, .fallback = "{}",
         .shown = true},
        GRANT_FIELDS(game_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(game_def, speed), FIELD_FORMULA, "How far an actor moves in a second; usually a stat.",
         .fallback = "5", .scope = SCOPE_STAT, .shown = true},
        {NAMED("respawn", game_def, respawn_ms), FIELD_SECONDS,
         "How long a player stays dead, before it returns at the start, or at its zone's "
         "`return_to`.",
         .fallback = "10", .min = 0.001, .shown = true},
        {AT(game_def, talk_range), FIELD_NUMBER,
         "How near an actor must be to talk, use, accept, turn in, shop or craft.",
         .fallback = "2.5", .shown = true},
        {AT(game_def, range_tolerance), FIELD_NUMBER,
         "Added to each ability's range, to allow for latency.", .fallback = "0", .shown = true},
        {AT(game_def, subscribe), FIELD_BOOL,
         "Players may `subscribe` to an actor at any distance.", .fallback = "true",
         .shown = true}),
};
