#include "io/binary/ply_header.h"

#include "base/text.h"

typedef struct parser {
    const lines *lines;
    const row *words;
    ply_header *header;
    bool has_format;
    bool big_endian;
} parser;

static bool word_is(const parser *parser, size_t index, const char *text)
{
    return io_cell_is(io_row_cell(parser->words, index), text);
}

static via_status refuse(const parser *parser, const char *problem)
{
    return SOURCE_FAIL(parser->lines->source, "line %" PRIu64 ", '%.*s': %s",
                       parser->lines->source->line, SHOWN, parser->lines->text, problem);
}

static via_status read_type(const parser *parser, size_t index, field *type)
{
    static const struct {
        const char *names[2];
        field_kind kind;
        uint8_t size;
    } types[] = {
        {{"char", "int8"}, FIELD_SIGNED, 1},     {{"uchar", "uint8"}, FIELD_UNSIGNED, 1},
        {{"short", "int16"}, FIELD_SIGNED, 2},   {{"ushort", "uint16"}, FIELD_UNSIGNED, 2},
        {{"int", "int32"}, FIELD_SIGNED, 4},     {{"uint", "uint32"}, FIELD_UNSIGNED, 4},
        {{"long", "int64"}, FIELD_SIGNED, 8},    {{"ulong", "uint64"}, FIELD_UNSIGNED, 8},
        {{"half", "float16"}, FIELD_FLOAT, 2},   {{"float", "float32"}, FIELD_FLOAT, 4},
        {{"double", "float64"}, FIELD_FLOAT, 8},
    };
    for (size_t i = 0; i < VIA_COUNT(types); i++) {
        if (word_is(parser, index, types[i].names[0]) ||
            word_is(parser, index, types[i].names[1])) {
            *type = (field){
                .kind = types[i].kind, .size = types[i].size, .big_endian = parser->big_endian};
            return VIA_OK;
        }
    }
    return refuse(parser, "that is not a type of PLY");
}

static via_status read_format(parser *parser)
{
    parser->has_format = true;
    parser->header->ascii = word_is(parser, 1, "ascii");
    parser->big_endian = word_is(parser, 1, "binary_big_endian");
    bool known =
        parser->header->ascii || parser->big_endian || word_is(parser, 1, "binary_little_endian");
    return known ? VIA_OK : refuse(parser, "that is not a format of PLY");
}

static via_status read_element(const parser *parser)
{
    ply_header *header = parser->header;
    cell count = io_row_cell(parser->words, 2);
    if (!parser->has_format || header->element_count == PLY_MOST_ELEMENTS)
        return refuse(parser, parser->has_format ? "there are too many elements"
                                                 : "the format must come first");

    ply_element *element = &header->elements[header->element_count++];
    element->properties = header->properties + header->property_count;
    if (!io_cell_to_count(count, &element->count))
        return refuse(parser, "its count is not a whole number");

    if (!header->vertices && word_is(parser, 1, "vertex"))
        header->vertices = element;
    return VIA_OK;
}

static via_status read_property(const parser *parser)
{
    ply_header *header = parser->header;
    if (header->element_count == 0 || header->property_count == PLY_MOST_PROPERTIES)
        return refuse(parser, header->element_count ? "there are too many properties"
                                                    : "no element comes before it");

    ply_element *element = &header->elements[header->element_count - 1];
    ply_property *property = &header->properties[header->property_count++];
    bool list = word_is(parser, 1, "list");
    if (list)
        VIA_TRY(read_type(parser, 2, &property->length));
    VIA_TRY(read_type(parser, list ? 3 : 1, &property->value));

    cell name = io_row_cell(parser->words, list ? 4 : 2);
    VIA_FORMAT(property->name, "%.*s", (int)name.length, name.text);
    element->property_count++;
    element->least_size += list ? property->length.size : property->value.size;
    element->has_lists |= list;
    return VIA_OK;
}

via_status io_ply_read_header(lines *lines, row *words, ply_header *header)
{
    parser parser = {.lines = lines, .words = words, .header = header};
    do {
        bool found = false;
        VIA_TRY(io_lines_next(lines, &found));
        if (!found)
            return SOURCE_FAIL(lines->source, "is truncated: it ends inside its header");
        VIA_TRY(io_row_split(words, lines->text, SEPARATOR_BLANKS));

        if (word_is(&parser, 0, "format"))
            VIA_TRY(read_format(&parser));
        else if (word_is(&parser, 0, "element"))
            VIA_TRY(read_element(&parser));
        else if (word_is(&parser, 0, "property"))
            VIA_TRY(read_property(&parser));
    } while (!word_is(&parser, 0, "end_header"));

    return header->vertices ? VIA_OK
                            : SOURCE_FAIL(lines->source, "holds no particles: it has no vertices");
}
