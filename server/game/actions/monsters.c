/* The actions for monsters' trees. */

#include "game/actions/catalog.h"
#include "game/battle/computer.h"
#include "game/monsters/hunting.h"
#include "game/monsters/threat.h"
#include "game/world/movement.h"

struct provocation {
    const struct formula *amount;
    bool taunt;
};

static void run_threat(struct act *act, const void *arguments) {
    const struct provocation *provocation = arguments;
    struct actor *doer = act_doer(act)->actor;
    if (!doer) return;
    double behind = 0;
    EACH (threat, &act->subject->threats)
        behind = fmax(behind, threat->amount - threat_of(act->subject, doer->id));
    threat_add(act->scene.world, act->subject, doer,
               formula_value(provocation->amount, &act->scene) + (provocation->taunt ? behind : 0));
}

const struct action_spec threat_action = {
    "threat",
    "Changes how much a monster wants to fight the source.",
    {.size = sizeof(struct provocation),
     .fields =
         FIELDS({AT(provocation, amount), FIELD_FORMULA, "Below 0, it lowers it.", .fallback = "1"},
                {AT(provocation, taunt), FIELD_BOOL,
                 "First raises it to the greatest that the monster has."})},
    .run = run_threat};

static void run_fight(struct act *act, const void *arguments) {
    (void)arguments;
    const struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    act->failed = !target || target == act->subject || !act->subject->present ||
                  !(act->subject->battle ? computer_fight : hunting_fight)(act->scene.world,
                                                                           act->subject, target);
}

const struct action_spec fight_action = {
    "fight",
    "Has the holder cast the first of its abilities that it can at the target, or else go nearer. "
    "It does not wait, and fails with no target.",
    {.size = 0},
    .run = run_fight,
    .on_holder = true};

struct stroll {
    const struct formula *radius;
};

static void run_wander(struct act *act, const void *arguments) {
    struct world *world = act->scene.world;
    struct actor *actor = act->subject;
    const struct actor *master = actor_find(world, actor->master);
    if (actor->motion.arrival.set || actor->dead) return;
    struct point centre =
        actor->spawn && actor->zone == actor->home ? actor->spawn->pos.at : actor->pos;
    if (master && master->zone == actor->zone) centre = actor_position(world, master);
    const double distance = formula_value(((const struct stroll *)arguments)->radius, &act->scene) *
                            sqrt(random_fraction(&world->random));
    struct error lost;
    act->failed = !movement_walk(
        world, actor, point_along(centre, 2 * M_PI * random_fraction(&world->random), distance),
        &lost);
}

const struct action_spec wander_action = {
    "wander",
    "Unless the holder is moving, sets out for a random point around its spawn or its master. It "
    "fails if it cannot get there.",
    {.size = sizeof(struct stroll),
     .fields = FIELDS({AT(stroll, radius), FIELD_FORMULA, "How far from that.", .required = true})},
    .run = run_wander,
    .on_holder = true};
