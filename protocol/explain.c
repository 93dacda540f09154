/* How a stat or a hit comes about. */
#include "base/number.h"
#include "content/kinds.h"
#include "game/stats/modifiers.h"
#include "game/world/stealth.h"
#include "protocol/queries.h"

enum { SHOWN_DECIMALS = 9 };

static void write_shown(struct buffer *out, const char *key, double number) {
    write_number(out, key, number_round_to(number, SHOWN_DECIMALS));
}

static bool is_hidden(const struct grant_source *source) {
    if (source->kind == SOURCE_STATE) return !definition_is_shown(KIND_GRAPH, source->def);
    return source->effect && !definition_is_shown(KIND_EFFECT, source->def);
}

static void write_contribution(struct buffer *out, const struct contribution *contribution) {
    static const char *const source_names[] = {
        [SOURCE_GAME] = "game",       [SOURCE_FACTION] = "faction", [SOURCE_ACTOR] = "actor",
        [SOURCE_STATE] = "graph",     [SOURCE_ITEM] = "item",       [SOURCE_EFFECT] = "effect",
        [SOURCE_PASSIVE] = "ability", [SOURCE_BATTLE] = "battle",   [SOURCE_SKILL] = "skill"};
    const struct grant_source *source = &contribution->source;
    const bool hidden = is_hidden(source);
    write_object(out, NULL);
    write_text(out, "from",
               hidden                        ? "hidden"
               : source->kind == SOURCE_GEAR ? kind_specs[source->def->kind].noun
                                             : source_names[source->kind]);
    write_text(out, "source", hidden ? "hidden" : source->def ? source->def->id : "game");
    if (source->instance && !hidden) write_id(out, "instance", source->instance);
    write_text(out, "kind", modifier_kind_names[contribution->kind]);
    write_shown(out, "value", contribution->value);
    if (contribution->is_outdone) write_bool(out, "outdone", true);
    write_object_end(out);
}

/* Leaves out a step that changes nothing, but for the first. */
static void write_step(struct buffer *out, const char *name, double *running, double value,
                       bool always) {
    if (!always && number_compare(value, *running) == 0) return;
    write_object(out, NULL);
    write_text(out, "step", name);
    write_shown(out, "change", value - *running);
    write_shown(out, "value", value);
    write_object_end(out);
    *running = value;
}

static void write_steps(struct buffer *out, struct stat_base base,
                        const struct stat_working *working) {
    const double flat = base.own + base.allocated + base.growth + working->flat;
    double running = 0;
    write_array(out, "steps");
    write_step(out, "base", &running, base.own, true);
    write_step(out, "allocated", &running, base.own + base.allocated, false);
    write_step(out, "growth", &running, base.own + base.allocated + base.growth, false);
    write_step(out, "flat", &running, flat, false);
    write_step(out, "increased", &running, flat * working->increased, false);
    write_step(out, "more", &running, flat * working->increased * working->more, false);
    write_step(out, "override", &running, working->modified, false);
    write_step(out, working->limited < running ? "max" : "min", &running, working->limited, false);
    write_step(out, "round", &running, working->value, false);
    write_array_end(out);
}

static void explain_stat(const struct command *command, const struct stat_def *stat,
                         const struct traits *traits) {
    struct world *world = command->world;
    const struct stat_base base = stat_work_out_base(world, command->actor, stat, traits);
    const struct stat_working working = stat_work_out(world, command->actor, stat, traits);
    struct buffer *out = command->result;
    write_number(out, "value", working.value);
    write_shown(out, "base", base.own + base.allocated + base.growth);
    write_array(out, "modifiers");
    for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < working.count; i++) {
            if (working.contributions[i].kind == kind)
                write_contribution(out, &working.contributions[i]);
        }
    }
    write_array_end(out);
    write_steps(out, base, &working);
}

