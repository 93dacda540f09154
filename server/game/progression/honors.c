#include "game/progression/honors.h"

#include "base/number.h"
#include "game/items/instances.h"
#include "game/logic/hooks.h"
#include "game/scene.h"

static bool is_achievement(const struct honor_def *def) {
    return def->is.kind == KIND_ACHIEVEMENT;
}

int64_t honors_earned_ms(const struct estate *estate, const struct honor_def *def) {
    const int64_t *earned = estate ? estate->honors[is_achievement(def)] : NULL;
    return earned ? earned[def->is.index] : 0;
}

void honors_restore(const struct content *content, struct estate *estate,
                    const struct honor_def *def, int64_t wall_ms) {
    int64_t **earned = &estate->honors[is_achievement(def)];
    if (!*earned) *earned = memory_new(content->kinds[def->is.kind].count, sizeof **earned);
    (*earned)[def->is.index] = whole_max(1, wall_ms);
}

void honors_grant(struct world *world, struct actor *character, const struct honor_def *def) {
    if (honors_earned_ms(character->estate, def)) return;
    honors_restore(world->content, character->estate, def, world_wall_ms(world));
    array_push(
        &world->honor_writes,
        (struct honor_write){character->account, def, honors_earned_ms(character->estate, def)});
    touch_key(world, character, is_achievement(def) ? CHANGE_ACHIEVEMENT : CHANGE_UNLOCK,
              VISIBLE_OWNER, def->is.index);
    report_event(world,
                 (struct event){.kind = is_achievement(def) ? EVENT_ACHIEVED : EVENT_UNLOCKED,
                                .visible = VISIBLE_OWNER,
                                .target = character->id,
                                .name = def->is.id});
    holdings_changed(world, character);
    moments_defer(&(struct act){.scene = scene_of(world, character), .origin = &def->is},
                  &def->rewards);
}

static void grant_if_due(struct world *world, struct actor *character,
                         const struct honor_def *def) {
    if (!def->when || honors_earned_ms(character->estate, def)) return;
    const struct scene scene = scene_of(world, character);
    if (formula_holds(def->when, &scene)) honors_grant(world, character, def);
}

void honors_review(struct world *world, struct actor *character) {
    EACH_POINTER (def, &world->content->unlocks) grant_if_due(world, character, def);
    EACH_POINTER (def, &world->content->achievements) grant_if_due(world, character, def);
}

static bool handle_play_time(const struct command *command, const void *given) {
    (void)given;
    write_integer(command->result, "account",
                  play_time_of_account_ms(command->world, command->actor));
    write_integer(command->result, "character",
                  play_time_of_character_ms(command->world, command->actor));
    return true;
}

const struct command_spec play_time_command = {
    .op = {"play_time", "Says how long the player has been in the world, in milliseconds.",
           .result = FIELDS(
               {RESULT("account"), FIELD_WHOLE, "With all its characters.", .required = true},
               {RESULT("character"), FIELD_WHOLE, "With this one.", .required = true})},
    .handle = handle_play_time,
    .when_dead = true,
    .is_query = true,
};
