#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/json_writer.h"

const struct error_spec error_specs[ERROR_CODE_COUNT] = {
    [ERROR_BAD_REQUEST] = {"bad_request", 400,
                           "The request is malformed, or a field is unknown, missing or invalid."},
    [ERROR_UNKNOWN_OP] = {"unknown_op", 404, "There is no op of that name."},
    [ERROR_NOT_AUTHENTICATED] = {"not_authenticated", 401,
                                 "Log in first, or the credentials are wrong."},
    [ERROR_FORBIDDEN] = {"forbidden", 403, "The game does not allow this."},
    [ERROR_NOT_FOUND] = {"not_found", 404, "The thing named does not exist, or is not yours."},
    [ERROR_WRONG_STATE] =
        {"wrong_state", 409,
         "Not now: no character has entered, it is dead, the quest is not ready."},
    [ERROR_REQUIREMENT_NOT_MET] = {"requirement_not_met", 409,
                                   "A condition that the game sets does not hold."},
    [ERROR_ON_COOLDOWN] = {"on_cooldown", 409, "The ability is not ready yet."},
    [ERROR_NOT_ENOUGH] = {"not_enough", 409,
                          "Too little of a pool, an item, a currency or points."},
    [ERROR_OUT_OF_RANGE] = {"out_of_range", 409,
                            "The target is too far away, or the point is outside the zone."},
    [ERROR_BAG_FULL] = {"bag_full", 409, "What was asked for does not fit in the bag."},
    [ERROR_LIMIT_REACHED] = {"limit_reached", 409,
                             "A currency's cap or another limit would be passed."},
    [ERROR_RATE_LIMITED] = {"rate_limited", 429,
                            "Too many requests or logins. Wait, then try again."},
    [ERROR_STORAGE_UNAVAILABLE] =
        {"storage_unavailable", 503,
         "The database is failing or slow. Nothing was changed; try again."},
    [ERROR_REDIRECT] =
        {"redirect", 421,
         "Another node serves this. Connect to `details.url`, log in and ask again."},
};

void error_set(struct error *error, enum error_code code, const struct detail *details,
               const char *format, ...) {
    struct error fresh = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    for (; details && details->key && fresh.detail_count < ERROR_DETAILS_MAX; details++) {
        const uint32_t i = fresh.detail_count++;
        fresh.details[i].key = details->key;
        fresh.details[i].number = details->number;
        fresh.details[i].is_text = details->text != NULL;
        if (details->text) snprintf(fresh.details[i].text, ERROR_DETAIL_BYTES, "%s", details->text);
    }
    *error = fresh;
}

double error_number(const struct error *error, const char *key) {
    for (uint32_t i = 0; i < error->detail_count; i++) {
        if (strcmp(error->details[i].key, key) == 0) return error->details[i].number;
    }
    return 0;
}

void error_write_members(struct buffer *out, const struct error *error) {
    write_text(out, "code", error_specs[error->code].name);
    write_text(out, "message", error->message);
    write_object(out, "details");
    for (uint32_t i = 0; i < error->detail_count; i++) {
        if (error->details[i].is_text)
            write_text(out, error->details[i].key, error->details[i].text);
        else write_number(out, error->details[i].key, error->details[i].number);
    }
    write_object_end(out);
}
