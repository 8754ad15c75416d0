#include "demos/files/text/lines.h"

#include "demos/files/formats/field.h"

#include <inttypes.h>
#include <stdlib.h>

#define SNIFFED 512
#define LONGEST_LINE ((size_t)1 << 28)
#define LONGEST_CHARACTER 3   /* in UTF-8, of one unit of UTF-16 */
#define END_OF_FILE_MARK 0x1a /* of DOS */

static uint32_t unit_at(const lines *lines, const unsigned char *data)
{
    return (uint32_t)field_bits(data, lines->unit, lines->big_endian);
}

/* Without a mark, UTF-16 shows by the zeros beside its ASCII. Returns the mark's size. */
static size_t detect_encoding(bytes start, lines *lines)
{
    size_t zeros[2] = {0};
    size_t size = VIA_MIN(start.size, SNIFFED);
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += start.data[i] == 0;

    bool big = bytes_start_with(start, "\xfe\xff");
    bool marked = big || bytes_start_with(start, "\xff\xfe");
    lines->big_endian = marked ? big : zeros[0] > zeros[1];
    lines->unit = marked || zeros[!lines->big_endian] > size / 4 ? 2 : 1;
    return marked ? 2 : (bytes_start_with(start, "\xef\xbb\xbf") ? 3 : 0);
}

bool lines_recognise(bytes start)
{
    lines lines = {0};
    size_t size = VIA_MIN(start.size, SNIFFED);
    for (size_t i = detect_encoding(start, &lines); i + lines.unit <= size; i += lines.unit) {
        uint32_t unit = unit_at(&lines, start.data + i);
        if (unit < '\t' || (unit > '\r' && unit < ' ' && unit != END_OF_FILE_MARK))
            return false;
    }
    return true;
}

bool lines_start_with(bytes start, const char *prefix)
{
    if (bytes_start_with(start, prefix))
        return true;

    lines lines = {0};
    size_t at = detect_encoding(start, &lines);
    for (; *prefix != '\0'; prefix++, at += lines.unit) {
        if (at + lines.unit > start.size || unit_at(&lines, start.data + at) != (uint32_t)*prefix)
            return false;
    }
    return true;
}

via_status lines_open(source *source, lines *opened)
{
    *opened = (lines){.source = source};
    bytes start;
    VIA_TRY(source_peek(source, SNIFFED, &start));
    source_drop(source, detect_encoding(start, opened));
    return VIA_OK;
}

void lines_close(lines *lines)
{
    free(lines->text);
    lines->text = NULL;
}

static via_status reserve(lines *lines, size_t more)
{
    size_t needed = lines->length + more + 2;
    if (needed <= lines->capacity)
        return VIA_OK;
    if (lines->length > LONGEST_LINE)
        return SOURCE_FAIL(lines->source, "line %" PRIu64 " is longer than %zu MiB", lines->number,
                           LONGEST_LINE >> 20);

    char *text = realloc(lines->text, 2 * needed);
    if (!text)
        return VIA_NO_MEMORY("a line of text");
    lines->text = text;
    lines->capacity = 2 * needed;
    return VIA_OK;
}

/* Surrogate pairs are not joined, since no character that needs one is a digit or a separator. */
static void append_unit(lines *lines, uint32_t unit)
{
    unsigned char *text = (unsigned char *)lines->text;
    if (lines->unit == 1 || unit < 0x80) {
        text[lines->length++] = (unsigned char)(unit == END_OF_FILE_MARK ? ' ' : unit);
        return;
    }
    if (unit >= 0x800)
        text[lines->length++] = (unsigned char)(0xe0 | unit >> 12);
    text[lines->length++] = (unsigned char)((unit >= 0x800 ? 0x80 : 0xc0) | (unit >> 6 & 0x3f));
    text[lines->length++] = (unsigned char)(0x80 | (unit & 0x3f));
}

static via_status take_ending(lines *lines, uint32_t first)
{
    bytes seen;
    source_drop(lines->source, lines->unit);
    VIA_TRY(source_peek(lines->source, lines->unit, &seen));
    if (first == '\r' && seen.size >= lines->unit && unit_at(lines, seen.data) == '\n')
        source_drop(lines->source, lines->unit);
    return VIA_OK;
}

static via_status append_line(lines *lines, bool *found)
{
    lines->number++;
    for (*found = false;;) {
        bytes seen;
        VIA_TRY(source_peek(lines->source, lines->unit, &seen));
        VIA_TRY(reserve(lines, seen.size * LONGEST_CHARACTER));
        if (seen.size < lines->unit)
            return seen.size == 0 ? VIA_OK
                                  : SOURCE_FAIL(lines->source, "is truncated inside a character");
        *found = true;

        for (size_t i = 0; i + lines->unit <= seen.size; i += lines->unit) {
            uint32_t unit = unit_at(lines, seen.data + i);
            if (unit == 0)
                return SOURCE_FAIL(lines->source,
                                   "line %" PRIu64 " has a zero byte, so it is not text",
                                   lines->number);
            if (unit == '\n' || unit == '\r') {
                source_drop(lines->source, i);
                return take_ending(lines, unit);
            }
            append_unit(lines, unit);
        }
        source_drop(lines->source, seen.size - seen.size % lines->unit);
    }
}

via_status lines_next(lines *lines, bool *found)
{
    lines->length = 0;
    VIA_TRY(append_line(lines, found));
    lines->text[lines->length] = '\0';
    return VIA_OK;
}

via_status lines_extend(lines *lines, bool *found)
{
    lines->text[lines->length++] = ' ';
    VIA_TRY(append_line(lines, found));
    lines->text[lines->length] = '\0';
    return VIA_OK;
}
