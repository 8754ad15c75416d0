/* The vertices of a PLY file, as text or in either byte order. Other elements are passed over. */
#include "demos/files/formats/format.h"
#include "demos/files/formats/ply_header.h"

#include <inttypes.h>
#include <stdlib.h>

#define WHERE "before its last vertex"
#define LONGEST_LIST 1e9
#define SHOWN 40

typedef struct ply {
    lines lines;
    row words;
    ply_header header;
} ply;

static bool recognise(bytes start)
{
    return lines_start_with(start, "ply\n") || lines_start_with(start, "ply\r") ||
           lines_start_with(start, "ply ");
}

static via_status read_word(const ply *ply, size_t index, double *value)
{
    numeral numeral;
    cell word = row_cell(&ply->words, index);
    if (word.length == 0)
        return SOURCE_FAIL(ply->lines.source, "line %" PRIu64 " has too few values",
                           ply->lines.number);

    /* PLY groups no digits, so a comma is an exporter's decimal mark. */
    if (!numeral_parse(word, cell_has(word, ',') ? DECIMAL_COMMA : DECIMAL_POINT, &numeral))
        return SOURCE_FAIL(ply->lines.source, "line %" PRIu64 ": '%.*s' is not a number",
                           ply->lines.number, (int)VIA_MIN(word.length, SHOWN), word.text);
    *value = strtod(numeral.text, NULL);
    return VIA_OK;
}

/* `word` counts the values of a line of text. */
static via_status read_value(const ply *ply, field type, size_t *word, double *value)
{
    if (ply->header.ascii)
        return read_word(ply, (*word)++, value);

    const unsigned char *data = NULL;
    VIA_TRY(source_take(ply->lines.source, type.size, WHERE, &data));
    *value = field_read(type, data);
    return VIA_OK;
}

static via_status pass_list(const ply *ply, const ply_property *list, size_t *word)
{
    double length = 0;
    VIA_TRY(read_value(ply, list->length, word, &length));
    if (!(length >= 0 && length <= LONGEST_LIST))
        return SOURCE_FAIL(ply->lines.source, "is damaged: it has a list of %g values", length);
    *word += (size_t)length;
    return ply->header.ascii
               ? VIA_OK
               : source_skip(ply->lines.source, (uint64_t)length * list->value.size, WHERE);
}

static via_status next_line(ply *ply)
{
    do {
        bool found = false;
        VIA_TRY(lines_next(&ply->lines, &found));
        if (!found)
            return SOURCE_FAIL(ply->lines.source, "is truncated: it ends " WHERE);
        VIA_TRY(row_split(&ply->words, ply->lines.text, SEPARATOR_BLANKS));
    } while (ply->words.count == 0);
    return VIA_OK;
}

/* One record, value by value. `batch` is NULL to pass it over. */
static via_status walk_record(ply *ply, const ply_element *element, particle_batch *batch)
{
    size_t word = 0;
    if (ply->header.ascii)
        VIA_TRY(next_line(ply));

    for (size_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        double value = 0;
        VIA_TRY(property->length.size != 0 ? pass_list(ply, property, &word)
                                           : read_value(ply, property->value, &word, &value));
        if (batch && property->attribute != ATTRIBUTES)
            batch->values[property->attribute][batch->count] = value;
    }
    return VIA_OK;
}

/* A value of text takes a digit and a blank, but for the file's last. */
static via_status check_claim(const ply *ply, const ply_element *element, const char *what)
{
    size_t size = ply->header.ascii ? element->property_count : element->least_size;
    return source_check_claim(ply->lines.source, element->count, size, what);
}

static via_status lay_out_vertices(particle_file *file, const ply_element *vertices)
{
    bool present[ATTRIBUTES] = {0};
    for (size_t i = 0; i < vertices->property_count; i++) {
        const ply_property *property = &vertices->properties[i];
        if (property->attribute != ATTRIBUTES) {
            present[property->attribute] = true;
            file->layout.fields[property->attribute] = property->value;
            file->layout.offsets[property->attribute] = file->layout.size;
        }
        file->layout.size += property->value.size;
    }

    particle_file_note_attributes(file, present);
    file->count = vertices->count;
    if (!present[POSITION] || !present[POSITION + 1])
        return SOURCE_FAIL(&file->source, "has vertices without the properties x and y");
    return VIA_OK;
}

static via_status open_ply(particle_file *file)
{
    ply *ply = file->state;
    bytes start;
    VIA_TRY(source_peek(&file->source, 1, &start));

    /* The zeros of a binary body must not be mistaken for UTF-16. */
    ply->lines = (lines){.source = &file->source, .unit = 1};
    if (!bytes_start_with(start, "ply"))
        VIA_TRY(lines_open(&file->source, &ply->lines));
    VIA_TRY(ply_read_header(&ply->lines, &ply->words, &ply->header));
    VIA_TRY(lay_out_vertices(file, ply->header.vertices));

    for (const ply_element *other = ply->header.elements; other < ply->header.vertices; other++) {
        VIA_TRY(check_claim(ply, other, "elements before its vertices"));
        for (uint64_t i = 0; i < other->count && other->property_count != 0; i++)
            VIA_TRY(walk_record(ply, other, NULL));
    }
    return check_claim(ply, ply->header.vertices, "vertices");
}

static via_status read_ply(particle_file *file, particle_batch *batch)
{
    ply *ply = file->state;
    if (!ply->header.ascii && !ply->header.vertices->has_lists)
        return particle_file_read_records(file, batch);

    size_t count = (size_t)VIA_MIN(file->count - file->taken, PARTICLE_BATCH);
    for (batch->count = 0; batch->count < count; batch->count++)
        VIA_TRY(walk_record(ply, ply->header.vertices, batch));
    return VIA_OK;
}

static void close_ply(particle_file *file)
{
    ply *ply = file->state;
    row_destroy(&ply->words);
    lines_close(&ply->lines);
}

const particle_format ply_format = {"ply", recognise, sizeof(ply), open_ply, read_ply, close_ply};
