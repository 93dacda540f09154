/* Factions, zones, actors, quests, and the game's own settings. */
#include "content/kinds.h"
#include "content/kinds/shapes.h"
#include "content/path.h"

enum { CONTENT_FORMAT = 1, VIEW_LIMIT_MAX = 2000 };
#define ZONE_SIZE_MAX 1e9

static void check_faction(struct reader *reader, void *value) {
    grants_check(reader, &((struct faction_def *)value)->grants);
}

const struct shape faction_shape = {
    .size = sizeof(struct faction_def),
    .check = check_faction,
    .fields = FIELDS({AT(faction_def, enemies), FIELD_REFS,
                      "The factions that its members may attack.", .kind = KIND_FACTION},
                     GRANT_FIELDS(faction_def, SCOPE_STAT, SCOPE_ACTION)),
};

static const struct shape spawn_shape = {
    .title = "spawn",
    .size = sizeof(struct spawn_def),
    .fields = FIELDS({AT(spawn_def, actor), FIELD_REF, "What stands here.", .required = true,
                      .kind = KIND_ACTOR},
                     {AT(spawn_def, pos), FIELD_POINT, "Where.", .required = true},
                     {AT(spawn_def, level), FIELD_WHOLE, "In place of the actor's own level.",
                      .min = 1, .max = LEVEL_MAX},
                     {NAMED("respawn", spawn_def, respawn_ms), FIELD_SECONDS,
                      "How long after its death a new one replaces the corpse. With none, it stays "
                      "dead until a restart.",
                      .min = 0.001}),
};

static void check_zone(struct reader *reader, void *value) {
    struct zone_def *zone = value;
    const struct point size = zone->size.at;
    if (zone->size.given && (fmin(size.x, size.y) <= 0 || fmax(size.x, size.y) > ZONE_SIZE_MAX)) {
        reader_error(reader, "size", "width and height must be above 0, and at most %g",
                     ZONE_SIZE_MAX);
        zone->size.given = false;
    }
    EACH (spawn, &zone->spawns) {
        const size_t mark = path_add_key(&reader->path, "spawns");
        path_add_key(&reader->path, spawn->id);
        check_in_zone(reader, "pos", zone, spawn->pos);
        reader->path.length = mark;
    }
}

const struct shape zone_shape = {
    .size = sizeof(struct zone_def),
    .check = check_zone,
    .fields = FIELDS(
        {AT(zone_def, size), FIELD_POINT,
         "Its width and height. Positions run from `[0, 0]` to this.", .required = true},
        {AT(zone_def, view_radius), FIELD_NUMBER, "How far a player sees other actors.",
         .fallback = "30"},
        {AT(zone_def, view_limit), FIELD_WHOLE,
         "The most others that a player sees: those that are not players first, then the nearest.",
         .fallback = "200", .max = VIEW_LIMIT_MAX},
        {AT(zone_def, cell_size), FIELD_NUMBER,
         "The grid by which actors are found. It changes only speed: make it about the size of "
         "your usual area.",
         .fallback = "4", .min = 0.5, .max = ZONE_SIZE_MAX},
        {AT(zone_def, spawns), FIELD_MAP, "The actors that it starts with.",
         .shape = &spawn_shape}),
};

static void check_actor(struct reader *reader, void *value) {
    struct actor_def *actor = value;
    grants_check(reader, &actor->grants);
}

