/* Turn-based battles. */
#include "content/kinds/shapes.h"
#include "content/path.h"

enum { SCOPE_REWARD = SCOPE_ACTION | FORBIDS_WAIT };

static const struct shape fighter_shape = {
    .title = "fighter",
    .size = sizeof(struct spawn_def),
    .fields = FIELDS(
        {AT(spawn_def, actor), FIELD_REF, "What it is.", .required = true, .kind = KIND_ACTOR},
        {AT(spawn_def, pos), FIELD_POINT, "Where it starts. By default, the middle of the zone."},
        {AT(spawn_def, level), FIELD_WHOLE, "In place of the battle's `level`, and its own.",
         .min = 1, .max = LEVEL_MAX},
        {AT(spawn_def, elite), FIELD_REF, "It is an elite of this kind.", .kind = KIND_ELITE},
        {AT(spawn_def, elite_chance), FIELD_NUMBER, "With this chance.", .fallback = "1",
         .max = 1}),
};

static void check_side(struct reader *reader, struct battle_def *battle, unsigned side) {
    const struct zone_def *zone = battle->zone;
    EACH (place, &battle->places[side])
        check_in_zone(reader, side ? "rival_places" : "places", zone, *place);
    EACH (spawn, &battle->spawns[side]) {
        const size_t mark = path_add_key(&reader->path, side ? "foes" : "allies");
        path_add_key(&reader->path, spawn->id);
        check_in_zone(reader, "pos", zone, spawn->pos);
        reader->path.length = mark;
        if (!spawn->pos.given) spawn->pos.at = zone_point(zone, 0.5, 0.5);
    }
}

static void check_field(struct reader *reader, struct battle_def *battle) {
    const struct zone_def *zone = battle->zone;
    if (!zone->instanced)
        reader_error(reader, "zone",
                     "each battle gets a copy of its zone, so '%s' must be 'instanced'",
                     zone->is.id);
    if (zone->spawns.count || zone->encounters.count)
        reader_warning(reader, "zone",
                       "the spawns of '%s' do not appear in a battle; list them as 'foes'",
                       zone->is.id);
    const double cells = floor(zone->size.at.x) * floor(zone->size.at.y);
    if (battle->grid && zone->size.given && (cells < 1 || cells > BATTLE_CELLS_MAX))
        reader_error(reader, "grid", "a grid has 1 to %d cells, and '%s' is %g by %g",
                     BATTLE_CELLS_MAX, zone->is.id, zone->size.at.x, zone->size.at.y);
    check_side(reader, battle, 0);
    check_side(reader, battle, 1);
}

static void check_battle(struct reader *reader, void *value) {
    struct battle_def *battle = value;
    grants_check(reader, &battle->grants);
    if (battle->zone) check_field(reader, battle);
    if (reader_has(reader, "moves") && !battle->grid)
        reader_error(reader, "moves", "'moves' needs a 'grid'");
    if (battle->spawns[0].count + battle->spawns[1].count > COMBATANTS_MAX / 2)
        reader_error(reader, "foes", "a battle has at most %d 'foes' and 'allies'",
                     COMBATANTS_MAX / 2);
    if (battle->duel && battle->party)
        reader_error(reader, "party", "a 'duel' is between two players");
    check_at_least(reader, "actions", battle->actions, 0);
    check_at_least(reader, "moves", battle->moves, 0);
    check_at_least(reader, "level", battle->level, 1);
    check_at_least(reader, "xp", battle->xp, 0);
    if (battle->order == ORDER_CHARGE) check_at_least(reader, "speed", battle->speed, 0.001);
    double chance = 0;
    if (formula_is_literal(battle->flee, &chance) && (chance < 0 || chance > 1))
        reader_error(reader, "flee", "a chance runs from 0 to 1; for %g%%, write %g", chance,
                     chance / 100);
}

