/* Points as a text table, such as CSV, PTS or plain XYZ. */
#include "io/formats/formats.h"
#include "io/roles/names.h"
#include "io/text/store.h"
#include "io/text/table.h"

#include <math.h>

static bool recognise(bytes start)
{
    (void)start;
    return true;
}

/* Between blanks, a line of another width than the rows is a title. So is a comment above
 * two or three columns, or a line above row names, if no word of it is a name that is known. */
static bool is_title(const table *table)
{
    const row *names = &table->names;
    if (table->dialect.separator != SEPARATOR_BLANKS || names->count == 0)
        return false;
    if (names->count != table->dialect.width)
        return true;

    bool prose =
        table->has_row_names ||
        (names->count <= 3 && io_dialect_comment(table->sample.texts[table->dialect.header]));
    for (size_t i = 0; i < names->count; i++)
        prose &= !io_name_has_role(names->cells[i]);
    return prose;
}

static via_status open_table(io_frame *frame)
{
    table *table = frame->state;
    const dialect *dialect = &table->dialect;
    VIA_TRY(io_table_open(frame->source, frame->mark, frame->warnings, table));

    size_t named = is_title(table) ? 0 : table->names.count;
    if (named != 0)
        io_table_warn_of_row_names(table);
    if (named == 0 && table->names.count == dialect->width && !table->has_row_names)
        io_frame_warn(frame, "has the comment '%.*s', which was taken for a title", SHOWN,
                      table->sample.texts[dialect->header]);
    if (named > 1 && named < dialect->width)
        io_frame_warn(frame, "has %zu names for %zu columns; they were given to the first ones",
                      named, dialect->width);
    if (named == 1 && dialect->width > 2)
        named = 0;

    for (size_t i = 0; i < VIA_MAX(dialect->width, named); i++) {
        cell name = i < named ? table->names.cells[i] : (cell){"", 0};
        bool words = i < VIA_MIN(dialect->width, KNOWN_COLUMNS) &&
                     (name.length != 0 ? dialect->words[i] : !dialect->numeric[i]);
        VIA_TRY(io_frame_add_column(frame, name.text, name.length,
                                    words ? VIA_SCALAR_U32 : VIA_SCALAR_I64, 1));
        frame->columns[i].has_labels = words;
    }
    return VIA_OK;
}

/* The mark that needs no second look. With no evidence, see parse_unmarked. */
static char plain_mark(const dialect *dialect)
{
    if (dialect->mark == VIA_DECIMAL_INFER)
        return dialect->separator == ';' ? ',' : '.';
    return dialect->mark == VIA_DECIMAL_COMMA ? ',' : '.';
}

static via_status store_cell(const table *table, size_t place, column *column, size_t index)
{
    cell cell = io_row_cell(&table->row, place);
    double value = 0;
    bool whole = false;
    numeral numeral;
    if (column->has_labels)
        return io_store_label(column, index, cell);

    if (io_cell_to_plain(cell, plain_mark(&table->dialect), &value, &whole))
        io_store_number(column, index, value, whole);
    else if (io_cell_is_gap(cell))
        io_store_number(column, index, NAN, false);
    else if (io_table_numeral(table, place, &numeral) == VIA_OK)
        io_store_numeral(column, index, &numeral);
    else
        return io_store_fault(column, index);
    return VIA_OK;
}

static via_status read_table(io_frame *frame, size_t *count)
{
    table *table = frame->state;
    for (*count = 0; *count < frame->capacity; ++*count) {
        bool found = false;
        VIA_TRY(io_table_next(table, &found));
        if (!found)
            break;

        for (size_t i = 0; i < frame->column_count; i++) {
            if (!frame->columns[i].skipped)
                VIA_TRY(store_cell(table, i, &frame->columns[i], *count));
        }
    }
    return VIA_OK;
}

static void close_table(io_frame *frame)
{
    io_table_close(frame->state);
}

const io_format io_table_format = {"text",     recognise,   sizeof(table), open_table,
                                   read_table, close_table, NULL};
