/* Points as a text table, such as XYZ or CSV. Named columns are found by name, and otherwise the
 * first numeric ones are the position. */
#include "demos/files/formats/format.h"
#include "demos/files/text/table.h"

#include <stdlib.h>

typedef struct text_points {
    table table;
    size_t columns[ATTRIBUTES];
} text_points;

static bool is_row_number(const table *table, size_t column)
{
    cell name = row_cell(&table->names, column);
    return column == 0 && table->names.count != 0 &&
           (name.length == 0 || table_find_column(table, "id") == 0 ||
            table_find_column(table, "index") == 0);
}

static via_status find_by_name(text_points *text)
{
    const table *table = &text->table;
    for (size_t i = 0; i < table->names.count; i++) {
        cell name = table->names.cells[i];
        attribute found = attribute_named(name.text, name.length);
        if (found == ATTRIBUTES)
            continue;

        /* A plain "z" beats "height", which may be something else beside it. */
        cell rival = row_cell(&table->names, text->columns[found]);
        if (name.length == rival.length)
            return SOURCE_FAIL(
                table->lines.source,
                "is ambiguous: both '%.*s' and '%.*s' name the same column; rename one",
                (int)rival.length, rival.text, (int)name.length, name.text);
        if (rival.length == 0 || name.length < rival.length)
            text->columns[found] = i;
    }
    return VIA_OK;
}

static void find_by_place(particle_file *file)
{
    text_points *text = file->state;
    const table *table = &text->table;
    size_t numeric[KNOWN_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < VIA_MIN(table->dialect.width, KNOWN_COLUMNS); i++) {
        bool taken = false;
        for (size_t other = VELOCITY; other < ATTRIBUTES; other++)
            taken |= text->columns[other] == i && (other < COLOUR || other == MASS);
        if (table->dialect.numeric[i] && !taken && !is_row_number(table, i))
            numeric[count++] = i;
    }

    size_t colours = table->names.count == table->dialect.width ? 0 : colour_column_of(count);
    file->guesses_colours = colours != 0;
    for (size_t axis = 0; axis < 3; axis++) {
        text->columns[POSITION + axis] = axis < count ? numeric[axis] : NO_COLUMN;
        if (colours != 0)
            text->columns[COLOUR + axis] = numeric[colours + axis];
    }
}

static via_status open_text(particle_file *file)
{
    text_points *text = file->state;
    const table *table = &text->table;
    VIA_TRY(table_open(&file->source, file->mark, &text->table));
    for (size_t i = 0; i < ATTRIBUTES; i++)
        text->columns[i] = NO_COLUMN;

    /* In a table separated by blanks, a header of another width than the rows is only a title. */
    if (table->dialect.separator != SEPARATOR_BLANKS || table->names.count == table->dialect.width)
        VIA_TRY(find_by_name(text));
    if (text->columns[POSITION] == NO_COLUMN || text->columns[POSITION + 1] == NO_COLUMN)
        find_by_place(file);

    char columns[VIA_MESSAGE_SIZE / 2];
    table_list_columns(table, columns, sizeof columns);
    if (text->columns[POSITION + 1] == NO_COLUMN)
        return SOURCE_FAIL(&file->source,
                           "has %s; points need numeric columns for x and y, and usually z",
                           columns);

    bool present[ATTRIBUTES];
    for (size_t i = 0; i < ATTRIBUTES; i++)
        present[i] = text->columns[i] != NO_COLUMN;
    particle_file_note_attributes(file, present);
    for (size_t i = COLOUR; i < MASS && !file->has_colours; i++)
        text->columns[i] = NO_COLUMN;
    file->count = UNKNOWN_COUNT;
    return VIA_OK;
}

static via_status read_text(particle_file *file, particle_batch *batch)
{
    text_points *text = file->state;
    for (batch->count = 0; batch->count < PARTICLE_BATCH; batch->count++) {
        bool found = false;
        VIA_TRY(table_next(&text->table, &found));
        if (!found)
            break;

        for (size_t i = 0; i < ATTRIBUTES; i++) {
            numeral numeral;
            if (text->columns[i] == NO_COLUMN)
                continue;
            VIA_TRY(table_numeral(&text->table, text->columns[i], &numeral));
            batch->values[i][batch->count] = strtod(numeral.text, NULL);
        }
    }
    return VIA_OK;
}

static void close_text(particle_file *file)
{
    table_close(&((text_points *)file->state)->table);
}

const particle_format text_format = {"text",    lines_recognise, sizeof(text_points),
                                     open_text, read_text,       close_text};