const struct shape actor_shape = {
    .size = sizeof(struct actor_def),
    .check = check_actor,
    .fields = FIELDS(
        {AT(actor_def, playable), FIELD_BOOL, "It is a class that `character.create` accepts."},
        {AT(actor_def, faction), FIELD_REF, "Its side.", .kind = KIND_FACTION},
        {AT(actor_def, level), FIELD_WHOLE, "The level at which it starts.", .fallback = "1",
         .min = 1, .max = LEVEL_MAX},
        {AT(actor_def, stats), FIELD_AMOUNTS, "Bases that replace the stats' own.",
         .kind = KIND_STAT, .scope = SCOPE_STAT},
        {AT(actor_def, growth), FIELD_AMOUNTS, "Added to a stat's base for each level above 1.",
         .kind = KIND_STAT, .scope = SCOPE_STAT},
        GRANT_FIELDS(actor_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(actor_def, radius), FIELD_NUMBER, "The size of its body, for projectiles.",
         .fallback = "0.4", .max = 1000},
        {AT(actor_def, graphs), FIELD_REFS,
         "Graphs that start whenever it enters the world or comes back to life.",
         .kind = KIND_GRAPH},
        {AT(actor_def, behavior), FIELD_ACTION,
         "The top of a behaviour tree, which it runs again and again while it lives.",
         .scope = SCOPE_ACTION},
        {NAMED("think", actor_def, think_ms), FIELD_SECONDS,
         "The pause before each run of its `behavior`.", .fallback = "0.25", .min = 0.01},
        {AT(actor_def, downed), FIELD_FORMULA,
         "Seconds that it lies downed, to be revived, before it dies. At 0 it dies outright. "
         "`excess()` is the overkill.",
         .scope = SCOPE_ACTION},
        {AT(actor_def, items), FIELD_AMOUNTS, "What a new character has in its bag.",
         .kind = KIND_ITEM, .scope = SCOPE_ACTION},
        {AT(actor_def, wallet), FIELD_AMOUNTS, "What a new character has in its wallet.",
         .kind = KIND_CURRENCY, .scope = SCOPE_ACTION},
        {AT(actor_def, xp), FIELD_FORMULA,
         "Experience for each player who damaged it, when it dies. `source` is that player.",
         .scope = SCOPE_ACTION},
        {AT(actor_def, loot), FIELD_REF,
         "What it drops, at its own level, as `game.loot.sharing` says.", .kind = KIND_LOOT},
        {AT(actor_def, rewards), FIELD_ACTIONS,
         "Runs for each such player, who is the holder. The `target` is the dead actor.",
         .scope = SCOPE_ACTION | FORBIDS_WAIT}),
};

static void check_objective(struct reader *reader, void *value) {
    (void)value;
    if (reader_has(reader, "kill") + reader_has(reader, "collect") + reader_has(reader, "talk") !=
        1)
        reader_error(reader, NULL,
                     "an objective needs exactly one of 'kill', 'collect' and 'talk'");
}

static const struct shape objective_shape = {
    .title = "objective",
    .size = sizeof(struct objective_def),
    .check = check_objective,
    .fields = FIELDS(
        {AT(objective_def, kill), FIELD_REF, "Kill this actor.", .kind = KIND_ACTOR},
        {AT(objective_def, collect), FIELD_REF,
         "Have this item in the bag. It is taken when the quest is done.", .kind = KIND_ITEM},
        {AT(objective_def, talk), FIELD_REF, "Talk to this actor.", .kind = KIND_ACTOR},
        {AT(objective_def, count), FIELD_WHOLE, "How many, or how often.", .fallback = "1",
         .min = 1},
        {AT(objective_def, description), FIELD_TEXT, "Text for the quest log."}),
};

static void check_quest(struct reader *reader, void *value) {
    struct quest_def *quest = value;
    if (!quest->is.name) quest->is.name = quest->title;
    if (quest->objectives.count > OBJECTIVES_MAX) {
        reader_error(reader, "objectives", "a quest has at most %d objectives", OBJECTIVES_MAX);
        return;
    }
    EACH (objective, &quest->objectives) {
        for (const struct objective_def *earlier = quest->objectives.at; earlier < objective;
             earlier++) {
            if (objective->collect && objective->collect == earlier->collect)
                reader_error(reader, "objectives",
                             "'%s' and '%s' would count the same items; make them one", earlier->id,
                             objective->id);
        }
    }
}

