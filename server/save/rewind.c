#include "save/rewind.h"

#include "base/json_reader.h"
#include "base/number.h"
#include "base/text.h"
#include "game/actor.h"

/* Of one definition. What is left over is one pile, in overflow. */
enum { NEW_STACKS_MAX = 256 };

/* What is known of one id, or of a currency if that is 0. */
struct trace {
    const char *def; /* as today's content has it */
    int64_t id;
    const struct item_record *saved_row, *held_row;
    int64_t saved, held, transferred;
    bool has_moved, is_elsewhere;
};

struct traces {
    struct trace *at;
    uint32_t count, capacity;
};

struct planner {
    const struct content *content;
    const struct character_record *character;
    struct rewind *rewind;
    ARRAY(struct item_record) items;
};

static struct trace trace_of(const struct content *content, int64_t id, const char *def) {
    const struct definition *today =
        content_find_saved(content, id ? KIND_ITEM : KIND_CURRENCY, def);
    return (struct trace){today ? today->id : def, id};
}

static void add_traces(struct traces *traces, const struct content *content,
                       const struct records *rows, bool is_saved) {
    EACH (row, &rows->list) {
        const struct item_record *item = row->fields;
        const struct wallet_record *wallet = row->fields;
        const struct ledger_record *sum = row->fields;
        struct trace trace = {0};
        if (row->table == TABLE_ITEMS) {
            trace = trace_of(content, item->id, item->def);
            *(is_saved ? &trace.saved_row : &trace.held_row) = item;
            *(is_saved ? &trace.saved : &trace.held) = item->count;
        } else if (row->table == TABLE_WALLETS) {
            trace = trace_of(content, 0, wallet->currency);
            *(is_saved ? &trace.saved : &trace.held) = wallet->amount;
        } else if (row->table == TABLE_LEDGER) {
            trace = trace_of(content, sum->item, sum->def);
            trace.transferred = sum->change;
            trace.has_moved = true;
        }
        if (trace.def) array_push(traces, trace);
    }
}

static int compare_kinds(const struct trace *a, const struct trace *b) {
    return !a->id != !b->id ? !b->id - !a->id : strcmp(a->def, b->def);
}

static int compare_traces(const void *left, const void *right) {
    const struct trace *a = left;
    const struct trace *b = right;
    const int kinds = compare_kinds(a, b);
    return kinds ? kinds : (a->id > b->id) - (a->id < b->id);
}

/* Leaves one for each id: currencies first, then by definition and id. */
static void merge_traces(struct traces *traces) {
    array_sort(traces, compare_traces);
    uint32_t count = 0;
    EACH (trace, traces) {
        if (!count || compare_traces(&traces->at[count - 1], trace)) {
            traces->at[count++] = *trace;
            continue;
        }
        struct trace *merged = &traces->at[count - 1];
        if (trace->saved_row) merged->saved_row = trace->saved_row;
        if (trace->held_row) merged->held_row = trace->held_row;
        merged->saved += trace->saved;
        merged->held += trace->held;
        merged->transferred += trace->transferred;
        merged->has_moved |= trace->has_moved;
        merged->is_elsewhere |= trace->is_elsewhere;
    }
    traces->count = count;
}

static void put_in_bag(struct item_record *item) {
    item->place = place_names[PLACE_BAG];
    item->slot = NULL;
    item->cell = -1; /* reading it finds it one */
    item->serial = 0;
}

static void plan_instance(struct planner *planner, struct holding *holding,
                          const struct trace *trace) {
    const int64_t due = trace->saved + trace->transferred;
    const struct item_record *row = trace->saved_row ? trace->saved_row : trace->held_row;
    if (due < 0) holding->shortfall -= due;
    if (due <= 0 || trace->is_elsewhere) {
        if (trace->held) array_push(&holding->removed, trace->id);
        return;
    }
    if (!row) {
        holding->lost += due;
        return;
    }
    struct item_record item = *row;
    item.def = trace->def;
    item.count = due;
    if (!trace->saved_row) put_in_bag(&item);
    if (!trace->held) array_push(&holding->returned, trace->id);
    array_push(&planner->items, item);
    holding->kept += due;
}

/* What can be passed on goes first: it is what must have gone. */
static void take_from_stacks(struct planner *planner, uint32_t first, int64_t count) {
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = planner->items.count; i-- > first;) {
            struct item_record *item = &planner->items.at[i];
            if (!pass && (item->bound || !text_equal(item->place, place_names[PLACE_BAG])))
                continue;
            const int64_t taken = whole_min(count, item->count);
            item->count -= taken;
            count -= taken;
        }
    }
}

static void add_to_stacks(struct planner *planner, uint32_t first, const char *def, int64_t stack,
                          int64_t count) {
    for (uint32_t i = first; i < planner->items.count; i++) {
        struct item_record *item = &planner->items.at[i];
        if (item->bound || !text_equal(item->place, place_names[PLACE_BAG])) continue;
        const int64_t added = whole_min(count, whole_max(0, stack - item->count));
        item->count += added;
        count -= added;
    }
    for (uint32_t made = 0; count && made <= NEW_STACKS_MAX; made++) {
        struct item_record item = {0, planner->character->account, planner->character->id, def,
                                   whole_min(count, made < NEW_STACKS_MAX ? stack : WHOLE_MAX)};
        put_in_bag(&item);
        if (made == NEW_STACKS_MAX) item.place = place_names[PLACE_OVERFLOW];
        count -= item.count;
        array_push(&planner->items, item);
    }
}

static bool is_rolled(const struct trace *trace) {
    return (trace->saved_row && trace->saved_row->roll) ||
           (trace->held_row && trace->held_row->roll);
}

