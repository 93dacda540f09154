/* Writes an event, as its kind declares it. */
#include "base/text.h"
#include "protocol/patch.h"

void event_write(struct buffer *out, const struct event *event) {
    write_object(out, NULL);
    write_text(out, "ev", event_specs[event->kind].name);
    EACH_FIELD (field, event_specs[event->kind].fields) {
        const void *value = (const char *)event + field->offset;
        const struct optional_point *point = value;
        if (field->type == FIELD_NUMBER && (field->required || *(const double *)value != 0))
            write_number(out, field->name, *(const double *)value);
        else if (field->type == FIELD_BOOL && *(const bool *)value)
            write_bool(out, field->name, true);
        else if (field->type == FIELD_JSON && *(const char *const *)value)
            write_raw(out, field->name, text_span(*(const char *const *)value));
        else if (field->type == FIELD_ID && *(const actor_id *)value)
            write_id(out, field->name, *(const actor_id *)value);
        else if (field->type == FIELD_TEXT && *(const char *const *)value)
            write_text(out, field->name, *(const char *const *)value);
        else if (field->type == FIELD_POINT && point->given)
            write_point(out, field->name, point->at);
    }
    write_object_end(out);
}
