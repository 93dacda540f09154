#include "game/items/arranging.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/items/bag.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/world/reach.h"

enum container_choice { TO_ITS_OWN, TO_BAG, TO_STASH };

struct arrangement {
    struct item_choice item;
    enum container_choice to;
    int64_t cell, count; /* a cell of -1 is none */
};

#define CELL_FIELD(text) \
    { AT(arrangement, cell), FIELD_WHOLE, (text), .max = BAG_SLOTS_MAX, .absent_is_negative = true }

static bool check_stash(const struct command *command) {
    static const struct definition stash = {.id = "stash"};
    const struct stash_def *def = &command->world->content->game.stash;
    if (!def->container.height)
        return refuse(command->error, ERROR_FORBIDDEN, "this game has no stash");
    const struct scene scene = scene_of(command->world, command->actor);
    return reach_check_near(command->world, command->actor, def->keeper, command->error) &&
           requirement_check(&scene, def->requirement, "place", &stash, command->error);
}

/* A definition's id means a stack in the bag before one in the stash, unless it goes to the bag. */
static struct item *choose(const struct command *command, const struct arrangement *arguments) {
    struct error none;
    struct item *stashed = item_choose(command->actor, arguments->item, PLACE_STASH, &none);
    if (stashed && arguments->to == TO_BAG) return stashed;
    struct item *carried = item_choose(command->actor, arguments->item, PLACE_BAG, command->error);
    return carried ? carried : stashed;
}

/* Finds the item and `*place`, where it is to go. */
static struct item *check_arrangement(const struct command *command,
                                      const struct arrangement *arguments, enum place *place) {
    struct item *item = choose(command, arguments);
    if (!item ||
        (item->place != PLACE_STASH && !item_check_can_part(item, "moved", false, command->error)))
        return NULL;
    *place = arguments->to == TO_ITS_OWN ? item->place
             : arguments->to == TO_BAG   ? PLACE_BAG
                                         : PLACE_STASH;
    if ((*place == PLACE_STASH || item->place == PLACE_STASH) && !check_stash(command)) return NULL;
    if (*place == PLACE_STASH && item->place != PLACE_STASH && item->def->of_run) {
        error_set(command->error, ERROR_FORBIDDEN,
                  DETAILS(TEXT_DETAIL("item", item->def->is.id), TEXT_DETAIL("reason", "run")),
                  "that %s ends with the run, and cannot be stashed", item->def->is.id);
        return NULL;
    }
    if (arguments->cell < 0 || cells_contain(container_of(command->world->content, *place),
                                             item->def, (uint32_t)arguments->cell))
        return item;
    error_set(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "cell")),
              "at cell %" PRId64 ", that %s would not be inside your %s", arguments->cell,
              item->def->is.id, place_names[*place]);
    return NULL;
}

static bool refuse_no_room(const struct command *command, const struct item *item,
                           enum place place) {
    return refuse_with(
        command->error, ERROR_BAG_FULL,
        DETAILS(TEXT_DETAIL("item", item->def->is.id), TEXT_DETAIL("place", place_names[place])),
        "there is no room for that %s there in your %s", item->def->is.id, place_names[place]);
}

/* The first that it would overlap there, or NULL. `*count` is how many there are. */
static struct item *find_in_the_way(const struct command *command, const struct item *item,
                                    enum place place, uint32_t cell, uint32_t *count) {
    const struct container_def *container = container_of(command->world->content, place);
    struct item_list *list =
        place == PLACE_STASH ? &command->actor->estate->stash : &command->actor->items;
    struct item *first = NULL;
    EACH (other, list) {
        if (!cells_overlap(container, item->def, cell, other) || other->place != place ||
            other == item)
            continue;
        if (!(*count)++) first = other;
    }
    return first;
}

static void merge(const struct command *command, struct item *from, struct item *onto) {
    const int64_t moved = whole_min(from->count, whole_max(0, onto->def->stack - onto->count));
    item_set_count(command->world, command->actor, onto, onto->count + moved);
    item_set_count(command->world, command->actor, from, from->count - moved);
}

