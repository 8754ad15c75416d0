#include "demos/files/text/table.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE_BYTES (1 << 20)
#define MOST_LINES_IN_A_ROW 100
#define SHOWN 40 /* characters of a cell, in a message */
#define LISTED 12

/* A spreadsheet saves an empty row as separators. */
static bool is_blank(const char *line)
{
    return line[strspn(line, " \t,;|\"\f\v")] == '\0';
}

static via_status read_line(table *table, bool *found)
{
    lines *lines = &table->lines;
    do {
        VIA_TRY(lines_next(lines, found));
    } while (*found && is_blank(lines->text));
    table->line = lines->number;

    bool more = *found && !dialect_comment(lines->text);
    while (more && row_is_unfinished(lines->text)) {
        VIA_TRY(lines_extend(lines, &more));
        if (!more || lines->number - table->line > MOST_LINES_IN_A_ROW)
            return TABLE_FAIL(table, "a %s is never closed", "quote");
    }
    return VIA_OK;
}

static via_status take_sample(table *table)
{
    sample *sample = &table->sample;
    for (size_t size = 0; sample->count < SAMPLE_LINES && size < SAMPLE_BYTES;) {
        bool found = false;
        VIA_TRY(read_line(table, &found));
        if (!found)
            break;

        sample->numbers[sample->count] = table->line;
        sample->texts[sample->count] = malloc(table->lines.length + 1);
        if (!sample->texts[sample->count])
            return VIA_NO_MEMORY("a table");
        memcpy(sample->texts[sample->count++], table->lines.text, table->lines.length + 1);
        size += table->lines.length;
    }
    return VIA_OK;
}

via_status table_open(source *source, decimal_mark mark, table *opened)
{
    memset(opened, 0, sizeof *opened);
    VIA_TRY(lines_open(source, &opened->lines));
    VIA_TRY(take_sample(opened));
    VIA_TRY(dialect_detect(&opened->sample, mark, &opened->dialect));

    const sample *sample = &opened->sample;
    const dialect *dialect = &opened->dialect;
    if (sample->count == 0)
        return SOURCE_FAIL(source, "is empty");
    if (dialect->first_row == NO_LINE)
        return SOURCE_FAIL(source, "holds no row of numbers; line %" PRIu64 " reads '%.*s'",
                           sample->numbers[sample->count - 1], SHOWN,
                           sample->texts[sample->count - 1]);

    opened->replayed = dialect->first_row;
    if (dialect->header == NO_LINE)
        return VIA_OK;
    const char *header = sample->texts[dialect->header];
    const char *comment = dialect_comment(header);
    return row_split(&opened->names, comment ? comment : header, dialect->separator);
}

void table_close(table *table)
{
    for (size_t i = 0; i < table->sample.count; i++)
        free(table->sample.texts[i]);
    table->sample.count = 0;
    row_destroy(&table->names);
    row_destroy(&table->row);
    lines_close(&table->lines);
}

/* A header comes again in files that were joined. */
static bool is_ignored(const table *table, const char *line)
{
    if (dialect_comment(line))
        return true;
    return table->dialect.header != NO_LINE &&
           strcmp(line, table->sample.texts[table->dialect.header]) == 0;
}

via_status table_next(table *table, bool *found)
{
    const char *line = NULL;
    do {
        *found = table->replayed < table->sample.count;
        if (*found) {
            table->line = table->sample.numbers[table->replayed];
            line = table->sample.texts[table->replayed++];
        } else {
            VIA_TRY(read_line(table, found));
            line = table->lines.text;
        }
    } while (*found && is_ignored(table, line));
    VIA_TRY(row_split(&table->row, line, table->dialect.separator));

    /* An extra cell would shift the columns, and so would a missing one if blanks separate them. */
    size_t count = table->row.count;
    size_t width = table->dialect.width;
    bool shifted = table->dialect.separator == SEPARATOR_BLANKS
                       ? count != width
                       : count > VIA_MAX(width, table->names.count);
    if (*found && shifted)
        return TABLE_FAIL(table, "'%.*s' has %zu columns, and the other rows have %zu", SHOWN, line,
                          count, width);
    return VIA_OK;
}

/* With no evidence in the sample, "1,234" is a fraction only beside semicolons, which exist for
 * that, and "1.234" is one everywhere else. The other two cases are not guessed. */
static via_status parse_unmarked(const table *table, cell cell, numeral *parsed, bool *valid)
{
    unsigned marks = numeral_marks(cell);
    bool semicolons = table->dialect.separator == ';';
    decimal_mark usual = semicolons ? DECIMAL_COMMA : DECIMAL_POINT;
    if (marks == (DECIMAL_POINT | DECIMAL_COMMA) && cell_has(cell, semicolons ? '.' : ','))
        return TABLE_FAIL(table,
                          "'%.*s' is ambiguous: its mark may be decimal, or may group thousands; "
                          "give --decimal point or --decimal comma",
                          (int)cell.length, cell.text);

    *valid = marks != 0 && numeral_parse(cell, marks & usual ? usual : (decimal_mark)marks, parsed);
    return VIA_OK;
}

via_status table_numeral(const table *table, size_t column, numeral *parsed)
{
    cell cell = row_cell(&table->row, column);
    decimal_mark mark = table->dialect.mark;
    if (cell.length == 0)
        return TABLE_FAIL(table, "column %zu has no value", column + 1);

    bool valid = false;
    if (mark == DECIMAL_UNKNOWN)
        VIA_TRY(parse_unmarked(table, cell, parsed, &valid));
    else
        valid = numeral_parse(cell, mark, parsed);
    if (valid)
        return VIA_OK;

    const char *hint = mark == DECIMAL_COMMA ? " where the decimal mark is a comma"
                                             : " where the decimal mark is a point";
    return TABLE_FAIL(table, "'%.*s' is not a number%s", (int)VIA_MIN(cell.length, SHOWN),
                      cell.text, numeral_marks(cell) != 0 ? hint : "");
}

size_t table_find_column(const table *table, const char *name)
{
    size_t length = strlen(name);
    size_t found = NO_COLUMN;
    for (size_t i = table->names.count; i-- > 0;) {
        cell cell = table->names.cells[i];
        if (cell.length < length || !via_text_equal_ignoring_case(cell.text, name, length))
            continue;

        const char *rest = cell.text + length;
        bool exact = cell.length == length && strncmp(cell.text, name, length) == 0;
        if (exact)
            return i;
        if (cell.length == length || strchr("([", rest[strspn(rest, " ")]))
            found = i;
    }
    return found;
}

void table_list_columns(const table *table, char *text, size_t size)
{
    const row *names = &table->names;
    via_text_format(text, size, "%zu column%s", table->dialect.width,
                    table->dialect.width == 1 ? "" : "s");
    for (size_t i = 0; i < VIA_MIN(names->count, LISTED); i++)
        via_text_append(text, size, "%s'%.*s'", i == 0 ? " (" : ", ",
                        (int)VIA_MIN(names->cells[i].length, SHOWN), names->cells[i].text);
    if (names->count != 0)
        via_text_append(text, size, names->count > LISTED ? ", ...)" : ")");
}
