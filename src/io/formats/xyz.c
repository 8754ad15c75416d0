/* XYZ as chemists write it: a count, a comment, then a species and a position on each line. In
 * extended XYZ, the comment lists the columns. Frames follow one another. */
#include "io/formats/formats.h"
#include "io/formats/records.h"

#include "base/text.h"

#define PLAIN_WORDS 4

static bool is_count_line(bytes line)
{
    size_t i = 0;
    size_t digits = 0;
    for (; i < line.size && line.data[i] != '\n' && line.data[i] != '\r'; i++) {
        bool digit = line.data[i] >= '0' && line.data[i] <= '9';
        if (!digit && line.data[i] != ' ' && line.data[i] != '\t')
            return false;
        digits += digit && (i == 0 || line.data[i - 1] <= ' ');
    }
    return digits == 1;
}

/* PTS starts with a count too, but has a point or a header where the comment would be. */
static bool recognise(bytes start)
{
    preview text = io_preview(start);
    const preview_line *comment = &text.lines[1];
    const preview_line *atom = &text.lines[2];
    if (!io_preview_is_count(&text.lines[0]))
        return false;
    if (io_bytes_contain(comment->text, "roperties="))
        return true;
    if (atom->count < PLAIN_WORDS || atom->numbers + 1 < PLAIN_WORDS)
        return false;

    bool names_axes = false;
    for (size_t i = 0; i < PREVIEW_WORDS; i++)
        names_axes |= io_cell_is(comment->words[i], "y");
    if (comment->count == atom->count && (names_axes || comment->numbers == atom->numbers))
        return false;

    uint64_t type = 0;
    if (io_cell_to_count(atom->words[0], &type))
        return atom->count == PLAIN_WORDS || io_cell_has(atom->words[1], '.');
    return io_numeral_marks(atom->words[0]) == 0 && io_numeral_marks(atom->words[1]) != 0;
}

/* Leaves the comment in `records`. */
static via_status read_header(text_records *records, uint64_t *count, bool *whole)
{
    VIA_TRY(io_text_records_next(records, NULL, whole));
    if (*whole && !io_cell_to_count(io_row_cell(&records->words, 0), count))
        return LINE_FAIL(records->lines.source, "'%.*s' is not a number of atoms", SHOWN,
                         records->lines.text);
    return io_lines_next(&records->lines, whole);
}

/* What follows a key such as "Time=" in the comment, in any letter case. */
static cell find_value(const char *comment, const char *key)
{
    size_t length = strlen(key);
    for (const char *word = comment; *word != '\0'; word++) {
        if ((word == comment || word[-1] == ' ') &&
            via_text_equal_ignoring_case(word, key, length)) {
            word += length + strspn(word + length, " \"");
            return (cell){word, strcspn(word, " \t\",")};
        }
    }
    return (cell){"", 0};
}

static cell take_field(cell *rest)
{
    cell field = {rest->text, 0};
    while (field.length < rest->length && field.text[field.length] != ':')
        field.length++;
    size_t used = VIA_MIN(field.length + 1, rest->length);
    *rest = (cell){rest->text + used, rest->length - used};
    return field;
}

/* Such as "species:S:1:pos:R:3". */
static via_status add_properties(io_frame *frame, cell rest)
{
    while (rest.length != 0) {
        cell name = take_field(&rest);
        cell type = take_field(&rest);
        uint64_t components = 0;
        if (!io_cell_to_count(take_field(&rest), &components) || components > MOST_COLUMNS ||
            !io_cell_is_one_of(type, "S R I L "))
            return LINE_FAIL(frame->source, "the property '%.*s' needs a type and a count",
                             (int)VIA_MIN(name.length, SHOWN), name.text);

        bool words = io_cell_is_one_of(type, "S L ");
        via_scalar numbers = io_cell_is(type, "R") ? VIA_SCALAR_F64 : VIA_SCALAR_I64;
        VIA_TRY(io_frame_add_column(frame, name.text, name.length, words ? VIA_SCALAR_U32 : numbers,
                                    (uint32_t)components));
        frame->columns[frame->column_count - 1].has_labels = words;
    }
    return VIA_OK;
}

/* The first atom's line says how many more columns there are. */
static via_status add_plain_columns(io_frame *frame)
{
    bytes seen;
    VIA_TRY(io_source_peek(frame->source, SOURCE_SNIFFED, &seen));
    size_t width = io_preview_line(&seen).count;

    VIA_TRY(io_text_records_add_columns(frame, "species ", VIA_SCALAR_I64));
    VIA_TRY(io_text_records_add_columns(frame, "x y z ", VIA_SCALAR_F64));
    while (frame->width < width)
        VIA_TRY(io_frame_add_column(frame, "", 0, VIA_SCALAR_I64, 1));
    return VIA_OK;
}

static via_status open_xyz(io_frame *frame)
{
    text_records *records = frame->state;
    records->lines.source = frame->source;
    bool whole = false;
    VIA_TRY(read_header(records, &frame->count, &whole));
    if (!whole)
        return SOURCE_FAIL(frame->source, "is truncated: it ends before its first atom");

    static const char *const time_keys[] = {"time=", "time =", "timestep:", "timestep=", "step="};
    const char *comment = records->lines.text;
    for (size_t i = 0; i < VIA_COUNT(time_keys); i++) {
        if (io_cell_to_double(find_value(comment, time_keys[i]), &frame->time))
            break;
    }
    cell properties = find_value(comment, "properties=");
    return properties.length != 0 ? add_properties(frame, properties) : add_plain_columns(frame);
}

static via_status read_xyz(io_frame *frame, size_t *count)
{
    return io_text_records_read(frame, is_count_line, frame->width, count);
}

static via_status pass_frame(source *source, bool *whole)
{
    text_records records = {.lines.source = source};
    uint64_t count = 0;
    via_status status = read_header(&records, &count, whole);
    if (status == VIA_OK && *whole)
        status = io_text_records_pass(&records, is_count_line, count, whole);
    io_text_records_destroy(&records);
    return status;
}

const io_format io_xyz_format = {
    "xyz", recognise, sizeof(text_records), open_xyz, read_xyz, io_text_records_close, pass_frame};
