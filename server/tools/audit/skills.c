/* The audit's lines on skill trees. */
#include "tools/audit/audit.h"

struct tree_shape {
    uint32_t skills, joined, forks, roots;
};

/* A fork is a skill that leads on to two or more. */
static struct tree_shape shape_of(const struct content *game, const struct skill_tree_def *tree) {
    struct tree_shape shape = {0};
    uint32_t *followers = memory_new(game->skills.count, sizeof *followers);
    EACH_POINTER (skill, &game->skills) {
        EACH (need, &skill->needs) followers[((const struct skill_def *)need->of)->is.index]++;
    }
    EACH_POINTER (skill, &game->skills) {
        if (skill->tree != tree) continue;
        const bool is_reached_by_link = skill->links.count && !skill->start_for.count;
        shape.skills++;
        shape.joined += skill->needs.count || skill->links.count;
        shape.roots += !skill->needs.count && !is_reached_by_link;
        shape.forks += followers[skill->is.index] + skill->links.count - is_reached_by_link > 1;
    }
    free(followers);
    return shape;
}

enum audit_verdict audit_skill_trees(const struct audit *audit, struct finding *finding) {
    if (!audit->game->skills.count)
        return missing(finding, "there is no skill",
                       "add 'skill_trees', and 'skills' that are joined by 'needs' or 'links'");
    EACH_POINTER (tree, &audit->game->skill_trees) {
        const struct tree_shape shape = shape_of(audit->game, tree);
        notes_add(&finding->evidence, "%s: skills %u, starts %u, forks %u", tree->is.id,
                  shape.skills, shape.roots, shape.forks);
        if (!shape.joined)
            notes_add(&finding->gaps, "give %s skills that are joined by 'needs' or 'links'",
                      tree->is.id);
        else if (!shape.roots)
            notes_add(&finding->gaps, "give a skill of %s a 'start_for'", tree->is.id);
        else if (!shape.forks && shape.roots == 1)
            notes_add(&finding->gaps, "%s is one chain; give it a choice", tree->is.id);
    }
    return verdict_by_gaps(finding);
}

enum audit_verdict audit_respec(const struct audit *audit, struct finding *finding) {
    const struct respec_def *respec = &audit->game->game.respec;
    if (respec->policy == RESPEC_OFF)
        return missing(finding, "points cannot be taken back",
                       "set game.respec.policy to 'free' or 'priced'");
    if (respec->policy == RESPEC_FREE) notes_add(&finding->evidence, "it is free");
    else
        notes_add(&finding->evidence, "it costs %s %s", respec->price->text,
                  respec->currency->is.id);
    return VERDICT_DONE;
}
