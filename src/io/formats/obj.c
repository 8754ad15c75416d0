/* The vertices of a Wavefront OBJ file, with the colours that scanners add to them. */
#include "io/formats/formats.h"
#include "io/formats/records.h"

#include <math.h>

typedef struct obj {
    text_records records;
    bool has_vertex; /* in `records`, and not stored yet */
} obj;

static bool recognise(bytes start)
{
    while (start.size != 0) {
        preview_line line = io_preview_line(&start);
        cell keyword = line.words[0];
        if (line.count == 0 || keyword.text[0] == '#')
            continue;
        if (keyword.length == 1 && keyword.text[0] == 'v')
            return line.numbers >= 3;
        if (!io_cell_is_one_of(keyword, "mtllib usemtl o g s vn vt ") || keyword.text[0] < 'a')
            return false;
        if (io_cell_is_one_of(keyword, "mtllib vn vt ") && line.count > 1 &&
            (line.numbers + 1 == line.count || io_cell_is(keyword, "mtllib")))
            return true;
    }
    return false;
}

static via_status find_vertex(obj *obj)
{
    row *words = &obj->records.words;
    do {
        VIA_TRY(io_text_records_next(&obj->records, NULL, &obj->has_vertex));
    } while (obj->has_vertex && !io_cell_is(io_row_cell(words, 0), "v"));

    for (size_t i = 0; i < words->count; i++) {
        if (io_cell_has(words->cells[i], '#'))
            words->count = i;
    }
    if (obj->has_vertex && words->count < 4)
        return LINE_FAIL(obj->records.lines.source, "the vertex '%.*s' needs x, y and z", SHOWN,
                         obj->records.lines.text);
    return VIA_OK;
}

static via_status open_obj(io_frame *frame)
{
    obj *obj = frame->state;
    obj->records.lines.source = frame->source;
    VIA_TRY(find_vertex(obj));

    size_t words = obj->records.words.count;
    const char *names = words == 5 ? "x y z w " : "x y z ";
    if (words >= 7)
        names = words == 7 ? "x y z red green blue " : "x y z red green blue alpha ";
    return io_text_records_add_columns(frame, names, VIA_SCALAR_F64);
}

static via_status read_obj(io_frame *frame, size_t *count)
{
    obj *obj = frame->state;
    const row *words = &obj->records.words;
    for (*count = 0; *count < frame->capacity && obj->has_vertex; ++*count) {
        VIA_TRY(io_store_words(frame, *count, words->cells + 1, words->count - 1));
        for (size_t i = words->count - 1; i < frame->column_count; i++)
            io_store_number(&frame->columns[i], *count, NAN, false);
        if (words->count - 1 > frame->column_count)
            io_frame_warn(frame,
                          "has vertices with more values than its first; those were left out");
        VIA_TRY(find_vertex(obj));
    }
    return VIA_OK;
}

const io_format io_obj_format = {
    "obj", recognise, sizeof(obj), open_obj, read_obj, io_text_records_close, NULL};
