/* Tile ids, in each encoding that Tiled writes. Nothing inflates past the room that it was given.
 */
#include <endian.h>
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/text.h"
#include "content/maps/reading.h"

#define SPACE " \t\r\n"

struct cells {
    struct reading *reading;
    struct part part;
    uint32_t *ids;
    size_t count;
};

static void check_count(const struct cells *cells, size_t found) {
    if (found != cells->count)
        part_report(cells->reading, cells->part, "the data has %zu tiles, but its size needs %zu",
                    found, cells->count);
}

static void report_id(const struct cells *cells, size_t index) {
    part_report(cells->reading, cells->part,
                "tile %zu of the data is not a whole number from 0 to %u", index + 1, UINT32_MAX);
}

static void read_list(const struct cells *cells, const json_t *list) {
    check_count(cells, json_array_size(list));
    for (size_t i = 0; i < cells->count && !cells->reading->failed; i++) {
        int64_t id = 0;
        if (!read_whole_number(json_array_get(list, i), &id) || id < 0 || id > UINT32_MAX)
            report_id(cells, i);
        cells->ids[i] = (uint32_t)id;
    }
}

static void read_csv(const struct cells *cells, const char *text) {
    size_t found = 0;
    for (text += strspn(text, SPACE); *text; found++) {
        const char *start = text;
        uint64_t id = 0;
        while (*text >= '0' && *text <= '9' && id <= UINT32_MAX) id = id * 10 + (*text++ - '0');
        const bool is_id = text > start && id <= UINT32_MAX;
        text += strspn(text, SPACE);
        if (!is_id || (*text && *text != ',')) {
            report_id(cells, found);
            return;
        }
        if (found < cells->count) cells->ids[found] = (uint32_t)id;
        if (*text) text += 1 + strspn(text + 1, SPACE);
    }
    check_count(cells, found);
}

static void report_overflow(const struct cells *cells) {
    part_report(cells->reading, cells->part,
                "the data inflates past its declared size of %zu tiles", cells->count);
}

/* These two return the number of bytes that they wrote. */
static size_t inflate_zlib(const struct cells *cells, struct span packed, const char *name) {
    z_stream stream = {.next_in = (Bytef *)packed.bytes,
                       .avail_in = (uInt)packed.length,
                       .next_out = (Bytef *)cells->ids,
                       .avail_out = (uInt)(cells->count * sizeof *cells->ids)};
    /* Adding 32 takes either header, zlib's or gzip's. */
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) abort();
    const int result = inflate(&stream, Z_FINISH);
    if (result == Z_BUF_ERROR && stream.avail_in) report_overflow(cells);
    else if (result != Z_STREAM_END)
        part_report(cells->reading, cells->part, "the %s data is damaged: %s", name,
                    stream.msg ? stream.msg : "it ends too soon");
    const size_t length = stream.total_out;
    inflateEnd(&stream);
    return length;
}

static size_t inflate_zstd(const struct cells *cells, struct span packed) {
    const size_t result =
        ZSTD_decompress(cells->ids, cells->count * sizeof *cells->ids, packed.bytes, packed.length);
    if (!ZSTD_isError(result)) return result;
    if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) report_overflow(cells);
    else
        part_report(cells->reading, cells->part, "the zstd data is damaged: %s",
                    ZSTD_getErrorName(result));
    return 0;
}

static void unpack(const struct cells *cells, struct span packed, const char *compression) {
    const size_t wanted = cells->count * sizeof *cells->ids;
    size_t length = packed.length;
    if (text_equal(compression, "zlib") || text_equal(compression, "gzip"))
        length = inflate_zlib(cells, packed, compression);
    else if (text_equal(compression, "zstd")) length = inflate_zstd(cells, packed);
    else if (*compression)
        part_report(cells->reading, cells->part,
                    "the compression '%s' is not supported; use zlib, gzip or zstd", compression);
    else if (length == wanted) memcpy(cells->ids, packed.bytes, length);
    if (length != wanted)
        part_report(cells->reading, cells->part, "the data has %zu bytes, but %zu tiles need %zu",
                    length, cells->count, wanted);
    for (size_t i = 0; i < cells->count && !cells->reading->failed; i++)
        cells->ids[i] = le32toh(cells->ids[i]);
}

static void read_base64(const struct cells *cells, const char *text, const char *compression) {
    const size_t room = strlen(text);
    unsigned char *bytes = memory_new(room + 1, 1);
    size_t length = 0;
    if (sodium_base642bin(bytes, room, text, room, SPACE, &length, NULL,
                          sodium_base64_VARIANT_ORIGINAL) == 0)
        unpack(cells, (struct span){(const char *)bytes, length}, compression);
    else part_report(cells->reading, cells->part, "the data is not valid base64");
    free(bytes);
}

void tile_data_read(struct reading *reading, struct part layer, struct part chunk, uint32_t *ids,
                    size_t count) {
    struct cells cells = {reading, chunk, .count = count};
    cells.ids = ids;
    const json_t *data = json_object_get(chunk.json, "data");
    const char *text = json_string_value(data);
    const char *encoding = part_text(reading, layer, "encoding");
    if (json_is_array(data)) read_list(&cells, data);
    else if (!text) part_report(reading, chunk, "'data' must be a list of tiles, or text");
    else if (text_equal(encoding, "base64"))
        read_base64(&cells, text, part_text(reading, layer, "compression"));
    else if (!*encoding || text_equal(encoding, "csv")) read_csv(&cells, text);
    else
        part_report(reading, layer, "the encoding '%s' is not supported; use csv or base64",
                    encoding);
}
