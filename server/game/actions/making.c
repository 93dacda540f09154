/* The actions that put things and actors into a zone. The holder owns them. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/scene.h"
#include "game/space/projectiles.h"
#include "game/space/summons.h"
#include "game/space/volumes.h"
#include "game/world/movement.h"

static struct point anchor_point(const struct act *act, enum anchor anchor) {
    return region_of(act, &(struct area_def){0}, anchor).origin;
}

struct volley {
    const struct projectile_def *projectile;
    const struct formula *count, *arc, *angle, *interval, *amount;
    enum { PATTERN_SPREAD, PATTERN_RING, PATTERN_SPIRAL } pattern;
    enum anchor from;
};

static void check_launch(struct reader *reader, void *value) {
    const struct volley *volley = value;
    check_at_least(reader, "count", volley->count, 0);
    check_at_least(reader, "interval", volley->interval, 0);
    if (volley->interval) reader_note_wait(reader, "interval");
    if (volley->pattern == PATTERN_SPIRAL && !reader_has(reader, "interval"))
        reader_error(reader, "pattern", "a spiral needs an 'interval'");
}

/* From the volley's bearing, in degrees. */
static double offset_of(const struct volley *volley, const struct scene *scene, int64_t shot,
                        int64_t count) {
    const double arc = formula_or(volley->arc, scene, volley->pattern == PATTERN_SPREAD ? 0 : 360);
    const double angle = formula_or(volley->angle, scene, 0);
    if (volley->pattern != PATTERN_SPREAD) return angle + arc * (double)shot / (double)count;
    return count > 1 ? angle + arc * ((double)shot / (double)(count - 1) - 0.5) : angle;
}

/* The target comes before the point, so that a launch inside an `each` is at whom that found. */
static struct launch aim_volley(const struct act *act, const struct volley *volley) {
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    const struct actor *holder = act_holder(act);
    struct launch launch = {volley->projectile,
                            anchor_point(act, volley->from ? volley->from : AROUND_HOLDER),
                            act_bearing(act)};
    if (!target || target == holder || target->id == act->struck || target->zone != holder->zone)
        return launch;
    launch.target = target->id;
    launch.heading =
        point_bearing(launch.from, actor_position(act->scene.world, target), launch.heading);
    return launch;
}

static bool step_launch(struct act *act, struct frame *frame) {
    const struct volley *volley = frame->arguments;
    if (!frame->turn)
        frame->count =
            whole_min(number_to_count(formula_value(volley->count, &act->scene)), STEP_WORK_MAX);
    if (frame->turn >= frame->count || !act_holder(act) || !act_holder(act)->present) return false;
    act->scene.index = (double)frame->turn;
    struct launch launch = aim_volley(act, volley);
    launch.heading +=
        fmod(offset_of(volley, &act->scene, frame->turn, frame->count), 360) * RADIANS_PER_DEGREE;
    launch.amount = formula_or(volley->amount, &act->scene, 0);
    projectile_launch(act, launch);
    if (frame->turn + 1 == frame->count) return false;
    act->wait_ms = number_seconds_to_ms(formula_or(volley->interval, &act->scene, 0));
    return true;
}

const struct action_spec launch_action = {
    "launch",
    "Sends projectiles towards the target, else the aim, else as the holder faces. `index()` "
    "counts them from 0.",
    {.size = sizeof(struct volley),
     .check = check_launch,
     .fields = FIELDS(
         {AT(volley, projectile), FIELD_REF, "Which.", .required = true, .kind = KIND_PROJECTILE},
         {AT(volley, count), FIELD_FORMULA, "How many.", .fallback = "1"},
         {AT(volley, pattern), FIELD_CHOICE,
          "A fan from one edge of the `arc` to the other; a ring, evenly around; or that ring one "
          "by one.",
          .choices = CHOICES("spread", "ring", "spiral"), .fallback = "\"spread\""},
         {AT(volley, arc), FIELD_FORMULA,
          "Degrees in all. By default 0 for a spread, and otherwise 360."},
         {AT(volley, angle), FIELD_FORMULA, "Degrees added to each."},
         {AT(volley, interval), FIELD_FORMULA,
          "Seconds from each to the next. The list waits for the last."},
         {AT(volley, from), FIELD_CHOICE, "Where they start. By default, at the holder.",
          .choices = anchor_names},
         {AT(volley, amount), FIELD_FORMULA,
          "A number for each to carry, which its formulas read as `amount`."})},
    .step = step_launch,
    .close = frame_restore,
    .on_holder = true};

struct placing {
    const struct volume_def *volume;
    enum anchor around;
    bool follows;
    const struct formula *amount;
};

