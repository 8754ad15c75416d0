#include "demos/files/text/numeral.h"

#include "base/text.h"

#include <string.h>

#define GROUP 3
#define MINUS_SIGN "\u2212"

typedef struct reader {
    const char *next;
    const char *end;
    char *written;
} reader;

static bool take(reader *reader, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(reader->end - reader->next) < length ||
        !via_text_equal_ignoring_case(reader->next, word, length))
        return false;
    reader->next += length;
    return true;
}

static size_t copy_digits(reader *reader)
{
    size_t count = 0;
    for (; reader->next < reader->end && *reader->next >= '0' && *reader->next <= '9'; count++)
        *reader->written++ = *reader->next++;
    return count;
}

static void copy_sign(reader *reader)
{
    if (take(reader, "-") || take(reader, MINUS_SIGN))
        *reader->written++ = '-';
    else
        (void)take(reader, "+");
}

static bool take_group_mark(reader *reader, decimal_mark mark)
{
    return take(reader, mark == DECIMAL_COMMA ? "." : ",") || take(reader, " ") ||
           take(reader, "'") || take(reader, "\u00a0") || take(reader, "\u202f") ||
           take(reader, "\u2019") || take(reader, "\xa0");
}

/* False for groups of the wrong length. */
static bool copy_whole_part(reader *reader, decimal_mark mark, size_t *digits)
{
    const char *first = reader->next;
    *digits = copy_digits(reader);
    if (*digits == 0 || *digits > GROUP || *first == '0')
        return true;

    while (take_group_mark(reader, mark)) {
        if (copy_digits(reader) != GROUP)
            return false;
    }
    return true;
}

static bool copy_finite(reader *reader, decimal_mark mark, bool *whole)
{
    size_t digits = 0;
    if (!copy_whole_part(reader, mark, &digits))
        return false;
    *whole = reader->next == reader->end;

    if (take(reader, mark == DECIMAL_COMMA ? "," : ".")) {
        *reader->written++ = '.';
        digits += copy_digits(reader);
    }
    if (digits == 0 || !(take(reader, "e") || take(reader, "d")))
        return digits != 0;

    *reader->written++ = 'e';
    copy_sign(reader);
    return copy_digits(reader) != 0;
}

bool numeral_parse(cell cell, decimal_mark mark, numeral *parsed)
{
    if (cell.length == 0 || cell.length >= NUMERAL_SIZE)
        return false;

    reader reader = {cell.text, cell.text + cell.length, parsed->text};
    parsed->whole = false;
    copy_sign(&reader);

    const char *word = reader.next;
    if (take(&reader, "nan") || take(&reader, "infinity") || take(&reader, "inf")) {
        memcpy(reader.written, word, (size_t)(reader.next - word));
        reader.written += reader.next - word;
    } else if (!copy_finite(&reader, mark, &parsed->whole)) {
        return false;
    }
    *reader.written = '\0';
    return reader.next == reader.end;
}

unsigned numeral_marks(cell cell)
{
    numeral ignored;
    return (numeral_parse(cell, DECIMAL_POINT, &ignored) ? DECIMAL_POINT : 0U) |
           (numeral_parse(cell, DECIMAL_COMMA, &ignored) ? DECIMAL_COMMA : 0U);
}

bool cell_has(cell cell, char character)
{
    return cell.length != 0 && memchr(cell.text, character, cell.length) != NULL;
}
