#include "net/nodes/post.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"
#include "net/hub.h"
#include "net/masters/letters.h"
#include "net/nodes/handover.h"
#include "net/nodes/visits.h"
#include "net/social/social.h"

#define ANSWER "answer"

/* Each group ends with a zeroed one. */
static const struct letter_kind *const kind_groups[] = {
    handover_letters,
    master_letters,
    visit_letters,
    social_letters,
};

struct question {
    uint64_t ticket, node;
    uint64_t commit; /* that has its letter */
    int64_t due_ms;
    answer_callback *callback;
    void *context;
};

struct post {
    struct id_map questions;
    uint64_t last_ticket;
    int64_t review_due_ms;
    struct buffer text;
};

struct post *post_new(void) {
    return memory_new(1, sizeof(struct post));
}

void post_free(struct post *post) {
    id_map_free(&post->questions);
    buffer_free(&post->text);
    free(post);
}

uint64_t letter_read_id(const json_t *value) {
    const char *digits = json_string_value(value);
    uint64_t id = 0;
    return digits && text_to_unsigned(digits, &id) ? id : 0;
}

uint64_t letter_id(const json_t *body, const char *key) {
    return letter_read_id(json_object_get(body, key));
}

/* An answer with no `with` says that the question was not understood, or its answer too long. */
static bool put(struct hub *hub, struct sender to, const char *kind, const struct span *members) {
    struct buffer *text = &hub->cluster->post->text;
    if (members && members->length > LETTER_BYTES_MAX) {
        log_error("did not send a letter of %zu bytes to another node: %s", members->length, kind);
        return false;
    }
    text->length = 0;
    write_object(text, NULL);
    if (to.ticket) write_id(text, "ticket", to.ticket);
    if (members) {
        write_object(text, "with");
        buffer_add(text, members->bytes, members->length);
        write_object_end(text);
    }
    write_object_end(text);
    records_add_deed(&hub->realm.vault->pending,
                     (struct deed){DEED_LETTER, to.node, .name = kind, .body = buffer_text(text)});
    return true;
}

void post_send(struct hub *hub, uint64_t to, const char *kind, struct span members) {
    if (hub->cluster) put(hub, (struct sender){to}, kind, &members);
}

void post_ask(struct hub *hub, uint64_t to, const char *kind, struct span members,
              answer_callback *callback, void *context) {
    struct post *post = hub->cluster->post;
    struct question question = {++post->last_ticket, to, hub->realm.vault->next_commit,
                                .callback = callback, .context = context};
    if (post->questions.count < QUESTIONS_WAITING_MAX && !hub->is_stopping &&
        put(hub, (struct sender){to, question.ticket}, kind, &members))
        question.due_ms = hub_clock_ms(hub) + cluster_patience_ms(hub);
    if (question.due_ms < post->review_due_ms) post->review_due_ms = question.due_ms;
    id_map_put(&post->questions, question.ticket, memory_copy(&question, sizeof question));
}

void post_answer(struct hub *hub, struct sender sender, struct span members) {
    if (sender.ticket && !put(hub, sender, ANSWER, &members)) put(hub, sender, ANSWER, NULL);
}

static void conclude(struct post *post, struct question *question, const json_t *answer) {
    id_map_remove(&post->questions, question->ticket);
    question->callback(question->context, answer);
    free(question);
}

static const struct letter_kind *find_kind(const char *name) {
    for (size_t i = 0; i < COUNT_OF(kind_groups); i++) {
        for (const struct letter_kind *kind = kind_groups[i]; kind->name; kind++) {
            if (text_equal(kind->name, name)) return kind;
        }
    }
    return NULL;
}

static void read_letter(struct hub *hub, const struct letter *letter, const json_t *whole) {
    struct post *post = hub->cluster->post;
    const struct sender sender = {letter->from, letter_id(whole, "ticket")};
    const json_t *body = json_object_get(whole, "with");
    if (!json_is_object(body)) body = NULL;
    if (text_equal(letter->kind, ANSWER)) {
        struct question *question = id_map_get(&post->questions, sender.ticket);
        if (question && question->node == sender.node) conclude(post, question, body);
        return;
    }
    const struct letter_kind *kind = body ? find_kind(letter->kind) : NULL;
    if (kind) {
        kind->read(hub, sender, body);
        return;
    }
    log_warning("did not understand a letter from node %" PRIu64 ": %.80s", sender.node,
                letter->kind);
    if (sender.ticket) put(hub, sender, ANSWER, NULL);
}

/* A roll shows that no answer will come only if it is later than the question, whose node may be
 * new, and has left no letter for the next. */
void post_deliver(struct hub *hub, const struct roll *roll) {
    struct post *post = hub->cluster->post;
    struct arena arena = {0};
    json_error_t problem;
    if (roll->letters.count) hub_catch_up(hub);
    EACH (letter, &roll->letters) {
        read_letter(hub, letter, read_json(&arena, text_span(letter->body), &problem));
        arena_reset(&arena);
    }
    arena_free(&arena);
    uint32_t cursor = 0;
    bool needs_roll = false;
    for (struct question *question = NULL; (question = id_map_next(&post->questions, &cursor));) {
        if (cluster_find_node(hub, question->node)) continue;
        if (roll->last_commit >= question->commit && !roll->may_have_left_letters)
            question->due_ms = post->review_due_ms = 0;
        else needs_roll |= hub->realm.vault->committed >= question->commit;
    }
    if (needs_roll) cluster_prompt(hub);
}

void post_review(struct hub *hub) {
    struct post *post = hub->cluster->post;
    const int64_t clock_ms = hub->is_stopping ? INT64_MAX : hub_clock_ms(hub);
    if (clock_ms < post->review_due_ms) return;
    ARRAY(struct question *) overdue = {0};
    uint32_t cursor = 0;
    post->review_due_ms = INT64_MAX;
    for (struct question *question = NULL; (question = id_map_next(&post->questions, &cursor));) {
        if (question->due_ms <= clock_ms) array_push(&overdue, question);
        else if (question->due_ms < post->review_due_ms) post->review_due_ms = question->due_ms;
    }
    EACH_POINTER (question, &overdue) conclude(post, question, NULL);
    array_free(&overdue);
}
