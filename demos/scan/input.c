#include "demos/scan/input.h"

#include "demos/app/console.h"
#include "demos/files/formats/npy.h"
#include "demos/files/text/table.h"

#include <stdlib.h>

#define SNIFFED 512

via_status input_from_list(const char *list, const options *options, values *values)
{
    *values = values_start((via_scalar)options->type);
    decimal_mark mark = options->decimal ? (decimal_mark)options->decimal : DECIMAL_POINT;
    const char *separators = mark == DECIMAL_COMMA ? "; \t\r\n[]" : ",; \t\r\n[]";
    if (strstr(list, ",,") || list[strspn(list, separators)] == '\0')
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "--values has an empty value in '%s'", list);
    if (mark == DECIMAL_POINT && strchr(list, ',') && strchr(list, ';'))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "--values has both commas and semicolons; for decimal commas, give "
                        "--decimal comma");

    for (const char *rest = list; *(rest += strspn(rest, separators)) != '\0';) {
        cell cell = {rest, strcspn(rest, separators)};
        numeral numeral;
        bool valid = numeral_parse(cell, mark, &numeral);
        if (!valid || values_add_numeral(values, &numeral) != VIA_OK)
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "--values: value %" PRIu64 ", '%.*s', %s",
                            values->count + 1, (int)cell.length, cell.text,
                            valid ? via_error_message() : "is not a number");
        rest += cell.length;
    }
    return VIA_OK;
}

/* NO_COLUMN unless the text is a number from 1 to `width`. */
static size_t numbered_column(const char *text, uint64_t width)
{
    char *end = NULL;
    uint64_t number = strtoull(text, &end, 10);
    return *end == '\0' && number >= 1 && number <= width ? (size_t)number - 1 : NO_COLUMN;
}

static size_t only_numeric_column(const table *table)
{
    size_t found = NO_COLUMN;
    for (size_t i = 0; i < VIA_MIN(table->dialect.width, KNOWN_COLUMNS); i++) {
        bool index = i == 0 && table->names.count > 1 && table->names.cells[0].length == 0;
        if (!table->dialect.numeric[i] || index)
            continue;
        if (found != NO_COLUMN)
            return NO_COLUMN;
        found = i;
    }
    return found;
}

static via_status choose_column(const table *table, const char *wanted, size_t *column)
{
    *column = wanted ? table_find_column(table, wanted) : only_numeric_column(table);
    if (wanted && *column == NO_COLUMN)
        *column = numbered_column(wanted, VIA_MAX(table->dialect.width, table->names.count));
    if (*column != NO_COLUMN)
        return VIA_OK;

    char columns[VIA_MESSAGE_SIZE / 2];
    table_list_columns(table, columns, sizeof columns);
    if (wanted)
        return SOURCE_FAIL(table->lines.source, "has no column '%s'; it has %s, counted from 1",
                           wanted, columns);
    return SOURCE_FAIL(table->lines.source, "has %s; choose one with --column, by name or from 1",
                       columns);
}

static via_status add_cell(const table *table, size_t column, values *values)
{
    numeral numeral;
    VIA_TRY(table_numeral(table, column, &numeral));
    via_status status = values_add_numeral(values, &numeral);
    if (status == VIA_ERROR_OUT_OF_RANGE)
        return TABLE_FAIL(table, "%s %s", numeral.text, via_error_message());
    return status;
}

/* A lone line of numbers under no header is a list. */
static bool is_list(const table *table)
{
    return table->replayed == table->sample.count && table->names.count != table->row.count &&
           (table->lines.source->begin == table->lines.source->end);
}

