#include "io/text/dialect.h"

#include "base/common.h"
#include "io/text/words.h"

#include <ctype.h>
#include <string.h>

#define FIRST_YEAR 1800
#define LAST_YEAR 2200

/* Among readings that are equally good, the first wins. */
static const char separators[] = {'\t', ';', '|', ',', SEPARATOR_BLANKS, SEPARATOR_NONE};

/* The sample as one separator splits it. */
typedef struct reading {
    dialect dialect;
    size_t digits; /* in the data's numbers */
    size_t rows;
    size_t regular_rows; /* of the usual width */
    size_t header_width;
    unsigned marks; /* that some number needs */
    bool has_words;
    bool has_strays; /* a cell ends in another separator */
} reading;

const char *io_dialect_comment(const char *line)
{
    line += strspn(line, " \t");
    bool spreadsheet_error =
        *line == '#' && (strncmp(line, "#N/A", 4) == 0 ||
                         line[1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0")] == '!');
    if ((*line == '#' && !spreadsheet_error) || *line == '%' || strncmp(line, "//", 2) == 0)
        return line + strspn(line, "#%/");
    return NULL;
}

static size_t count_numbers(const row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += io_numeral_marks(row->cells[i]) != 0;
    return count;
}

bool io_dialect_is_marked_row(const char *line, const row *cells)
{
    const char *label = io_dialect_comment(line);
    return *label != ' ' && *label != '\t' && cells->count > 1 && count_numbers(cells) != 0;
}

/* A comment has no cells here. */
static via_status split(const sample *sample, size_t line, const dialect *dialect, row *row)
{
    const char *text = sample->texts[line];
    VIA_TRY(io_row_split(row, text, dialect->separator));
    if (io_dialect_comment(text) &&
        (line < dialect->marked_rows || !io_dialect_is_marked_row(text, row)))
        row->count = 0;
    return VIA_OK;
}

/* Invoices and boreholes have labels such as "#17". Above the table, or before a number, the mark
 * starts a comment. */
static via_status find_marked_rows(const sample *sample, row *row, dialect *dialect)
{
    size_t first = NO_LINE;
    for (size_t line = 0; line < sample->count && dialect->separator != SEPARATOR_BLANKS; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        if (io_numeral_marks(io_row_cell(row, 0)) != 0)
            return VIA_OK;
        if (row->count > 1)
            first = VIA_MIN(first, line);
    }
    dialect->marked_rows = first;
    return VIA_OK;
}

/* The commonest width among the lines that have numbers. A tie goes to the wider line, since the
 * other may end in empty cells. With blanks as separators it goes to the later line, since the
 * earlier may be a title. */
static via_status find_width(const sample *sample, row *row, dialect *dialect)
{
    size_t widths[SAMPLE_LINES];
    size_t count = 0;
    size_t most = 0;
    for (size_t line = 0; line < sample->count; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        if (count_numbers(row) == 0)
            continue;

        widths[count++] = row->count;
        size_t alike = 0;
        for (size_t i = 0; i < count; i++)
            alike += widths[i] == row->count;
        bool wins_tie = dialect->separator == SEPARATOR_BLANKS || row->count > dialect->width;
        if (alike + wins_tie > most)
            dialect->width = row->count;
        most = VIA_MAX(most, alike);
    }
    return VIA_OK;
}

static via_status find_numeric_columns(const sample *sample, row *row, dialect *dialect)
{
    int votes[KNOWN_COLUMNS] = {0};
    for (size_t line = 0; line < sample->count; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        if (row->count != dialect->width || count_numbers(row) == 0)
            continue;
        for (size_t i = 0; i < VIA_MIN(row->count, KNOWN_COLUMNS); i++)
            votes[i] += io_numeral_marks(row->cells[i]) != 0 ? 1 : -!io_cell_is_gap(row->cells[i]);
    }
    for (size_t i = 0; i < KNOWN_COLUMNS; i++) {
        dialect->numeric[i] = votes[i] > 0 || (votes[i] == 0 && i + 1 == dialect->width);
        dialect->words[i] = votes[i] < 0;
    }
    return VIA_OK;
}

/* A mistyped number must not be taken for a name, or its row would be dropped silently. */
static bool resembles_number(cell cell)
{
    if (cell.length != 0 && io_cell_is_gap(cell))
        return true;
    if (cell.length > 1 && cell.text[0] == '#' && cell.text[cell.length - 1] == '!')
        return true;

    size_t sign = cell.length > 1 && strchr("+-.", cell.text[0]);
    return io_numeral_marks(cell) != 0 ||
           (cell.length != 0 && isdigit((unsigned char)cell.text[sign]) && !io_cell_has(cell, ' '));
}

static bool is_bracketed_units(const row *row)
{
    cell last = io_row_cell(row, row->count - 1);
    return last.length != 0 && strchr("([", last.text[0]) && io_numeral_marks(last) == 0;
}

/* At least half of the cells are known units. It can be that only under a line of names. */
static bool is_bare_units(const row *row)
{
    size_t units = 0;
    size_t others = 0;
    for (const cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (io_numeral_marks(*cell) != 0 || io_cell_is_one_of(*cell, "x y z "))
            return false;
        bool unit = io_cell_is_unit(*cell);
        units += unit;
        others += !unit && !io_cell_is_gap(*cell) && cell->length > 1;
    }
    return units != 0 && units >= others;
}

static bool is_units(const row *row, bool under_names)
{
    return count_numbers(row) == 0 &&
           (is_bracketed_units(row) || (under_names && is_bare_units(row)));
}

/* pandas numbers the columns that have no names, and leaves an empty cell above its index. */
static bool is_numbered_header(const row *row)
{
    bool indexed = row->count > 1 && row->cells[0].length == 0;
    for (size_t i = indexed; i < row->count; i++) {
        uint64_t number = 0;
        if (!io_cell_to_count(row->cells[i], &number) || number != i - indexed)
            return false;
    }
    return indexed || row->count >= 3;
}

/* Without an index, such a header could be data, unless the next row has only fractions. */
static via_status find_numbered_header(const sample *sample, row *row, dialect *dialect)
{
    size_t line = 0;
    for (; line + 1 < sample->count && dialect->separator != SEPARATOR_BLANKS; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        if (row->count == dialect->width && 2 * count_numbers(row) >= row->count)
            break;
    }
    if (line + 1 >= sample->count || dialect->separator == SEPARATOR_BLANKS ||
        !is_numbered_header(row))
        return VIA_OK;

    bool indexed = row->cells[0].length == 0;
    VIA_TRY(split(sample, line + 1, dialect, row));
    bool fits = row->count != 0 && row->cells[0].length != 0;
    for (size_t i = 0; i < row->count && !indexed; i++)
        fits &= io_cell_has(row->cells[i], '.') || io_cell_has(row->cells[i], ',');
    if (fits) {
        dialect->header = line;
        dialect->first_row = line + 1;
        dialect->doubtful_header = !indexed;
    }
    return VIA_OK;
}

static bool is_data(const row *row, const dialect *dialect, bool under_names)
{
    size_t numeric = 0;
    size_t numbers = 0;
    size_t empty = 0;
    size_t dates = 0;
    for (size_t i = 0; i < VIA_MIN(dialect->width, KNOWN_COLUMNS); i++) {
        numeric += dialect->numeric[i];
        empty += i != 0 && dialect->numeric[i] && io_row_cell(row, i).length == 0;
        numbers += dialect->numeric[i] && resembles_number(io_row_cell(row, i));
        dates += !io_cell_is_gap(io_row_cell(row, i)) && resembles_number(io_row_cell(row, i));
    }
    if (row->count > 1 && count_numbers(row) == row->count)
        return true;
    if (row->count == 0 || row->count > dialect->width || is_units(row, under_names))
        return false;
    if (row->count + 1 < dialect->width && !(under_names && count_numbers(row) != 0))
        return false;
    return 2 * numbers > numeric || (under_names && numbers + empty + dates != 0);
}

static bool is_rule(const char *line)
{
    return line[strspn(line, "-=+|:;, \t")] == '\0';
}

bool io_dialect_has_values(const dialect *dialect, const row *row, size_t first)
{
    for (size_t i = first; i < VIA_MIN(row->count, KNOWN_COLUMNS); i++) {
        if (dialect->numeric[i] && io_numeral_marks(row->cells[i]) == 0)
            return false;
    }
    return true;
}

/* The header is the last line above the data that is as wide as it, or else the last that is no
 * comment. A line of units goes with the header above it. */
static via_status find_header(const sample *sample, row *row, reading *reading)
{
    dialect *dialect = &reading->dialect;
    bool may_be_units = false;
    for (size_t line = dialect->first_row; line-- > 0;) {
        if (reading->header_width >= dialect->width && !may_be_units)
            break;

        const char *comment = io_dialect_comment(sample->texts[line]);
        VIA_TRY(
            io_row_split_names(row, comment ? comment : sample->texts[line], dialect->separator));
        bool fits =
            row->count == dialect->width && !(comment && io_dialect_has_values(dialect, row, 0));
        may_be_units = false;
        if ((line > 0 && is_bracketed_units(row)) || is_rule(sample->texts[line]) ||
            count_numbers(row) == row->count || (!fits && (comment || dialect->header != NO_LINE)))
            continue;
        dialect->header = line;
        reading->header_width = row->count;
        may_be_units = is_bare_units(row);
    }
    return VIA_OK;
}

bool io_dialect_is_years(const row *row)
{
    size_t years = 0;
    for (const cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        uint64_t year = 0;
        years += io_cell_to_count(*cell, &year) && year >= FIRST_YEAR && year <= LAST_YEAR;
    }
    return years != 0 && years == count_numbers(row);
}

/* A first row of several years is the header, if it also has a name and no later row is alike. */
static via_status find_header_of_years(const sample *sample, row *row, reading *reading)
{
    dialect *dialect = &reading->dialect;
    if (reading->header_width >= dialect->width || dialect->first_row + 1 == sample->count)
        return VIA_OK;

    for (size_t line = dialect->first_row; line < sample->count; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        size_t numbers = count_numbers(row);
        bool first = line == dialect->first_row;
        if (io_dialect_is_years(row) != first || (first && (numbers < 2 || numbers == row->count)))
            return VIA_OK;
    }
    dialect->header = dialect->first_row++;
    dialect->doubtful_header = true;
    reading->header_width = dialect->width;
    return VIA_OK;
}

static void tally(const row *row, reading *reading)
{
    reading->rows += row->count != 0;
    reading->regular_rows += row->count == reading->dialect.width;
    for (const cell *cell = row->cells; cell < row->cells + row->count; cell++) {
        unsigned marks = io_numeral_marks(*cell);
        if (marks != (VIA_DECIMAL_POINT | VIA_DECIMAL_COMMA))
            reading->marks |= marks;
        reading->has_words |= marks == 0 && !io_cell_is_gap(*cell);
        reading->has_strays |= cell->length != 0 && strchr(",;|", cell->text[cell->length - 1]);
        for (size_t i = 0; i < cell->length && marks != 0; i++)
            reading->digits += isalnum((unsigned char)cell->text[i]) != 0;
    }
}

static via_status read_with(const sample *sample, char separator, row *row, reading *reading)
{
    *reading = (struct reading){.dialect = {.separator = separator,
                                            .header = NO_LINE,
                                            .first_row = NO_LINE,
                                            .marked_rows = NO_LINE}};
    dialect *dialect = &reading->dialect;
    VIA_TRY(find_marked_rows(sample, row, dialect));
    VIA_TRY(find_width(sample, row, dialect));
    VIA_TRY(find_numeric_columns(sample, row, dialect));

    VIA_TRY(find_numbered_header(sample, row, dialect));
    if (dialect->header != NO_LINE)
        reading->header_width = dialect->width;

    bool under_names = false;
    for (size_t line = 0; line < sample->count && dialect->width != 0; line++) {
        VIA_TRY(split(sample, line, dialect, row));
        if (dialect->first_row == NO_LINE && is_data(row, dialect, under_names))
            dialect->first_row = line;
        if (dialect->first_row == NO_LINE && !is_units(row, under_names) &&
            !is_rule(sample->texts[line])) {
            bool names = dialect->width > 1 && row->count == dialect->width &&
                         count_numbers(row) == 0 && separator != SEPARATOR_BLANKS;
            dialect->stacked_headers = under_names && names;
            under_names = names;
        }
        if (line >= dialect->first_row)
            tally(row, reading);
    }
    if (dialect->first_row == NO_LINE || dialect->header != NO_LINE)
        return VIA_OK;
    VIA_TRY(find_header(sample, row, reading));
    return find_header_of_years(sample, row, reading);
}

static bool has_names(const reading *reading)
{
    return reading->dialect.width > 1 && reading->header_width == reading->dialect.width;
}

static bool is_better(const reading *next, const reading *best, via_decimal_mark mark)
{
    const dialect *dialect = &next->dialect;
    bool blanks = dialect->separator == SEPARATOR_BLANKS;
    if (next->digits == 0 || best->digits == 0)
        return next->digits != 0;
    if (blanks && best->dialect.width > 1 && (next->has_words || next->has_strays))
        return false;
    if (has_names(next) != has_names(best))
        return has_names(next);
    if (next->digits != best->digits)
        return next->digits > best->digits;

    /* One column with decimal commas can be split at them too. */
    if (dialect->width == 1 && best->dialect.separator == ',' && next->marks != VIA_DECIMAL_POINT)
        return mark != VIA_DECIMAL_INFER
                   ? mark == VIA_DECIMAL_COMMA
                   : best->dialect.width <= 2 &&
                         (best->regular_rows < best->rows || next->header_width == 1);
    return dialect->width > 1 && best->dialect.width == 1 && !next->has_words;
}

static via_decimal_mark choose_mark(const reading *reading, via_decimal_mark chosen)
{
    if (chosen != VIA_DECIMAL_INFER || reading->marks == 0)
        return chosen;
    return reading->marks == VIA_DECIMAL_COMMA ? VIA_DECIMAL_COMMA : VIA_DECIMAL_POINT;
}

via_status io_dialect_detect(const sample *sample, via_decimal_mark mark, dialect *detected)
{
    row row = {0};
    reading best = {.dialect = {.header = NO_LINE, .first_row = NO_LINE}};
    reading next = {0};
    via_status status = VIA_OK;
    for (size_t i = 0; i < VIA_COUNT(separators) && status == VIA_OK; i++) {
        status = read_with(sample, separators[i], &row, &next);
        if (status == VIA_OK && is_better(&next, &best, mark))
            best = next;
    }
    io_row_destroy(&row);

    *detected = best.dialect;
    detected->mark = choose_mark(&best, mark);
    detected->doubtful_commas = mark == VIA_DECIMAL_INFER && detected->separator == ',' &&
                                detected->width == 2 && !has_names(&best) &&
                                next.digits == best.digits;
    return status;
}