static void plan_items(struct planner *planner, struct holding *holding, const struct trace *first,
                       const struct trace *end) {
    const struct item_def *def = content_find(planner->content, KIND_ITEM, first->def);
    bool stacks = def && def->stack > 1; /* or it did, under earlier content */
    for (const struct trace *trace = first; trace < end; trace++)
        stacks |= trace->saved > 1 || llabs(trace->transferred) > 1;
    for (const struct trace *trace = first; trace < end; trace++) {
        if (!stacks || is_rolled(trace)) plan_instance(planner, holding, trace);
    }
    const uint32_t first_stack = planner->items.count;
    int64_t saved = 0;
    int64_t transferred = 0;
    for (const struct trace *trace = first; stacks && trace < end; trace++) {
        if (is_rolled(trace)) continue;
        saved += trace->saved;
        transferred += trace->transferred;
        if (!trace->saved_row) continue;
        struct item_record item = *trace->saved_row;
        item.def = trace->def;
        /* Its id may have gone with it, to another holder or to the ground. */
        if (trace->is_elsewhere || (trace->has_moved && !trace->held)) item.id = 0;
        array_push(&planner->items, item);
    }
    if (transferred < 0) take_from_stacks(planner, first_stack, -transferred);
    else add_to_stacks(planner, first_stack, first->def, def ? def->stack : WHOLE_MAX, transferred);
    holding->kept += whole_max(0, saved + transferred);
    holding->shortfall += whole_max(0, -(saved + transferred));
}

static void plan_currency(struct planner *planner, struct holding *holding) {
    const int64_t due = holding->saved + holding->transferred;
    holding->kept = whole_min(whole_max(0, due), WHOLE_MAX);
    holding->shortfall = whole_max(0, -due);
    if (holding->kept)
        records_put(&planner->rewind->rows, TABLE_WALLETS,
                    &(struct wallet_record){planner->character->account, planner->character->id,
                                            holding->def, holding->kept});
}

static int compare_items(const void *left, const void *right) {
    const int64_t a = ((const struct item_record *)left)->id;
    const int64_t b = ((const struct item_record *)right)->id;
    return (a > b) - (a < b);
}

static void plan_holdings(struct planner *planner, const struct past *past,
                          const struct records *now, const struct transfers *transfers) {
    struct traces traces = {0};
    add_traces(&traces, planner->content, &past->rows, true);
    uint32_t next = 0;
    EACH (trace, &traces) {
        trace->is_elsewhere =
            next < transfers->elsewhere.count && transfers->elsewhere.at[next] == trace->id;
        next += trace->is_elsewhere;
    }
    add_traces(&traces, planner->content, now, false);
    add_traces(&traces, planner->content, &transfers->sums, false);
    merge_traces(&traces);
    for (uint32_t first = 0, end = 0; first < traces.count; first = end) {
        struct holding holding = {traces.at[first].def, !traces.at[first].id};
        for (; end < traces.count && !compare_kinds(&traces.at[first], &traces.at[end]); end++) {
            holding.saved += traces.at[end].saved;
            holding.held += traces.at[end].held;
            holding.transferred += traces.at[end].transferred;
        }
        if (holding.is_currency) plan_currency(planner, &holding);
        else plan_items(planner, &holding, traces.at + first, traces.at + end);
        array_push(&planner->rewind->holdings, holding);
    }
    array_sort(&planner->items, compare_items);
    EACH (item, &planner->items) {
        if (item->count) records_put(&planner->rewind->rows, TABLE_ITEMS, item);
    }
    array_free(&planner->items);
    array_free(&traces);
}

/* These are about the player, so going back must not undo them. The order of the other members is
 * kept. Returns a string to free. */
static char *carry_over(const char *saved_state, const char *state_now) {
    static const char *const members[] = {"muted", "blocked", "played"};
    json_t *saved = json_loads(saved_state, 0, NULL);
    json_t *now = json_loads(state_now, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json_t *value = json_object_get(now, members[i]);
        if (value) json_object_set(saved, members[i], value);
        else json_object_del(saved, members[i]);
    }
    char *state = json_dumps(saved, JSON_COMPACT);
    json_decref(saved);
    json_decref(now);
    return state ? state : memory_copy_text(saved_state);
}

static bool is_holding(const struct record *row) {
    return row->table == TABLE_ITEMS || row->table == TABLE_WALLETS;
}

struct rewind rewind_plan(const struct content *content, const struct past *past,
                          const struct records *now, const struct transfers *transfers,
                          const char *name, const char *folded_name) {
    struct rewind rewind = {0};
    struct character_record character = *past_character(past);
    const struct character_record *today = now->list.count ? now->list.at[0].fields : &character;
    char *state = carry_over(character.state, today->state);
    character.name = name;
    character.folded_name = folded_name;
    character.state = state;
    records_put(&rewind.rows, TABLE_CHARACTERS, &character);
    EACH (row, &past->rows.list) {
        if (row->table != TABLE_CHARACTERS && !is_holding(row))
            records_put(&rewind.rows, row->table, row->fields);
    }
    if (transfers)
        plan_holdings(&(struct planner){content, &character, &rewind}, past, now, transfers);
    EACH (row, &now->list) {
        if (!transfers && is_holding(row)) records_put(&rewind.rows, row->table, row->fields);
    }
    free(state);
    return rewind;
}

void rewind_free(struct rewind *rewind) {
    EACH (holding, &rewind->holdings) {
        array_free(&holding->returned);
        array_free(&holding->removed);
    }
    array_free(&rewind->holdings);
    records_free(&rewind->rows);
}