/* Returns the hit after the last stage. */
static double write_stages(struct buffer *out, const struct hit_record *hit) {
    double total = 0;
    write_array(out, "steps");
    for (uint32_t i = 0; i < hit->steps.count;) {
        const struct hit_step *first = &hit->steps.at[i];
        const double before = total;
        write_object(out, NULL);
        write_text(out, "step", first->stage);
        write_object(out, "parts");
        for (total = 0; i < hit->steps.count && hit->steps.at[i].number == first->number; i++) {
            write_shown(out, hit->steps.at[i].type->is.id, hit->steps.at[i].amount);
            total += hit->steps.at[i].amount;
        }
        write_object_end(out);
        write_shown(out, "change", total - before);
        write_shown(out, "value", total);
        write_object_end(out);
    }
    write_array_end(out);
    return total;
}

static bool may_name(const struct command *command, actor_id id) {
    const struct actor *other = actor_find(command->world, id);
    return id && (!other || actor_perceives(command->world, command->actor, other));
}

static bool explain_hit(const struct command *command, unsigned which) {
    const struct hit_record *hit =
        command->actor->last_hits ? &command->actor->last_hits[which] : NULL;
    if (!command->world->content->game.damage.explain)
        return refuse(command->error, ERROR_FORBIDDEN, "this game does not explain hits");
    if (!hit || !hit->steps.count)
        return refuse(command->error, ERROR_NOT_FOUND, "you have %s no hit yet",
                      which ? "taken" : "dealt");
    struct buffer *out = command->result;
    write_shown(out, "value", write_stages(out, hit));
    if (may_name(command, hit->source)) write_id(out, "source", hit->source);
    if (may_name(command, hit->target)) write_id(out, "target", hit->target);
    if (hit->ability) write_text(out, "ability", hit->ability);
    if (hit->missed) write_bool(out, "missed", true);
    if (hit->crit) write_bool(out, "crit", true);
    return true;
}

struct explain_arguments {
    const struct stat_def *stat;
    const struct ability_def *ability;
    unsigned hit;
};

static bool handle_explain(const struct command *command, const void *given) {
    const struct explain_arguments *arguments = given;
    if (!arguments->stat == !arguments->hit)
        return refuse_with(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "stat")),
                           "explain needs either 'stat' or 'hit'");
    if (arguments->hit) return explain_hit(command, arguments->hit - 1);
    explain_stat(command, arguments->stat, &(struct traits){arguments->ability});
    return true;
}

const struct command_spec explain_command = {
    .op = {"explain", "Says how one of the character's stats, or its last hit, comes about.",
           .arguments = FIELDS(
               {AT(explain_arguments, stat), FIELD_REF, "A stat.", .kind = KIND_STAT},
               {AT(explain_arguments, ability), FIELD_REF,
                "With the modifiers that are scoped to this ability.", .kind = KIND_ABILITY},
               {AT(explain_arguments, hit), FIELD_CHOICE, "Or the last hit that it dealt or took.",
                .choices = CHOICES("none", "dealt", "taken")},
               UNIT_FIELD),
           .result = FIELDS(
               {RESULT("value"), FIELD_NUMBER, "The stat or the hit.", .required = true},
               {RESULT("steps"), FIELD_JSON,
                "A list of `step`, `change` and the `value` after it; a hit's also have `parts`. "
                "The changes add up to the value.",
                .required = true},
               {RESULT("base"), FIELD_NUMBER,
                "Stat: before modifiers, with allocated points and growth."},
               {RESULT("modifiers"), FIELD_JSON,
                "Stat: a list of `from` (`game`, `faction`, `actor`, `graph`, `item`, `affix`, "
                "`set`, `synergy`, `skill`, `battle`, `effect`, "
                "`ability` or `hidden`), `source` (its definition), `instance`, `kind`, `value`, "
                "and `outdone` if a stronger one of its group counts instead."},
               {RESULT("source"), FIELD_ID, "Hit: who dealt it."},
               {RESULT("target"), FIELD_ID, "Hit: who took it."},
               {RESULT("ability"), FIELD_TEXT, "Hit: by what."},
               {RESULT("missed"), FIELD_BOOL, "Hit."}, {RESULT("crit"), FIELD_BOOL, "Hit."})},
    .handle = handle_explain,
    .when_dead = true,
    .is_query = true,
};
