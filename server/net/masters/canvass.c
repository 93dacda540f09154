#include "net/masters/canvass.h"

#include "net/masters/forwarding.h"

struct canvass {
    struct admin_call *call; /* NULL once that has gone */
    struct question question;
    int64_t waiting, unreached;
};

static void end(struct canvass *canvass) {
    struct admin_call *call = canvass->call;
    if (call) {
        const bool was_finished = call->is_finished;
        call->canvass = NULL;
        canvass->question.end(call, canvass->unreached);
        if (was_finished) forwarding_answer(call);
    }
    free(canvass);
}

static void on_answer(void *context, const json_t *answer) {
    struct canvass *canvass = context;
    if (!answer) canvass->unreached++;
    else if (canvass->call && canvass->question.hear) canvass->question.hear(canvass->call, answer);
    if (!--canvass->waiting) end(canvass);
}

void canvass_start(struct admin_call *call, struct question question) {
    struct hub *hub = call->hub;
    if (!cluster_has_others(hub)) {
        question.end(call, 0);
        return;
    }
    struct canvass *canvass = call->canvass = memory_new(1, sizeof *canvass);
    *canvass = (struct canvass){call, question};
    EACH (node, &cluster_roll(hub)->nodes) {
        if (node->epoch == cluster_epoch(hub)) continue;
        if (hub->is_stalled) {
            canvass->unreached++;
        } else {
            canvass->waiting++;
            post_ask(hub, node->epoch, question.kind, question.members, on_answer, canvass);
        }
    }
    if (!canvass->waiting) end(canvass);
}

void canvass_abandon(struct canvass *canvass) {
    canvass->call = NULL;
}

void canvass_write_unreached(struct admin_call *call, int64_t unreached) {
    if (unreached) write_integer(&call->result, "unreached", unreached);
}
