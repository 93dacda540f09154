#include "tools/bench/bot.h"

#include <stdio.h>

#include "base/text.h"
#include "tools/bench/skim.h"
#include "tools/bench/wire.h"

enum { PROTOCOL = 1, NAME_BYTES = 64, QUOTED_BYTES_MAX = 200, REDIRECTS_MAX = 8 };

/* The codes with which the rules turn down a request. Any other means that something is wrong. */
static const enum error_code refusals[] = {
    ERROR_FORBIDDEN,           ERROR_NOT_FOUND,   ERROR_WRONG_STATE,
    ERROR_REQUIREMENT_NOT_MET, ERROR_ON_COOLDOWN, ERROR_NOT_ENOUGH,
    ERROR_OUT_OF_RANGE,        ERROR_BAG_FULL,    ERROR_LIMIT_REACHED,
};

static const char address_advice[] =
    ". All the bots have one address, so start the server with --set "
    "limits.connections_per_address=0 --set limits.logins_per_minute=0";

struct envelope {
    struct span seq, id, ok, result, error, state, reset, events;
};

void bot_start(struct swarm *swarm, struct bot *bot, uint32_t index) {
    *bot = (struct bot){.index = index,
                        .stage_began = wall_seconds(),
                        .mind.random = {hash_scramble(swarm->plan->seed) + index}};
    sight_reset(&bot->mind.sight);
    links_open(&swarm->links, &bot->link, "/");
}

void bot_free(struct bot *bot) {
    links_close(&bot->link);
    array_free(&bot->pending);
    sight_free(&bot->mind.sight);
}

static struct buffer *begin_request(struct swarm *swarm, struct bot *bot) {
    struct buffer *out = &swarm->request;
    out->length = 0;
    write_object(out, NULL);
    write_integer(out, "id", (int64_t)++bot->asked);
    return out;
}

static void send_request(struct swarm *swarm, struct bot *bot, const char *op) {
    write_text(&swarm->request, "op", op);
    write_object_end(&swarm->request);
    links_send(&swarm->links, &bot->link, WIRE_TEXT, buffer_span(&swarm->request));
}

static void fail_to_enter(struct swarm *swarm, const struct bot *bot, struct span cause,
                          const char *advice) {
    if (swarm->has_failed) return;
    swarm->has_failed = true;
    error_set(swarm->error, ERROR_FORBIDDEN, NULL, "bot %u of %u could not enter: %.*s%s",
              bot->index + 1, swarm->plan->bots,
              cause.length < QUOTED_BYTES_MAX ? (int)cause.length : QUOTED_BYTES_MAX,
              cause.length ? cause.bytes : "", advice);
}

/* It leaves the run, and whatever it was waiting for has failed. */
static void give_up(struct swarm *swarm, struct bot *bot, const char *code, struct span cause,
                    const char *advice) {
    struct tally *tally = swarm->tally;
    if (!bot->has_entered) fail_to_enter(swarm, bot, cause, advice);
    troubles_add(&tally->errors, "", text_span(code), cause);
    tally->lost++;
    EACH (pending, &bot->pending) tally->ops[pending->deed.kind].failed++;
    tally->all.failed += bot->pending.count;
    swarm->awaited -= bot->pending.count;
    bot->pending.count = 0;
    links_close(&bot->link);
}

/* A request that it was waiting for has been turned down by the move. */
static void redirect(struct swarm *swarm, struct bot *bot, struct span url) {
    const struct plan *plan = swarm->plan;
    struct error error;
    bot->node =
        other_nodes_find(&swarm->other_nodes, url, plan->ca_file, plan->patience_seconds, &error);
    if (!bot->node || ++bot->redirects > REDIRECTS_MAX) {
        give_up(swarm, bot, "redirect",
                text_span(bot->node ? "the nodes keep sending it on" : error.message), "");
        return;
    }
    struct tally *tally = swarm->tally;
    EACH (pending, &bot->pending) {
        tally->ops[pending->deed.kind].refused++;
        troubles_add(&tally->refusals, deed_ops[pending->deed.kind], text_span("redirect"),
                     text_span("its character went to another node first"));
    }
    tally->all.refused += bot->pending.count;
    tally->redirects++;
    swarm->awaited -= bot->pending.count;
    bot->pending.count = 0;
    links_close(&bot->link);
    array_push(&swarm->redirected, bot);
}

void bots_follow_redirects(struct swarm *swarm) {
    while (swarm->redirected.count) {
        struct bot *bot = swarm->redirected.at[--swarm->redirected.count];
        bot->stage = BOT_CONNECTING;
        bot->stage_began = wall_seconds();
        bot->seq = bot->asked = bot->answered = 0;
        links_open_at(&swarm->links, &bot->link, bot->node, "/");
    }
}

