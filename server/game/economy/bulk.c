#include "game/economy/bulk.h"

#include "game/actions/catalog.h"

bool bulk_term_varies(const struct formula *term) {
    return term && (term->uses & (USES_ROLES | USES_MOMENT));
}

bool bulk_refuse(const char *id, struct error *error) {
    return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "count")),
                       "one %s may change the terms of the next; ask for one at a time", id);
}

static bool plan_varies(const struct script *actions) {
    EACH (action, actions) {
        if (action->spec->check && bulk_term_varies(action->when)) return true;
        if ((action->spec == &give_action || action->spec == &take_action) &&
            bulk_term_varies(((const struct goods *)action->arguments)->count))
            return true;
    }
    return false;
}

bool bulk_check_actions(const char *id, const struct script *actions, bool terms_vary,
                        int64_t count, struct error *error) {
    if (count > 1 && actions->count && (terms_vary || plan_varies(actions)))
        return bulk_refuse(id, error);
    return count * actions->count <= STEP_WORK_MAX / 2 ||
           refuse(error, ERROR_LIMIT_REACHED, "ask for fewer of %s at once", id);
}
