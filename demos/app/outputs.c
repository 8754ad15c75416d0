#include "demos/app/outputs.h"

#include "base/common.h"
#include "kit/file_name.h"
#include "base/text.h"
#include "os/output_file.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A device or a pipe holds nothing that could be lost. */
static via_status check_not_input(const options *options, const char *path)
{
    struct stat output;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return VIA_OK;

    struct stat input;
    const char *inputs[] = {options->file, options->kernel};
    for (size_t i = 0; i < VIA_COUNT(inputs); i++) {
        if (inputs[i] && stat(inputs[i], &input) == 0 && is_same_file(&input, &output))
            return VIA_FAIL(VIA_ERROR_FILE,
                            "cannot write '%s': it is the input '%s'; give --output another name",
                            path, inputs[i]);
    }
    if (fstat(STDIN_FILENO, &input) == 0 && is_same_file(&input, &output))
        return VIA_FAIL(VIA_ERROR_FILE,
                        "cannot write '%s': it is standard input; give the output another name",
                        path);
    return VIA_OK;
}

static via_status check_file(const options *options, const char *path, via_file_format format)
{
    VIA_TRY(check_not_input(options, path));
    return via_file_check_format(path, format);
}

/* A pattern for glob that matches `path` with anything in place of its number. */
static void make_pattern(const char *path, via_number_field field, char *pattern, size_t size)
{
    pattern[0] = '\0';
    for (size_t i = 0; path[i] != '\0'; i++) {
        if (i == field.offset)
            via_text_append(pattern, size, "*");
        else if (i < field.offset || i >= field.offset + field.length)
            via_text_append(pattern, size, strchr("*?[\\", path[i]) ? "\\%c" : "%c", path[i]);
    }
}

static bool will_be_written(const options *options, const char *path, via_number_field field,
                            const char *existing)
{
    /* Digits that follow the field are not part of the number. */
    char digits[PATH_MAX];
    int length = (int)(strlen(existing) + field.length - strlen(path));
    VIA_FORMAT(digits, "%.*s", length, existing + field.offset);
    uint32_t number = (uint32_t)strtoul(digits, NULL, 10);

    char name[PATH_MAX];
    via_file_fill_number(path, field, number, name);
    return strcmp(name, existing) == 0 && (options->frames == 0 || number < options->frames);
}

/* There is no end to the numbers, so this goes through the files that exist. */
static via_status check_numbered(const options *options, const char *path, via_number_field field)
{
    char pattern[2 * PATH_MAX];
    make_pattern(path, field, pattern, sizeof pattern);

    glob_t found = {0};
    via_status status = glob(pattern, GLOB_NOSORT, NULL, &found) == GLOB_NOSPACE
                            ? VIA_NO_MEMORY("a list of files")
                            : VIA_OK;
    for (size_t i = 0; status == VIA_OK && i < found.gl_pathc; i++) {
        if (will_be_written(options, path, field, found.gl_pathv[i]))
            status = check_file(options, found.gl_pathv[i], VIA_FILE_PNG);
    }
    globfree(&found);
    return status;
}

via_status outputs_check_picture(const options *options, const char *path)
{
    via_file_format format = via_file_picture_format(path);
    via_number_field field = via_file_find_number(path);
    char first[PATH_MAX];
    if (format == VIA_FILE_PNG && field.length != 0) {
        VIA_TRY(check_numbered(options, path, field));
        via_file_fill_number(path, field, 0, first);
        path = first;
    }
    VIA_TRY(check_file(options, path, format));
    return via_output_check(path);
}

via_status outputs_check(const options *options)
{
    if (options->junit)
        VIA_TRY(check_file(options, options->junit, VIA_FILE_XML));
    return options->output ? outputs_check_picture(options, options->output) : VIA_OK;
}