static void run_place(struct act *act, const void *arguments) {
    const struct placing *placing = arguments;
    const actor_id follows =
        placing->follows
            ? act->scene.roles[placing->around == AROUND_TARGET ? ROLE_TARGET : ROLE_HOLDER].id
            : 0;
    if (act_holder(act) && act_holder(act)->present)
        volume_place(act, placing->volume,
                     follows && !placing->around ? AROUND_HOLDER : placing->around, follows,
                     formula_or(placing->amount, &act->scene, 0));
}

const struct action_spec place_action = {
    "place",
    "Puts a volume down.",
    {.size = sizeof(struct placing),
     .fields = FIELDS(
         {AT(placing, volume), FIELD_REF, "Which.", .required = true, .kind = KIND_VOLUME},
         {AT(placing, around), FIELD_CHOICE, "Where, as for `each`.", .choices = anchor_names},
         {AT(placing, follows), FIELD_BOOL,
          "It stays with the holder or, if it is `around` that, the target."},
         {AT(placing, amount), FIELD_FORMULA,
          "A number for it to keep, which its formulas read as `amount`."})},
    .run = run_place,
    .on_holder = true};

static void run_clear(struct act *act, const void *arguments) {
    volumes_end(act->scene.world, act->subject, ((const struct placing *)arguments)->volume);
}

const struct action_spec clear_action = {
    "clear",
    "Ends the volumes of one kind that the holder has put down.",
    {.size = sizeof(struct placing),
     .fields =
         FIELDS({AT(placing, volume), FIELD_REF, "Which.", .required = true, .kind = KIND_VOLUME})},
    .run = run_clear,
    .on_holder = true};

struct calling {
    const struct actor_def *actor;
    const struct formula *duration, *max, *level;
    enum anchor around;
    struct script actions;
};

static void check_summon(struct reader *reader, void *value) {
    const struct calling *calling = value;
    check_at_least(reader, "duration", calling->duration, SHORTEST_SECONDS);
    check_at_least(reader, "max", calling->max, 1);
    check_at_least(reader, "level", calling->level, 1);
}

static bool step_summon(struct act *act, struct frame *frame) {
    const struct calling *calling = frame->arguments;
    const struct scene *scene = &act->scene;
    if (frame->turn) return false;
    struct actor *holder = act_holder(act);
    if (!holder || !holder->present) return frame_end(act, true);
    struct summoning summoning = {calling->actor,
                                  movement_nearest_free(holder->zone,
                                                        anchor_point(act, calling->around),
                                                        calling->actor->radius),
                                  .duration_ms = FOREVER};
    summoning.level = (int64_t)number_clamp(
        number_floor(formula_or(calling->level, scene, (double)actor_level(holder))), 1, LEVEL_MAX);
    if (calling->duration)
        summoning.duration_ms = number_seconds_to_ms(formula_value(calling->duration, scene));
    summoning.most = number_to_count(formula_or(calling->max, scene, SUMMONS_PER_ACTOR_MAX));
    struct actor *summon = summons_call(scene->world, holder, summoning);
    act->scene.roles[ROLE_TARGET] = participant_of(summon);
    return summon ? frame_run(frame, calling->actions) : frame_end(act, true);
}

const struct action_spec summon_action = {
    "summon",
    "Calls an actor to the holder's side. What it kills counts for the holder, and it goes when "
    "the holder dies or leaves the zone.",
    {.size = sizeof(struct calling),
     .check = check_summon,
     .fields = FIELDS({AT(calling, actor), FIELD_REF, "What. Its `behavior` says what it does.",
                       .required = true, .kind = KIND_ACTOR},
                      {AT(calling, around), FIELD_CHOICE, "Where. By default, at the aim.",
                       .choices = anchor_names},
                      {AT(calling, duration), FIELD_FORMULA, "Seconds. With none, it stays."},
                      {AT(calling, max), FIELD_FORMULA,
                       "How many of it the holder may have. The oldest makes room."},
                      {AT(calling, level), FIELD_FORMULA, "By default, the holder's."},
                      {AT(calling, actions), FIELD_ACTIONS, "Lands on it when it appears.",
                       .adds = LANDS_ON_TARGET})},
    .step = step_summon,
    .close = frame_restore,
    .on_holder = true};

static void run_dismiss(struct act *act, const void *arguments) {
    summons_dismiss(act->scene.world, act->subject, ((const struct calling *)arguments)->actor);
}

const struct action_spec dismiss_action = {
    "dismiss",
    "Sends the holder's summons away.",
    {.size = sizeof(struct calling),
     .fields =
         FIELDS({AT(calling, actor), FIELD_REF, "Which. By default, all.", .kind = KIND_ACTOR})},
    .run = run_dismiss,
    .on_holder = true};
