#include "game/abilities/cast_commands.h"

#include "game/abilities/auto_attack.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"

static bool handle_cast(const struct command *command, const void *given) {
    struct cast cast = *(const struct cast *)given;
    bool queued = false;
    if (!cast_check_known(command->world, command->actor, cast.ability, command->error) ||
        !cast_take_aim(command->world, command->actor, &cast, command->error) ||
        !casting_request(command->world, command->actor, &cast, &queued, command->error))
        return false;
    write_bool(command->result, "queued", queued);
    return true;
}

const struct command_spec cast_command = {
    .op = {"cast",
           "Uses an ability. During another cast it is queued, replacing any queued before, and is "
           "checked when its turn comes.",
           .keyed = true,
           .arguments = FIELDS({AT(cast, ability), FIELD_REF, "One that the character has.",
                                .required = true, .kind = KIND_ABILITY},
                               {AT(cast, target), FIELD_ID,
                                "The actor to aim at. An ability on `self` ignores it; one on a "
                                "`point` or a `direction` takes where it stands."},
                               {NAMED("pos", cast, aim), FIELD_POINT,
                                "The point to aim at, or towards. With neither, a `direction` is "
                                "the character's facing."},
                               UNIT_FIELD),
           .result =
               FIELDS({RESULT("queued"), FIELD_BOOL, "It has yet to start.", .required = true})},
    .handle = handle_cast,
    .in_battle = BATTLE_DEED,
};

static bool handle_stop(const struct command *command, const void *given) {
    (void)given;
    auto_attack_stop(command->world, command->actor);
    casting_interrupt(command->world, command->actor, "stop");
    command->actor->queued = (struct cast){0};
    return true;
}

const struct command_spec cast_stop_command = {
    .op = {"cast.stop", "Ends what `interrupt` would, the queued cast and the auto-attack, if "
                        "there are any. Nothing is refunded."},
    .handle = handle_stop,
    .when_dead = true,
};
