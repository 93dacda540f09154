/* Typed arrays. The macros evaluate `array` more than once. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Grows on the heap. A zeroed one is empty. Pushing moves the elements. */
#define ARRAY(type) \
    struct { \
        type *at; \
        uint32_t count, capacity; \
    }

/* Fixed in length; someone else owns the elements. */
#define LIST(type) \
    struct { \
        type *at; \
        uint32_t count; \
    }

#define array_reserve(array, wanted) \
    do { \
        if ((wanted) > (array)->capacity) { \
            (array)->capacity = array_next_capacity((array)->capacity, (wanted)); \
            (array)->at = memory_resize((array)->at, (array)->capacity * sizeof *(array)->at); \
        } \
    } while (0)

#define array_push(array, ...) \
    do { \
        array_reserve((array), (array)->count + 1); \
        (array)->at[(array)->count] = (__VA_ARGS__); \
        (array)->count++; \
    } while (0)

#define array_insert(array, index, ...) \
    do { \
        array_reserve((array), (array)->count + 1); \
        memmove((array)->at + (index) + 1, (array)->at + (index), \
                ((array)->count++ - (index)) * sizeof *(array)->at); \
        (array)->at[index] = (__VA_ARGS__); \
    } while (0)

/* Lengthens the array with zeroed elements, if need be, until `index` is valid. */
#define array_reach(array, index) \
    do { \
        if ((index) >= (array)->count) { \
            array_reserve((array), (index) + 1); \
            memset((array)->at + (array)->count, 0, \
                   ((index) + 1 - (array)->count) * sizeof *(array)->at); \
            (array)->count = (index) + 1; \
        } \
    } while (0)

/* Keeps the order of the rest. */
#define array_remove(array, index) \
    do { \
        const size_t removed_ = (size_t)(index); \
        memmove((array)->at + removed_, (array)->at + removed_ + 1, \
                (--(array)->count - removed_) * sizeof *(array)->at); \
    } while (0)

/* Removes the first element that == value, if there is one. Keeps the order of the rest. */
#define array_remove_value(array, value) \
    do { \
        for (uint32_t index_ = 0; index_ < (array)->count; index_++) { \
            if ((array)->at[index_] != (value)) continue; \
            array_remove((array), index_); \
            break; \
        } \
    } while (0)

#define array_sort(array, compare) \
    do { \
        if ((array)->count > 1) qsort((array)->at, (array)->count, sizeof *(array)->at, compare); \
    } while (0)

#define array_free(array) \
    do { \
        free((array)->at); \
        (array)->at = NULL; \
        (array)->count = (array)->capacity = 0; \
    } while (0)

/* Points `element` at each element of an ARRAY or LIST, which must not change meanwhile. */
#define EACH(element, array) \
    for (__typeof__(&*(array)->at) element = (array)->at; \
         (array)->count && element < (array)->at + (array)->count; element++)

/* For an array of pointers: `element` is each pointer itself. */
#define EACH_POINTER(element, array) \
    for (__typeof__((array)->at[0]) *element##_at = (array)->at, element = NULL; \
         (array)->count && element##_at < (array)->at + (array)->count && \
         (element = *element##_at, 1); \
         element##_at++)

static inline uint32_t array_next_capacity(uint32_t capacity, uint32_t wanted) {
    const uint32_t grown = capacity < 4 ? 4 : capacity + capacity / 2;
    return grown > wanted ? grown : wanted;
}

#define array_reserve_one(array) \
    /* For large elements, of which there is seldom a second: a push would make room for four. */ \
    do { \
        if (!(array)->capacity) { \
            (array)->at = memory_resize(NULL, sizeof *(array)->at); \
            (array)->capacity = 1; \
        } \
    } while (0)
