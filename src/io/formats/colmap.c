/* COLMAP's points3D.txt. A comment names the columns, and a track of any length ends each line. */
#include "io/formats/formats.h"
#include "io/formats/records.h"

#define FIXED_WORDS 8
#define COUNT_COMMENT "# Number of points:"

static bool recognise(bytes start)
{
    for (preview_line line = io_preview_line(&start); bytes_start_with(line.text, "#");
         line = io_preview_line(&start)) {
        if (io_bytes_contain(line.text, "POINT3D_ID, X, Y, Z, R, G, B, ERROR"))
            return true;
    }
    return false;
}

static via_status open_colmap(io_frame *frame)
{
    ((text_records *)frame->state)->lines.source = frame->source;
    VIA_TRY(io_text_records_add_columns(frame, "POINT3D_ID ", VIA_SCALAR_I64));
    VIA_TRY(io_text_records_add_columns(frame, "X Y Z ", VIA_SCALAR_F64));
    VIA_TRY(io_text_records_add_columns(frame, "R G B ", VIA_SCALAR_I64));
    VIA_TRY(io_text_records_add_columns(frame, "ERROR ", VIA_SCALAR_F64));
    frame->colour_scale = UINT8_MAX;
    return io_text_records_add_columns(frame, "TRACK_LENGTH ", VIA_SCALAR_I64);
}

static void read_comment(io_frame *frame, const char *line)
{
    uint64_t count = 0;
    if (strncmp(line, COUNT_COMMENT, strlen(COUNT_COMMENT)) != 0)
        return;
    line += strlen(COUNT_COMMENT);
    line += strspn(line, " ");
    if (io_cell_to_count((cell){line, strcspn(line, ", ")}, &count))
        frame->count = count;
}

static via_status read_colmap(io_frame *frame, size_t *count)
{
    text_records *records = frame->state;
    for (*count = 0; *count < frame->capacity;) {
        bool found = false;
        VIA_TRY(io_text_records_next(records, NULL, &found));
        if (!found)
            break;
        if (records->lines.text[0] == '#') {
            read_comment(frame, records->lines.text);
            continue;
        }

        if (records->words.count < FIXED_WORDS)
            return LINE_FAIL(frame->source, "'%.*s' has fewer than %d values", SHOWN,
                             records->lines.text, FIXED_WORDS);
        size_t images = (records->words.count - FIXED_WORDS) / 2;
        VIA_TRY(io_store_words(frame, *count, records->words.cells, FIXED_WORDS));
        io_store_number(&frame->columns[FIXED_WORDS], (*count)++, (double)images, true);
    }
    if (*count == 0)
        io_text_records_check_count(frame);
    return VIA_OK;
}

const io_format io_colmap_format = {"colmap",    recognise,   sizeof(text_records),
                                    open_colmap, read_colmap, io_text_records_close,
                                    NULL};