static via_status read_rows(table *table, const options *options, values *values)
{
    bool found = false;
    VIA_TRY(table_next(table, &found));
    if (table->dialect.doubtful_commas && !options->column)
        return TABLE_FAIL(table,
                          "'%s' is ambiguous: it may be two columns, or one number with a decimal "
                          "comma; give --column, or --decimal comma",
                          table->sample.texts[table->dialect.first_row]);

    /* With one column, a title above a header cannot be told from a header above a bad value, so
     * say which line was taken. */
    const dialect *dialect = &table->dialect;
    if (dialect->width == 1 && dialect->header != NO_LINE && dialect->header > 0 &&
        !options->column)
        console_note("taking line %" PRIu64 ", '%s', as the column's name",
                     table->sample.numbers[dialect->header], table->sample.texts[dialect->header]);

    if (!options->column && is_list(table)) {
        for (size_t i = 0; i < table->row.count; i++)
            VIA_TRY(add_cell(table, i, values));
        return VIA_OK;
    }

    size_t column = 0;
    VIA_TRY(choose_column(table, options->column, &column));
    while (found) {
        VIA_TRY(add_cell(table, column, values));
        VIA_TRY(table_next(table, &found));
    }
    return VIA_OK;
}

static via_status read_table(source *source, const options *options, values *values)
{
    table table;
    via_status status = table_open(source, (decimal_mark)options->decimal, &table);
    if (status == VIA_OK)
        status = read_rows(&table, options, values);
    table_close(&table);
    return status;
}

/* Sums of small integers soon outgrow their own type. */
static via_scalar type_of(field element)
{
    if (element.kind == FIELD_FLOAT)
        return element.size == sizeof(double) ? VIA_SCALAR_F64 : VIA_SCALAR_F32;
    if (element.size < sizeof(int32_t))
        return VIA_SCALAR_I64;
    if (element.kind == FIELD_SIGNED)
        return element.size == sizeof(int32_t) ? VIA_SCALAR_I32 : VIA_SCALAR_I64;
    return element.size == sizeof(int32_t) ? VIA_SCALAR_U32 : VIA_SCALAR_U64;
}

static long double read_exactly(field element, const unsigned char *data)
{
    if (element.kind == FIELD_FLOAT)
        return field_read(element, data);
    if (element.kind == FIELD_SIGNED)
        return field_signed(element, data);
    return field_bits(data, element.size, element.big_endian);
}

static via_status read_elements(source *source, field element, uint64_t count, uint64_t stride,
                                values *values)
{
    static const char where[] = "before its last number";
    for (uint64_t i = 0; i < count; i++) {
        const unsigned char *data = NULL;
        if (i != 0)
            VIA_TRY(source_skip(source, (stride - 1) * element.size, where));
        VIA_TRY(source_take(source, element.size, where, &data));

        long double number = read_exactly(element, data);
        via_status status = values_add(values, number, false);
        if (status == VIA_ERROR_OUT_OF_RANGE)
            return SOURCE_FAIL(source, "element %" PRIu64 ": %.19Lg %s", i, number,
                               via_error_message());
        VIA_TRY(status);
    }
    return VIA_OK;
}

static via_status read_npy(source *source, const options *options, values *values)
{
    npy_header header;
    VIA_TRY(npy_read_header(source, &header));
    *values = values_start(options->type ? (via_scalar)options->type : type_of(header.element));
    if (!options->column && VIA_MIN(header.rows, header.columns) <= 1)
        return read_elements(source, header.element, header.rows * header.columns, 1, values);

    size_t column = options->column ? numbered_column(options->column, header.columns) : NO_COLUMN;
    if (column == NO_COLUMN)
        return SOURCE_FAIL(source, "has %" PRIu64 " columns; choose one with --column, from 1",
                           header.columns);

    uint64_t before = header.rows == 0 ? 0 : column * (header.by_column ? header.rows : 1);
    VIA_TRY(source_skip(source, before * header.element.size, "before that column"));
    return read_elements(source, header.element, header.rows, header.by_column ? 1 : header.columns,
                         values);
}

via_status input_from_source(source *source, const options *options, values *values)
{
    *values = values_start((via_scalar)options->type);
    bytes start;
    VIA_TRY(source_peek(source, SNIFFED, &start));
    if (bytes_start_with(start, NPY_MAGIC))
        VIA_TRY(read_npy(source, options, values));
    else if (lines_recognise(start))
        VIA_TRY(read_table(source, options, values));
    else
        return SOURCE_FAIL(
            source, "is neither text nor a .npy file%s",
            bytes_start_with(start, "PK") ? "; export a workbook as CSV, and unpack a .npz" : "");
    return values->count != 0 ? VIA_OK : SOURCE_FAIL(source, "holds no numbers");
}
