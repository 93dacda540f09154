#include "game/progression/runs.h"

#include "base/hash.h"
#include "game/battle/memento.h"
#include "game/battle/starting.h"
#include "game/combat/effects.h"
#include "game/economy/shops.h"
#include "game/items/equipment.h"
#include "game/items/instances.h"
#include "game/items/wallet.h"
#include "game/logic/hooks.h"
#include "game/logic/plans.h"
#include "game/logic/variables.h"
#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/requirements.h"
#include "game/roster/roster.h"
#include "game/scene.h"
#include "game/world/instances.h"

const struct run_stage *run_next_stage(const struct run_state *run) {
    return run->def && run->cleared < run->def->stages.count ? &run->def->stages.at[run->cleared]
                                                             : NULL;
}

const struct battle_def *run_next_battle(const struct run_state *run) {
    const struct run_stage *stage = run_next_stage(run);
    if (!stage || !stage->battles.count) return NULL;
    return stage->battles
        .at[hash_scramble(run->seed + hash_scramble(run->cleared + 1)) % stage->battles.count];
}

static struct act act_of(struct world *world, struct actor *character, const struct run_def *def) {
    return (struct act){.scene = scene_of(world, character), .origin = &def->is};
}

static void reset_variables(struct world *world, struct actor *character) {
    EACH_POINTER (def, &world->content->variables) {
        if (def->of_run) variable_set(world, character, def, def->start, NULL);
    }
}

static void remove_effects(struct world *world, struct actor *actor) {
    memento_forget_run(actor->before_battle);
    effects_remove(world, actor, (struct effect_filter){.of_run = true}, INT64_MAX);
}

static void take_holdings(struct world *world, struct actor *character) {
    for (uint32_t i = character->items.count; i--;) {
        struct item *item = &character->items.at[i];
        if (!item->def->of_run) continue;
        if (item->place == PLACE_EQUIPPED)
            equipment_set(world, item_wearer(character, item),
                          world->content->slots.at[item->position], NULL);
        item_set_count(world, character, item, 0);
    }
    for (uint32_t i = character->masteries.count; i--;) {
        if (character->masteries.at[i].def->of_run)
            aspects_forget(world, character, character->masteries.at[i].def);
    }
    EACH_POINTER (currency, &world->content->currencies) {
        if (currency->of_run)
            wallet_add(world, character, currency, -character->wallet[currency->is.index]);
    }
    shops_forget_sales(character);
    holdings_changed(world, character);
}

static void clear_state(struct world *world, struct actor *character) {
    const struct ledger_cause outer = world->cause;
    world->cause = (struct ledger_cause){"run_end", character->run.def->is.id};
    character->run = (struct run_state){0};
    touch(world, character, CHANGE_RUN, VISIBLE_OWNER);
    take_holdings(world, character);
    for (uint32_t i = character->units.count; i--;) {
        struct actor *unit = character->units.at[i];
        if (unit->is_of_run) roster_release(world, unit);
        else remove_effects(world, unit);
    }
    remove_effects(world, character);
    reset_variables(world, character);
    instances_forget(world, character);
    world->cause = outer;
}

void run_end(struct world *world, struct actor *character, bool is_won) {
    const struct run_def *def = character->run.def;
    if (!def || character->run.is_ending) return;
    character->run.is_ending = true;
    report_event(world, (struct event){.kind = EVENT_RUN_ENDED,
                                       .visible = VISIBLE_OWNER,
                                       .target = character->id,
                                       .name = def->is.id,
                                       .message = is_won ? "won" : "lost",
                                       .amount = character->run.cleared});
    const uint32_t mark = world->firings.count;
    const struct act act = act_of(world, character, def);
    moment_raise(world, character, &(struct happening){MOMENT_RUN_END, .amount = is_won});
    moments_defer(&act, is_won ? &def->on_win : &def->on_lose);
    moments_flush(world, mark);
    honors_review(world, character); /* while what they may ask about is still there */
    clear_state(world, character);
}

void run_clear_stage(struct world *world, struct actor *character) {
    const struct run_state before = character->run;
    const struct run_stage *stage = run_next_stage(&before);
    if (stage) {
        character->run.cleared++;
        touch(world, character, CHANGE_RUN, VISIBLE_OWNER);
        holdings_changed(world, character);
        struct act act = act_of(world, character, before.def);
        actions_run(&act, &stage->rewards);
    }
    if (!run_next_stage(&character->run)) run_end(world, character, true);
}

struct start_arguments {
    const struct run_def *run;
};

static bool handle_start(const struct command *command, const void *given) {
    const struct run_def *def = ((const struct start_arguments *)given)->run;
    struct world *world = command->world;
    struct actor *character = command->actor;
    if (character->run.def)
        return refuse_with(command->error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("run", character->run.def->is.id)),
                           "you are on the run %s", character->run.def->is.id);
    struct act act = act_of(world, character, def);
    struct plan plan = {.asker = character, .overflows = true};
    if (!requirement_check(&act.scene, def->requirement, "run", &def->is, command->error) ||
        !plan_check(&plan, &act, &def->on_start, 1, command->error))
        return false;

    character->run = (struct run_state){def, .seed = (uint32_t)random_next(&world->random)};
    touch(world, character, CHANGE_RUN, VISIBLE_OWNER);
    reset_variables(world, character);
    instances_forget(world, character);
    holdings_changed(world, character);
    plan_run(&plan, &act, &def->on_start, 1);
    moment_raise(world, character, &(struct happening){MOMENT_RUN_START});
    return true;
}

const struct command_spec run_start_command = {
    .op = {"run.start", "Starts a run.", .keyed = true,
           .arguments = FIELDS({AT(start_arguments, run), FIELD_REF, "Which.", .required = true,
                                .kind = KIND_RUN})},
    .handle = handle_start,
};

static bool check_on_run(const struct command *command) {
    return command->actor->run.def ||
           refuse(command->error, ERROR_WRONG_STATE, "you are not on a run");
}

static bool handle_next(const struct command *command, const void *given) {
    (void)given;
    struct actor *character = command->actor;
    if (!check_on_run(command)) return false;
    const struct run_def *def = character->run.def;
    const struct run_stage *stage = run_next_stage(&character->run);
    const struct scene scene = scene_of(command->world, character);
    if (!def->stages.count)
        return refuse(command->error, ERROR_WRONG_STATE, "the run %s has no stages", def->is.id);
    if (stage && !requirement_check(&scene, stage->requirement, "stage",
                                    &(struct definition){.id = stage->id}, command->error))
        return false;
    const struct battle_def *battle = run_next_battle(&character->run);
    if (battle)
        return battle_start(command->world, battle,
                            &(struct battle_entry){character, .is_for_run = true}, command->error);
    run_clear_stage(command->world, character);
    return true;
}

const struct command_spec run_next_command = {
    .op = {"run.next",
           "Starts the battle of the run's next stage, or clears a stage that has none.",
           .keyed = true},
    .handle = handle_next,
};

static bool handle_abandon(const struct command *command, const void *given) {
    (void)given;
    if (!check_on_run(command)) return false;
    run_end(command->world, command->actor, false);
    return true;
}

const struct command_spec run_abandon_command = {
    .op = {"run.abandon", "Ends the run, as lost.", .keyed = true},
    .handle = handle_abandon,
    .when_dead = true,
};