void bot_on_loss(struct links *links, struct link *link, const char *cause) {
    struct swarm *swarm = (struct swarm *)links;
    struct bot *bot = (struct bot *)link;
    const char *advice = "";
    if (strstr(cause, "your address")) advice = address_advice;
    else if (bot->stage == BOT_CONNECTING && !swarm->entered) advice = ". Is that the game port?";
    give_up(swarm, bot, "closed", text_span(cause), advice);
}

void bot_check_patience(struct swarm *swarm, struct bot *bot, double now) {
    if (bot->link.state == LINK_CLOSED || (bot->stage == BOT_IN && !bot->pending.count)) return;
    const double since = bot->stage == BOT_IN ? bot->pending.at[0].due : bot->stage_began;
    if (now - since < swarm->plan->patience_seconds) return;
    char cause[NAME_BYTES];
    snprintf(cause, sizeof cause, "no answer came in %g s", swarm->plan->patience_seconds);
    give_up(swarm, bot, "timeout", text_span(cause), "");
}

static void greet(struct swarm *swarm, struct bot *bot) {
    struct buffer *out = begin_request(swarm, bot);
    write_integer(out, "protocol", PROTOCOL);
    if (swarm->plan->build) write_text(out, "build", swarm->plan->build);
    send_request(swarm, bot, "hello");
}

static void log_in(struct swarm *swarm, struct bot *bot) {
    char device[NAME_BYTES];
    snprintf(device, sizeof device, "%s-%u", swarm->secret, bot->index);
    write_text(begin_request(swarm, bot), "device", device);
    send_request(swarm, bot, "auth.guest");
}

static void create_character(struct swarm *swarm, struct bot *bot) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "Bot %s %u", swarm->nickname, bot->index + 1);
    struct buffer *out = begin_request(swarm, bot);
    write_text(out, "name", name);
    const json_t *classes = swarm->lore->classes;
    const size_t count = json_array_size(classes);
    if (count)
        write_text(out, "class", json_string_value(json_array_get(classes, bot->index % count)));
    send_request(swarm, bot, "character.create");
}

static void enter(struct swarm *swarm, struct bot *bot, struct span result) {
    const struct span id = skim_text(skim_find(result, "character"));
    char *own = bot->mind.sight.id;
    if (!*own) snprintf(own, NUMBER_TEXT_BYTES, "%.*s", (int)id.length, id.length ? id.bytes : "");
    write_text(begin_request(swarm, bot), "character", own);
    send_request(swarm, bot, "character.enter");
}

static void take_next_step(struct swarm *swarm, struct bot *bot, struct span result) {
    bot->stage_began = wall_seconds();
    if (bot->stage == BOT_LOGGING_IN && *bot->mind.sight.id) bot->stage = BOT_CREATING;
    switch (++bot->stage) {
    case BOT_GREETING: greet(swarm, bot); return;
    case BOT_LOGGING_IN: log_in(swarm, bot); return;
    case BOT_CREATING: create_character(swarm, bot); return;
    case BOT_ENTERING: enter(swarm, bot, result); return;
    default: break;
    }
    swarm->entered += !bot->has_entered;
    bot->has_entered = true;
    bot->redirects = 0;
}

void bot_on_open(struct links *links, struct link *link) {
    take_next_step((struct swarm *)links, (struct bot *)link, (struct span){0});
}

static void hear_while_entering(struct swarm *swarm, struct bot *bot,
                                const struct envelope *reply) {
    if (span_is(reply->ok, "true")) {
        take_next_step(swarm, bot, reply->result);
        return;
    }
    if (span_is(skim_find(reply->error, "code"), "\"redirect\"")) {
        redirect(swarm, bot, skim_text(skim_find(skim_find(reply->error, "details"), "url")));
        return;
    }
    const bool is_limited = span_is(skim_find(reply->error, "code"), "\"rate_limited\"");
    const char *advice = is_limited && bot->stage == BOT_LOGGING_IN ? address_advice : "";
    if (span_is(skim_find(skim_find(reply->error, "details"), "reason"), "\"too_old\""))
        advice = ". The bots take theirs from --build";
    give_up(swarm, bot, "refused", skim_text(skim_find(reply->error, "message")), advice);
}

