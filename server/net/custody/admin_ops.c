/* What operators can do to whole characters and accounts. */
#include <inttypes.h>

#include "net/custody/custody.h"
#include "net/custody/ops.h"
#include "net/names.h"

static bool act_delete_character(struct admin_call *call, struct account *account,
                                 struct actor *actor) {
    struct character *character = actor ? account_find_character(account, actor->id) : NULL;
    if (!character) return refuse(&call->error, ERROR_NOT_FOUND, "it has just been deleted");
    if (!custody_check_free(call->hub, actor->id, &call->error)) return false;
    delete_character(call->hub, character, "operator");
    return true;
}

struct delete_arguments {
    struct holder holder;
    bool force;
};

static bool act_delete_account(struct admin_call *call, struct account *account,
                               struct actor *actor) {
    (void)actor;
    const struct delete_arguments *arguments = (const void *)call->request.arguments;
    if (!arguments->force && !check_unsanctioned(call->hub, account, &call->error)) return false;
    write_integer(&call->result, "characters", account->characters.count);
    delete_account(call->hub, account, NULL, "operator");
    return true;
}

static bool act_export_account(struct admin_call *call, struct account *account,
                               struct actor *actor) {
    (void)actor;
    account_export_write(&call->result, call->hub->realm.vault, account, false);
    return true;
}

#define CHARACTER_FIELD(type, member) \
    { NAMED("character", type, member), FIELD_ID, "Online or not.", .required = true }

#define RESTORE_FIELDS \
    {AT(restore_arguments, dry_run), FIELD_BOOL, "Only reports what would change."}, \
        {AT(restore_arguments, allow_shortfall), FIELD_BOOL, \
         "Goes ahead despite a `shortfall`, which otherwise gets `wrong_state`."}, \
        {AT(restore_arguments, keep_holdings), FIELD_BOOL, \
         "Leaves its items and currency as they are. Needed if the ledger has been folded past " \
         "the save."}, \
    { \
        AT(restore_arguments, name), FIELD_TEXT, \
            "For a deleted character whose name has been taken: another.", \
            .min = 1, .max = CHARACTER_NAME_CHARACTERS_MAX \
    }

static const struct field restore_result[] = {
    {RESULT("character"), FIELD_ID, "Its id.", .required = true},
    {RESULT("backup"), FIELD_TEXT, "For a rollback, the path of the backup."},
    {RESULT("saved"), FIELD_WHOLE,
     "When it was last played, in that save: milliseconds since 1970.", .required = true},
    {RESULT("undeleted"), FIELD_BOOL, "It had been deleted."},
    {RESULT("level"), FIELD_JSON, "`from` and `to`.", .required = true},
    {RESULT("xp"), FIELD_JSON, "`from` and `to`.", .required = true},
    {RESULT("holdings"), FIELD_JSON,
     "For each `item` or `currency` that has changed: the counts `from`, `to` and `saved`; "
     "perhaps `transferred` (received since, less passed on), `shortfall` (gained since and "
     "passed on, so beyond recall) and `lost` (received and since ended, so not remade); and the "
     "ids of single items that are `returned` or `removed`.",
     .required = true},
    {0},
};