const struct shape quest_shape = {
    .size = sizeof(struct quest_def),
    .check = check_quest,
    .fields = FIELDS(
        {AT(quest_def, title), FIELD_TEXT, "What players see it called."},
        {AT(quest_def, giver), FIELD_REF,
         "Who must be near to accept it. With none, it is accepted anywhere.", .kind = KIND_ACTOR},
        {AT(quest_def, turn_in), FIELD_REF,
         "Who must be near to turn it in. With none, it completes by itself.", .kind = KIND_ACTOR},
        {NAMED("requires", quest_def, requirement), FIELD_FORMULA, "Must hold to accept it.",
         .scope = SCOPE_CONDITION},
        {AT(quest_def, objectives), FIELD_MAP,
         "What is to be done. Progress is saved by these ids.", .shape = &objective_shape},
        {AT(quest_def, rewards), FIELD_ACTIONS, "Runs once, when it is done.",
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
    if (start->zone && !start->pos.given)
        start->pos.at = (struct point){start->zone->size.at.x / 2, start->zone->size.at.y / 2};
    if (reader->load->incomplete) return;
    if (!start->class && !reader_has(reader, "class"))
        reader_warning(reader, NULL, "no actor is 'playable', so no character can be created");
    else if (!content->zones.count)
        reader_warning(reader, NULL, "there are no zones, so no character can be created");
}

static const struct shape start_shape = {
    .size = sizeof(struct start_def),
    .check = check_start,
    .fields = FIELDS(
        {AT(start_def, class), FIELD_REF,
         "The class of a character that names none. By default, the first playable actor.",
         .kind = KIND_ACTOR},
        {AT(start_def, zone), FIELD_REF,
         "Where characters start and respawn. By default, the first zone.", .kind = KIND_ZONE},
        {AT(start_def, pos), FIELD_POINT, "Where in that zone. By default, its middle."}),
};

static void check_levels(struct reader *reader, void *value) {
    struct levels_def *levels = value;
    const bool has_curve = reader_has(reader, "xp_to_next");
    if (!levels->max) levels->max = has_curve ? LEVEL_MAX : 1;
    if (levels->max > 1 && !has_curve) reader_error(reader, NULL, "'xp_to_next' is missing");
    check_at_least(reader, "xp_to_next", levels->xp_to_next, 1);
}

static const struct shape levels_shape = {
    .size = sizeof(struct levels_def),
    .check = check_levels,
    .fields =
        FIELDS({AT(levels_def, max), FIELD_WHOLE, "The highest level that experience leads to.",
                .min = 1, .max = LEVEL_MAX},
               {AT(levels_def, xp_to_next), FIELD_FORMULA,
                "The experience from `level` to the next, rounded. With none, nobody gains levels.",
                .scope = SCOPE_STAT},
               {AT(levels_def, attribute_points), FIELD_FORMULA,
                "Points for `allocate`, given on reaching `level`.", .fallback = "0",
                .scope = SCOPE_ACTION}),
};

static const struct shape party_shape = {
    .size = sizeof(struct party_def),
    .fields = FIELDS({AT(party_def, max), FIELD_WHOLE, "The most players in a party.",
                      .fallback = "5", .min = 1, .max = 100}),
};

static void check_game(struct reader *reader, void *value) {
    struct game_def *game = value;
    grants_check(reader, &game->grants);
    if (game->format > CONTENT_FORMAT)
        reader_error(reader, "format",
                     "this game is in format %lld, and this questd reads up to %d; upgrade questd",
                     (long long)game->format, CONTENT_FORMAT);
    check_at_least(reader, "speed", game->speed, 0);
}

const struct shape game_shape = {
    .size = sizeof(struct game_def),
    .check = check_game,
    .fields = FIELDS(
        {AT(game_def, name), FIELD_TEXT, "The game's name."},
        {AT(game_def, version), FIELD_TEXT, "Your own version of it, which is written into saves.",
         .fallback = "\"\""},
        {AT(game_def, format), FIELD_WHOLE, "The version of this file format.", .fallback = "1",
         .min = 1},
        {AT(game_def, meta), FIELD_META, "Anything, for clients."},
        {AT(game_def, start), FIELD_OBJECT, "New characters.", .shape = &start_shape,
         .fallback = "{}"},
        {AT(game_def, bag), FIELD_OBJECT, "The bag.", .shape = &bag_shape, .fallback = "{}"},
        {AT(game_def, stash), FIELD_OBJECT, "The account's stash.", .shape = &stash_shape},
        {AT(game_def, loot), FIELD_OBJECT, "Things on the ground.", .shape = &ground_shape,
         .fallback = "{}"},
        {AT(game_def, trade), FIELD_OBJECT, "Trade between players.", .shape = &trade_shape,
         .fallback = "{}"},
        {AT(game_def, levels), FIELD_OBJECT, "Experience.", .shape = &levels_shape,
         .fallback = "{}"},
        {AT(game_def, damage), FIELD_OBJECT, "Hits.", .shape = &damage_shape, .fallback = "{}"},
        {AT(game_def, party), FIELD_OBJECT, "Parties.", .shape = &party_shape, .fallback = "{}"},
        GRANT_FIELDS(game_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(game_def, speed), FIELD_FORMULA, "How far an actor moves in a second; usually a stat.",
         .fallback = "5", .scope = SCOPE_STAT},
        {NAMED("respawn", game_def, respawn_ms), FIELD_SECONDS,
         "How long a player stays dead, before it returns at the start.", .fallback = "10",
         .min = 0.001},
        {AT(game_def, talk_range), FIELD_NUMBER,
         "How near an actor must be to talk, accept, turn in, shop or craft.", .fallback = "2.5"},
        {AT(game_def, range_tolerance), FIELD_NUMBER,
         "Added to each ability's range, to allow for latency.", .fallback = "0"},
        {AT(game_def, subscribe), FIELD_BOOL,
         "Players may `subscribe` to an actor at any distance.", .fallback = "true"}),
};
