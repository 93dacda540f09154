/* The binary form, in network order: dimensions, flags, the elements' type, length and first index;
 * then each element's size, or -1 for NULL, and its bytes. */
#include "db/postgres/arrays.h"

#include <endian.h>

enum { HEADER_WORDS = 5 };

const unsigned parameter_oids[] = {[PARAMETER_WHOLE] = 20,
                                   [PARAMETER_TEXT] = 25,
                                   [PARAMETER_WHOLES] = 1016,
                                   [PARAMETER_TEXTS] = 1009};

static void leave_room_for_header(struct sql_array *array) {
    if (!array->bytes.length) buffer_extend(&array->bytes, HEADER_WORDS * sizeof(uint32_t));
}

static void add_element(struct sql_array *array, const void *bytes, size_t length) {
    leave_room_for_header(array);
    const uint32_t size = htobe32(bytes ? (uint32_t)length : UINT32_MAX);
    buffer_add(&array->bytes, &size, sizeof size);
    if (bytes) buffer_add(&array->bytes, bytes, length);
    array->count++;
}

void sql_array_add_whole(struct sql_array *array, int64_t whole) {
    const uint64_t ordered = htobe64((uint64_t)whole);
    add_element(array, &ordered, sizeof ordered);
}

void sql_array_add_text(struct sql_array *array, const char *text) {
    add_element(array, text, text ? strlen(text) : 0);
}

struct parameter sql_array_parameter(struct sql_array *array, bool is_text) {
    leave_room_for_header(array);
    const uint32_t header[HEADER_WORDS] = {
        htobe32(1), 0, htobe32(parameter_oids[is_text ? PARAMETER_TEXT : PARAMETER_WHOLE]),
        htobe32(array->count), htobe32(1)};
    memcpy(array->bytes.bytes, header, sizeof header);
    return (struct parameter){is_text ? PARAMETER_TEXTS : PARAMETER_WHOLES,
                              .bytes = array->bytes.bytes, .length = array->bytes.length};
}

void sql_array_free(struct sql_array *array) {
    buffer_free(&array->bytes);
    array->count = 0;
}