const struct admin_op custody_ops[] = {
    {.op = {"character.rollback",
            "Takes a character back to a backup, even one that has been deleted. What it has "
            "passed on since stays gone, and what it has received stays. Its player is "
            "disconnected.",
            .keyed = true,
            .arguments = FIELDS(
                CHARACTER_FIELD(restore_arguments, character),
                {AT(restore_arguments, backup), FIELD_TEXT,
                 "The name or the path of one in the backups' folder. By default, the newest.",
                 .min = 1, .max = 4096},
                {AT(restore_arguments, before), FIELD_JSON,
                 "Or the newest before this time: `2030-01-31T06:00:00Z`, or milliseconds since "
                 "1970."},
                RESTORE_FIELDS),
            .result = restore_result},
     .start = start_rollback},
    {.op = {"character.export", "Gives a character's save as a signed document.",
            .arguments = FIELDS(CHARACTER_FIELD(holder, actor)),
            .result = FIELDS(
                {RESULT("format"), FIELD_TEXT, "`questd.character`.", .required = true},
                {RESULT("version"), FIELD_WHOLE, "1.", .required = true},
                {RESULT("account"), FIELD_ID, "The only one that can import it.", .required = true},
                {RESULT("character"), FIELD_ID, "Its id.", .required = true},
                {RESULT("save"), FIELD_JSON, "Its rows, and their place in the ledger.",
                 .required = true},
                {RESULT("signature"), FIELD_TEXT, "HMAC-SHA-256 of all the above.",
                 .required = true})},
     .start = start_export},
    {.op = {"character.import",
            "Takes a character back to an export, as `character.rollback` does to a backup. One "
            "that was edited, or is another account's, gets `forbidden`.",
            .keyed = true,
            .arguments =
                FIELDS({AT(restore_arguments, account), FIELD_ID, "The account that it is for.",
                        .required = true},
                       {AT(restore_arguments, export), FIELD_JSON,
                        "The result of `character.export`, or its whole reply.", .required = true},
                       RESTORE_FIELDS),
            .result = restore_result},
     .start = start_import},
    {.op = {"character.rename", "Renames a character. A name that is taken gets `wrong_state`.",
            .keyed = true,
            .arguments =
                FIELDS(CHARACTER_FIELD(rename_arguments, character),
                       {AT(rename_arguments, name), FIELD_TEXT, "As for `character.create`.",
                        .required = true, .min = 1, .max = CHARACTER_NAME_CHARACTERS_MAX})},
     .start = start_rename},
    {.op = {"character.delete",
            "Deletes a character, with all that it holds. If it is being played, that connection "
            "is closed.",
            .arguments = FIELDS(CHARACTER_FIELD(holder, actor))},
     .start = admin_start_on_holder,
     .act = act_delete_character},
    {.op = {"account.delete",
            "Deletes an account for good, with its characters and its stash. Its connections are "
            "closed.",
            .arguments =
                FIELDS({AT(holder, account), FIELD_ID, "Online or not.", .required = true},
                       {AT(delete_arguments, force), FIELD_BOOL,
                        "Even if it is banned or muted, which its player can then start afresh "
                        "without."}),
            .result = FIELDS(
                {RESULT("characters"), FIELD_WHOLE, "How many went with it.", .required = true})},
     .start = admin_start_on_holder,
     .act = act_delete_account},
    {.op = {"account.export",
            "Gives all that is kept of an account, but for the hashes of its secrets. Times are "
            "milliseconds since 1970.",
            .arguments = FIELDS(HOLDER_FIELDS),
            .result =
                FIELDS({RESULT("format"), FIELD_TEXT, "`questd.account`.", .required = true},
                       {RESULT("version"), FIELD_WHOLE, "1.", .required = true},
                       {RESULT("account"), FIELD_ID, "Its id.", .required = true},
                       {RESULT("created"), FIELD_WHOLE, "When it was made.", .required = true},
                       {RESULT("login"), FIELD_JSON,
                        "`has_password`, `has_device`, `sessions_expire`, and perhaps `name` and "
                        "`subject`.",
                        .required = true},
                       {RESULT("standing"), FIELD_JSON,
                        "Any ban or mute, and the `grants` it has had.", .required = true},
                       {RESULT("characters"), FIELD_JSON,
                        "Each with its `state`, `items`, `wallet`, `quests` and `variables`.",
                        .required = true},
                       {RESULT("stash"), FIELD_JSON, "Its items.", .required = true},
                       {RESULT("variables"), FIELD_JSON, "With its unlocks and achievements.",
                        .required = true})},
     .start = admin_start_on_holder,
     .act = act_export_account},
    {.start = NULL},
};