const struct shape battle_shape = {
    .size = sizeof(struct battle_def),
    .check = check_battle,
    .fields = FIELDS(
        {AT(battle_def, zone), FIELD_REF, "An `instanced` zone, of which it gets a copy.",
         .required = true, .kind = KIND_ZONE, .shown = true},
        {NAMED("foes", battle_def, spawns[1]), FIELD_MAP,
         "Who the computer runs against the player.", .shape = &fighter_shape},
        {NAMED("allies", battle_def, spawns[0]), FIELD_MAP, "Who it runs on the player's side.",
         .shape = &fighter_shape},
        {AT(battle_def, level), FIELD_FORMULA, "The level of both. The holder is the player.",
         .scope = SCOPE_ACTION},
        {NAMED("places", battle_def, places[0]), FIELD_POINTS,
         "Where the player's fighters start, in order. By default, at the zone's left edge."},
        {NAMED("rival_places", battle_def, places[1]), FIELD_POINTS,
         "The same for the challenged player of a duel. By default, at the right edge."},
        {AT(battle_def, duel), FIELD_BOOL,
         "It is between two players, who start it with `battle.challenge`.", .shown = true},
        {AT(battle_def, party), FIELD_BOOL,
         "Members of the player's party join in, if they are free and within `game.party.range`."},
        {NAMED("requires", battle_def, requirement), FIELD_FORMULA, "Must hold for each player.",
         .scope = SCOPE_CONDITION},
        {AT(battle_def, grid), FIELD_BOOL,
         "Each fighter stands in the middle of a cell of its own, one unit wide.", .shown = true},
        {AT(battle_def, diagonal), FIELD_BOOL, "A step may be diagonal, but not round a corner.",
         .shown = true},
        {AT(battle_def, order), FIELD_CHOICE,
         "Rounds, sorted by `speed` each time; rounds, sorted once; or charge time, which grows by "
         "`speed` and gives a turn at 100.",
         .choices = CHOICES("speed", "initiative", "charge"), .fallback = "\"speed\"",
         .shown = true},
        {AT(battle_def, speed), FIELD_FORMULA,
         "A fighter's speed, or its initiative roll. Ties go to the player's side, then to who "
         "joined first.",
         .fallback = "10", .scope = SCOPE_ACTION},
        {AT(battle_def, actions), FIELD_FORMULA,
         "A fighter's actions in a turn, for casts and items.", .fallback = "1",
         .scope = SCOPE_ACTION},
        {AT(battle_def, moves), FIELD_FORMULA, "Its steps in a turn. With none, nobody walks.",
         .scope = SCOPE_ACTION},
        {AT(battle_def, skips), FIELD_FORMULA,
         "It loses its turn while this holds, as when it is stunned.", .scope = SCOPE_CONDITION},
        {AT(battle_def, auto_end), FIELD_BOOL,
         "A turn ends by itself once its actions and steps are spent.", .fallback = "true",
         .shown = true},
        {AT(battle_def, undo), FIELD_BOOL, "Players may `battle.undo`.", .shown = true},
        {AT(battle_def, stack), FIELD_BOOL,
         "A cast waits on a stack, where the other side may respond. The last in resolves first.",
         .shown = true},
        {NAMED("time_limit", battle_def, time_limit_ms), FIELD_SECONDS,
         "Real time for a player's turn, or for a response.", .fallback = "60", .min = 0.001,
         .max = 86400, .shown = true},
        {NAMED("timeout", battle_def, silence), FIELD_CHOICE,
         "When that is up, the player passes, or the computer plays that turn.",
         .choices = CHOICES("pass", "auto"), .fallback = "\"pass\""},
        {NAMED("timeouts", battle_def, silences), FIELD_WHOLE,
         "After this many in a row, the player has deserted.", .fallback = "5", .min = 1,
         .max = 1000},
        {AT(battle_def, desertion), FIELD_CHOICE,
         "For a player who deserts or leaves, it is as if it had not begun; or it is lost. A duel "
         "is always lost.",
         .choices = CHOICES("void", "lose"), .fallback = "\"void\""},
        {AT(battle_def, max_turns), FIELD_WHOLE, "After this many turns it is a draw.",
         .fallback = "1000", .min = 1, .max = 100000},
        {NAMED("pause", battle_def, pause_ms), FIELD_SECONDS,
         "Real time after each thing that the computer does, so that players can follow.",
         .fallback = "0", .max = 60},
        {AT(battle_def, flee), FIELD_FORMULA,
         "The chance that `battle.flee` works, for the fighter that tries. With none, nobody can.",
         .scope = SCOPE_ACTION, .shown = true},
        {AT(battle_def, revive), FIELD_FORMULA,
         "The health with which players' fallen get up afterwards. By default, their pools are as "
         "a new actor's.",
         .scope = SCOPE_ACTION},
        GRANT_FIELDS(battle_def, SCOPE_STAT, SCOPE_ACTION),
        {AT(battle_def, on_start), FIELD_ACTIONS, "Runs for each player, before the first turn.",
         .scope = SCOPE_REWARD},
        {AT(battle_def, xp), FIELD_FORMULA,
         "Experience for each winning player and each of its units that fought, besides the foes' "
         "own.",
         .scope = SCOPE_ACTION},
        {AT(battle_def, rewards), FIELD_ACTIONS, "Runs for each player who won.",
         .scope = SCOPE_REWARD},
        {AT(battle_def, on_lose), FIELD_ACTIONS, "Runs for each player who lost.",
         .scope = SCOPE_REWARD}),
};
