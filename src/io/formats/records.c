#include "io/formats/records.h"

#define LINE_START 256 /* bytes, which tell whether a line begins a frame */

static bool is_blank_line(bytes seen)
{
    size_t i = 0;
    while (i < seen.size && (seen.data[i] == ' ' || seen.data[i] == '\t'))
        i++;
    return i < seen.size && (seen.data[i] == '\n' || seen.data[i] == '\r');
}

static via_status next_line(lines *lines, frame_test starts_frame, bool *found)
{
    do {
        bytes seen;
        VIA_TRY(io_source_peek(lines->source, LINE_START, &seen));
        seen.size = VIA_MIN(seen.size, LINE_START);
        *found = !starts_frame || is_blank_line(seen) || !starts_frame(seen);
        if (*found)
            VIA_TRY(io_lines_next(lines, found));
    } while (*found && lines->text[strspn(lines->text, " \t")] == '\0');
    return VIA_OK;
}

via_status io_text_records_next(text_records *records, frame_test starts_frame, bool *found)
{
    VIA_TRY(next_line(&records->lines, starts_frame, found));
    return io_row_split(&records->words, *found ? records->lines.text : "", SEPARATOR_BLANKS);
}

via_status io_text_records_pass(text_records *records, frame_test starts_frame, uint64_t claimed,
                                bool *whole)
{
    uint64_t count = 0;
    for (bool found = true; found; count += found)
        VIA_TRY(next_line(&records->lines, starts_frame, &found));

    bytes rest;
    VIA_TRY(io_source_peek(records->lines.source, 1, &rest));
    *whole = rest.size != 0 || count >= claimed;
    return VIA_OK;
}

void io_text_records_check_count(const io_frame *frame)
{
    if (frame->count != VIA_READER_UNKNOWN && frame->count != frame->taken)
        io_frame_warn(frame, "claims %" PRIu64 " particles and has %" PRIu64 "; all were read",
                      frame->count, frame->taken);
}

via_status io_text_records_read(io_frame *frame, frame_test starts_frame, size_t width,
                                size_t *count)
{
    text_records *records = frame->state;
    for (*count = 0; *count < frame->capacity; ++*count) {
        bool found = false;
        VIA_TRY(io_text_records_next(records, starts_frame, &found));
        if (!found)
            break;
        if (records->words.count != width)
            return LINE_FAIL(frame->source, "'%.*s' has %zu values, and each particle needs %zu",
                             SHOWN, records->lines.text, records->words.count, width);
        VIA_TRY(io_store_words(frame, *count, records->words.cells, width));
    }

    if (*count == 0)
        io_text_records_check_count(frame);
    return VIA_OK;
}

via_status io_text_records_add_columns(io_frame *frame, const char *names, via_scalar type)
{
    for (size_t length = 0; *names != '\0'; names += length + 1) {
        length = strcspn(names, " ");
        VIA_TRY(io_frame_add_column(frame, names, length, type, 1));
    }
    return VIA_OK;
}

void io_text_records_destroy(text_records *records)
{
    io_row_destroy(&records->words);
    io_lines_close(&records->lines);
}

void io_text_records_close(io_frame *frame)
{
    io_text_records_destroy(frame->state);
}
