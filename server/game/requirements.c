#include "game/requirements.h"

bool requirement_check(const struct scene *scene, const struct formula *requirement,
                       const char *noun, const struct definition *owner, struct error *error) {
    if (formula_holds(requirement, scene)) return true;
    if (formula_names_a_secret(requirement, scene->content))
        return refuse_with(error, ERROR_REQUIREMENT_NOT_MET, DETAILS(TEXT_DETAIL(noun, owner->id)),
                           "you do not meet the requirement of %s", owner->id);
    return refuse_with(
        error, ERROR_REQUIREMENT_NOT_MET,
        DETAILS(TEXT_DETAIL(noun, owner->id), TEXT_DETAIL("requires", requirement->text)),
        "%s requires %s", owner->id, requirement->text);
}