static bool swap(const struct command *command, struct item *item, struct item *other,
                 uint32_t cell) {
    const struct item was = *item;
    const struct item other_was = *other;
    if (container_of(command->world->content, was.place)->grid.given ||
        container_of(command->world->content, other_was.place)->grid.given) {
        struct cells there = cells_of(command->world, command->actor, other_was.place, item, other);
        struct cells here = cells_of(command->world, command->actor, was.place, item, other);
        if (!cells_claim(&there, was.def, cell))
            return refuse_no_room(command, item, other_was.place);
        if (!cells_claim(was.place == other_was.place ? &there : &here, other_was.def,
                         was.position))
            return refuse_no_room(command, other, was.place);
    }
    item_move(command->world, command->actor, item, other_was.place, cell);
    item_move(command->world, command->actor, item_find(command->actor, other_was.id), was.place,
              was.position);
    return true;
}

static bool move_anywhere(const struct command *command, const struct item *item,
                          enum place place) {
    if (place == item->place) return true;
    if (bag_room_in(command->world, command->actor, item, place) < item->count)
        return refuse_no_room(command, item, place);
    bag_stow(command->world, command->actor, item->id, place);
    return true;
}

static bool move_to_cell(const struct command *command, struct item *item, enum place place,
                         uint32_t cell) {
    uint32_t in_the_way = 0;
    if (place == item->place && cell == item->position) return true;
    struct item *other = find_in_the_way(command, item, place, cell, &in_the_way);
    if (in_the_way > 1) return refuse_no_room(command, item, place);
    if (!other) item_move(command->world, command->actor, item, place, cell);
    else if (items_stack(item, other)) merge(command, item, other);
    else return swap(command, item, other, cell);
    return true;
}

static bool handle_move(const struct command *command, const void *given) {
    const struct arrangement *arguments = given;
    enum place place = PLACE_BAG;
    if (arguments->cell < 0 && !arguments->to)
        return refuse(command->error, ERROR_BAD_REQUEST,
                      "item.move needs a 'cell', a 'to' or both");
    struct item *item = check_arrangement(command, arguments, &place);
    if (!item) return false;
    /* Within the bag, the character holds what it held. */
    const bool changes_holdings = place != item->place || command->actor->trade;
    if (!(arguments->cell < 0 ? move_anywhere(command, item, place)
                              : move_to_cell(command, item, place, (uint32_t)arguments->cell)))
        return false;
    if (changes_holdings) holdings_changed(command->world, command->actor);
    return true;
}

#define TO_FIELD \
    { \
        AT(arrangement, to), FIELD_CHOICE, "By default, where it is.", \
            .choices = CHOICES("same", "bag", "stash") \
    }

const struct command_spec item_move_command = {
    .op = {"item.move",
           "Moves a stack. Onto itself, nothing happens; onto a like stack, it fills that and "
           "leaves the rest; onto one other, they swap.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(arrangement, item), FIELD_ITEM, "In the bag or the stash.", .required = true},
               TO_FIELD,
               CELL_FIELD("For its top left corner. With none, it fills like stacks and then the "
                          "first free place."))},
    .handle = handle_move,
    .when_dead = true,
};

static bool handle_split(const struct command *command, const void *given) {
    const struct arrangement *arguments = given;
    enum place place = PLACE_BAG;
    struct item *item = check_arrangement(command, arguments, &place);
    if (!item || !item_check_count(item, arguments->count, command->error)) return false;
    if (arguments->count == item->count)
        return refuse_with(command->error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("field", "count")),
                           "that is the whole stack; use item.move");
    struct cells cells = cells_of(command->world, command->actor, place, NULL, NULL);
    const uint32_t cell =
        arguments->cell < 0 ? cells_claim_first(&cells, item->def) : (uint32_t)arguments->cell;
    if (cell == NO_CELL || (arguments->cell >= 0 && !cells_claim(&cells, item->def, cell)))
        return refuse_no_room(command, item, place);

    struct item *part =
        item_insert(command->world, command->actor,
                    item_extract(command->world, command->actor, item, arguments->count));
    write_id(command->result, "item",
             item_move(command->world, command->actor, part, place, cell)->id);
    holdings_changed(command->world, command->actor);
    return true;
}

const struct command_spec item_split_command = {
    .op = {"item.split", "Makes a new stack of a part of one.", .keyed = true,
           .arguments = FIELDS(
               {AT(arrangement, item), FIELD_ITEM, "In the bag or the stash.", .required = true},
               {AT(arrangement, count), FIELD_WHOLE, "How many; fewer than all.", .required = true,
                .min = 1},
               TO_FIELD, CELL_FIELD("A free one. With none, the first.")),
           .result = FIELDS({RESULT("item"), FIELD_ID, "The new stack.", .required = true})},
    .handle = handle_split,
    .when_dead = true,
};
