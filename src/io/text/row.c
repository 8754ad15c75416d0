#include "io/text/row.h"

#include "base/common.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 16
#define NO_BREAK_SPACE "\u00a0"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static cell trimmed(const char *text, const char *end)
{
    if (text < end && (signed char)*text > ' ' && (signed char)end[-1] > ' ')
        return (cell){text, (size_t)(end - text)};

    for (bool changed = true; changed && text < end;) {
        bool pair = end - text >= 2;
        size_t front = pair && memcmp(text, NO_BREAK_SPACE, 2) == 0 ? 2 : is_blank(*text);
        size_t back = pair && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0 ? 2 : is_blank(end[-1]);
        text += front;
        end -= front == 0 ? back : 0;
        changed = front + back != 0;
    }
    return (cell){text, (size_t)(end - text)};
}

/* `text` is at an opening quote. Two quotes together stand for one. */
static const char *closing_quote(const char *text)
{
    const char *quote = strchr(text + 1, *text);
    while (quote && quote[1] == *text)
        quote = strchr(quote + 2, *text);
    return quote;
}

/* Returns the separator after the cell, or the end of the line. */
static const char *take_cell(const char *text, char separator, cell *taken)
{
    while (is_blank(*text) && (*text != separator || separator == SEPARATOR_BLANKS))
        text++;

    const char *quote = *text == '"' || *text == '\'' ? closing_quote(text) : NULL;
    const char *end = quote ? quote + 1 : text;
    while (*end != '\0' && *end != separator && !(separator == SEPARATOR_BLANKS && is_blank(*end)))
        end++;

    *taken = trimmed(text, end);
    if (quote && taken->text + taken->length == quote + 1)
        *taken = trimmed(text + 1, quote);
    return end;
}

via_status io_row_split(row *row, const char *line, char separator)
{
    row->count = 0;
    for (size_t index = 0;; index++, line++) {
        if (index == row->capacity) {
            size_t capacity = VIA_MAX(2 * row->capacity, FIRST_CAPACITY);
            cell *cells = realloc(row->cells, capacity * sizeof *cells);
            if (!cells)
                return VIA_NO_MEMORY("a row of a table");
            row->cells = cells;
            row->capacity = capacity;
        }

        line = take_cell(line, separator, &row->cells[index]);
        if (row->cells[index].length != 0)
            row->count = index + 1;
        if (*line == '\0')
            return VIA_OK;
    }
}

via_status io_row_split_names(row *row, const char *line, char separator)
{
    VIA_TRY(io_row_split(row, line, separator));
    if (separator != SEPARATOR_BLANKS || row->count == 0)
        return VIA_OK;

    size_t last = 0;
    for (size_t i = 1; i < row->count; i++) {
        cell next = row->cells[i];
        if (next.length != 0 && strchr("([", next.text[0]))
            row->cells[last].length = (size_t)(next.text + next.length - row->cells[last].text);
        else
            row->cells[++last] = next;
    }
    row->count = last + 1;
    return VIA_OK;
}

via_status io_row_prepend_empty(row *row)
{
    cell *cells = realloc(row->cells, ++row->capacity * sizeof *cells);
    if (!cells)
        return VIA_NO_MEMORY("a row of a table");
    row->cells = cells;
    memmove(cells + 1, cells, row->count++ * sizeof *cells);
    cells[0] = (cell){"", 0};
    return VIA_OK;
}

void io_row_destroy(row *row)
{
    free(row->cells);
    memset(row, 0, sizeof *row);
}

cell io_row_cell(const row *row, size_t index)
{
    return index < row->count ? row->cells[index] : (cell){"", 0};
}

bool io_row_is_unfinished(const char *line)
{
    for (const char *quote = strchr(line, '"'); quote; quote = strchr(quote + 1, '"')) {
        if (quote != line && !strchr(",;\t|", quote[-1]))
            continue;

        /* A quote that is a whole cell is a ditto mark. */
        const char *next = quote + 1;
        quote = closing_quote(quote);
        if (!quote)
            return *next == '\0' || !strchr(",;\t|", *next);
    }
    return false;
}