void bot_take_turn(struct swarm *swarm, struct bot *bot, double due) {
    if (bot->link.state == LINK_CLOSED || bot->stage != BOT_IN) return;
    const struct deed deed =
        mind_choose(&bot->mind, swarm->lore, &swarm->plan->mix, due, begin_request(swarm, bot));
    array_push(&bot->pending, (struct pending){deed, due});
    swarm->awaited++;
    swarm->tally->ops[deed.kind].sent++;
    swarm->tally->all.sent++;
    send_request(swarm, bot, deed_ops[deed.kind]);
}

static bool is_refusal(struct span code) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (span_is(code, error_specs[refusals[i]].name)) return true;
    }
    return false;
}

static void hear_in_play(struct swarm *swarm, struct bot *bot, const struct envelope *reply) {
    const struct pending pending = bot->pending.at[0];
    array_remove(&bot->pending, 0);
    swarm->awaited--;
    const bool ok = span_is(reply->ok, "true");
    const bool is_done = ok && mind_sees_done(&bot->mind, pending.deed, reply->result);
    struct span code = skim_text(skim_find(reply->error, "code"));
    struct span message = skim_text(skim_find(reply->error, "message"));
    if (ok) {
        code = text_span("no_effect");
        message = text_span("it was accepted, and neither the state nor the result shows it");
    }
    const bool is_refused = is_refusal(code);
    struct tally *tally = swarm->tally;
    if (!is_done)
        troubles_add(is_refused ? &tally->refusals : &tally->errors, deed_ops[pending.deed.kind],
                     code, message);
    const double wait = wall_seconds() - pending.due;
    struct op_tally *const counts[] = {&tally->ops[pending.deed.kind], &tally->all};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        counts[i]->accepted += is_done;
        counts[i]->refused += is_refused;
        counts[i]->failed += !is_done && !is_refused;
        latencies_add(&counts[i]->waits, wait);
    }
}

static bool open_envelope(struct span frame, struct envelope *envelope) {
    struct skim skim = skim_start(frame);
    while (skim_next(&skim)) {
        if (span_is(skim.key, "seq")) envelope->seq = skim.value;
        else if (span_is(skim.key, "state")) envelope->state = skim.value;
        else if (span_is(skim.key, "id")) envelope->id = skim.value;
        else if (span_is(skim.key, "ok")) envelope->ok = skim.value;
        else if (span_is(skim.key, "result")) envelope->result = skim.value;
        else if (span_is(skim.key, "error")) envelope->error = skim.value;
        else if (span_is(skim.key, "reset")) envelope->reset = skim.value;
        else if (span_is(skim.key, "events")) envelope->events = skim.value;
    }
    return !skim.is_broken;
}

static bool spells(struct span digits, uint64_t number) {
    char text[NUMBER_TEXT_BYTES];
    return span_is(digits, format_id(text, number));
}

/* No bytes at all if there is no such event. A player's text cannot match, since its quotes are
 * escaped. */
static struct span find_redirect(struct span events) {
    static const char opening[] = "{\"ev\":\"redirect\"";
    const char *event =
        events.bytes ? memmem(events.bytes, events.length, opening, strlen(opening)) : NULL;
    const char *end =
        event ? memchr(event, '}', events.length - (size_t)(event - events.bytes)) : NULL;
    if (!end) return (struct span){0};
    return skim_text(skim_find((struct span){event, (size_t)(end + 1 - event)}, "url"));
}

/* Returns the code for what is wrong with the frame, or NULL. */
static const char *take_frame(struct swarm *swarm, struct bot *bot, struct span frame) {
    struct envelope envelope = {0};
    if (!open_envelope(frame, &envelope)) return "bad_frame";
    if (!spells(envelope.seq, ++bot->seq)) return "lost_frame";
    if (span_is(envelope.reset, "true")) sight_reset(&bot->mind.sight);
    if (envelope.state.bytes &&
        !sight_patch(&bot->mind.sight, swarm->lore, envelope.state, &swarm->scratch))
        return "bad_frame";
    if (envelope.id.bytes) {
        if (bot->answered == bot->asked || !spells(envelope.id, ++bot->answered))
            return "out_of_turn";
        (bot->stage == BOT_IN ? hear_in_play : hear_while_entering)(swarm, bot, &envelope);
    }
    const struct span url = find_redirect(envelope.events);
    if (url.bytes && bot->link.state != LINK_CLOSED) redirect(swarm, bot, url);
    return NULL;
}

void bot_on_message(struct links *links, struct link *link, struct span message) {
    struct swarm *swarm = (struct swarm *)links;
    swarm->tally->frames++;
    swarm->tally->bytes += message.length;
    const char *fault = take_frame(swarm, (struct bot *)link, message);
    if (fault)
        give_up(swarm, (struct bot *)link, fault, message, " (a frame that breaks the protocol)");
}
