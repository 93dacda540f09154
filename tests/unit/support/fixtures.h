/* Games, requests and JSON for tests. To spare the backslashes, the JSON that these functions take
 * is written with ' for ", and with ` for '. */
#pragma once

#include "tests/unit/support/suite.h"
#include "tools/scenario/stage.h"

/* Returns text to free. */
char *with_real_quotes(const char *text);
json_t *given_json(const char *text);
/* The same, with sorted keys. */
char *json_as_text(const json_t *value);

/* Neither the order of keys nor the spelling of numbers counts. NULL is null. */
#define assert_json(value, expected) assert_json_at(__FILE__, __LINE__, (value), (expected))
void assert_json_at(const char *file, int line, const json_t *value, const char *expected);

/* As the file game.json. NULL if it has an error. */
struct content *try_to_load(const char *text, struct problems *problems);
struct content *given_content(const char *text);

struct stage *given_a_stage(const char *game);
struct player *given_a_player(struct stage *stage, const char *name);
/* Frees its content too. */
void stage_destroy(struct stage *stage);

/* `text` is a request without its `id`. */
bool try_request(struct stage *stage, struct player *player, const char *text, struct error *error);
/* `text` is a list of actions, as an operator would send it. */
bool try_actions(struct stage *stage, struct player *player, const char *text, struct error *error);
/* Both fail the test on a refusal. */
void when_asking(struct stage *stage, struct player *player, const char *text);
void when_running(struct stage *stage, struct player *player, const char *text);
void when_waiting(struct stage *stage, int64_t duration_ms);
