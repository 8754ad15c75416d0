#include "io/text/preview.h"

preview_line io_preview_line(bytes *rest)
{
    const char *text = (const char *)rest->data;
    size_t length = 0;
    while (length < rest->size && text[length] != '\n' && text[length] != '\r')
        length++;

    preview_line line = {.text = {rest->data, length}};
    for (size_t begin = 0, end = 0; begin < length; begin = end + 1) {
        for (end = begin; end < length && text[end] != ' ' && text[end] != '\t';)
            end++;
        cell word = {text + begin, end - begin};
        if (line.count < PREVIEW_WORDS)
            line.words[line.count] = word;
        line.count += word.length != 0;
        line.numbers += io_numeral_marks(word) != 0;
    }

    bytes ending = {rest->data + length, rest->size - length};
    length += bytes_start_with(ending, "\r\n") ? 2 : ending.size != 0;
    *rest = (bytes){rest->data + length, rest->size - length};
    return line;
}

preview io_preview(bytes start)
{
    preview text;
    for (size_t i = 0; i < PREVIEW_LINES; i++)
        text.lines[i] = io_preview_line(&start);
    return text;
}

bool io_preview_is_count(const preview_line *line)
{
    uint64_t ignored = 0;
    return line->count == 1 && io_cell_to_count(line->words[0], &ignored);
}

bool io_bytes_contain(bytes seen, const char *text)
{
    size_t length = strlen(text);
    for (size_t i = 0; i + length <= seen.size; i++) {
        if (length == 0 ||
            (seen.data[i] == (unsigned char)text[0] && memcmp(seen.data + i, text, length) == 0))
            return true;
    }
    return false;
}
