#include "protocol/progress_state.h"

#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/progression/runs.h"
#include "game/progression/skills.h"

SHARED_WRITER(write_skill_points) {
    if (patch->world->content->skills.count) write_integer(out, name, skills_unspent(patch->actor));
}

SHARED_WRITER(write_skill) {
    const struct skill_def *def = patch->world->content->skills.at[change->key];
    const int64_t rank = skills_rank(patch->actor, def);
    if (rank) write_integer(out, def->is.id, rank);
    else write_absent(out, patch, def->is.id);
}

SHARED_WRITER(write_synergies) {
    const struct content *content = patch->world->content;
    if (!content->synergies.count) return;
    write_array(out, name);
    EACH_POINTER (synergy, &content->synergies) {
        if (aspects_have_synergy(content, patch->actor, synergy))
            write_text(out, NULL, synergy->is.id);
    }
    write_array_end(out);
}

SHARED_WRITER(write_aspect) {
    const struct item_def *def = patch->world->content->items.at[change->key];
    const struct mastery mastery = aspects_mastery(patch->actor, def);
    if (!mastery.def) {
        write_absent(out, patch, def->is.id);
        return;
    }
    write_object(out, def->is.id);
    write_integer(out, "tier", mastery.tier);
    write_integer(out, "xp", mastery.xp);
    write_object_end(out);
}

SHARED_WRITER(write_honor) {
    const struct content *content = patch->world->content;
    const struct honor_def *def =
        (change->kind == CHANGE_UNLOCK ? content->unlocks.at
                                       : content->achievements.at)[change->key];
    const int64_t earned_ms = honors_earned_ms(patch->actor->estate, def);
    if (earned_ms) write_integer(out, def->is.id, earned_ms);
}

static void write_units(struct buffer *out, const char *name, const struct actor *leader,
                        bool is_active) {
    write_array(out, name);
    EACH_POINTER (unit, &leader->units) {
        if (unit->is_active == is_active) write_id(out, NULL, unit->id);
    }
    write_array_end(out);
}

SHARED_WRITER(write_roster) {
    if (!patch->world->content->game.roster.max && !patch->actor->units.count) return;
    write_object(out, name);
    write_units(out, "active", patch->actor, true);
    write_units(out, "reserve", patch->actor, false);
    write_object_end(out);
}

SHARED_WRITER(write_run) {
    const struct run_state *run = &patch->actor->run;
    if (!run->def) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_text(out, "def", run->def->is.id);
    write_integer(out, "cleared", run->cleared);
    write_integer(out, "stages", run->def->stages.count);
    if (run_next_stage(run)) write_text(out, "stage", run_next_stage(run)->id);
    else write_absent(out, patch, "stage");
    if (run_next_battle(run)) write_text(out, "battle", run_next_battle(run)->is.id);
    else write_absent(out, patch, "battle");
    write_object_end(out);
}
