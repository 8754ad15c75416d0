/* `viaduct scan` */
#include "base/common.h"
#include "base/random.h"
#include "demos/app/console.h"
#include "demos/commands.h"
#include "demos/scan/lesson.h"
#include "demos/scan/live.h"
#include "demos/scan/problem.h"
#include "demos/scan/steps.h"
#include "os/file.h"

#define TEXTBOOK_VALUES "3 1 7 0 4 1 6 3"
#define MOST_VALUES_FOR_STEPS 32 /* unless the view is named */
#define LIVE_COUNT_ON_CUDA (UINT64_C(1) << 26)
#define LIVE_COUNT_ON_CPU (UINT64_C(1) << 20)
#define TIMEOUT_MS 600000
#define SILENT_WAIT_MS 3000

/* Only a pipe or a file counts. A terminal or /dev/null means that no values were given. */
static bool has_standard_input(const options *options)
{
    via_file_kind kind = via_file_inspect_stream(stdin).kind;
    if (kind != VIA_FILE_PIPE && kind != VIA_FILE_REGULAR)
        return false;
    if (!via_file_wait_readable(stdin, SILENT_WAIT_MS))
        console_note("waiting for values on standard input");

    /* A launcher may leave an empty pipe, which counts as no input. With --print it is an error,
     * because generated values would be mistaken for the user's result. */
    return ungetc(getchar(), stdin) != EOF || options->print;
}

/* From a file or, without one, from a list. */
static via_status read_numbers(const char *path, const char *list, const options *options,
                               values *values)
{
    via_numbers_desc desc =
        VIA_DESC(via_numbers_desc, .path = path, .list = list,
                 .column = path ? options->column : NULL, .type = (via_scalar)options->type,
                 .decimal = (via_decimal_mark)options->decimal, .max_labels = LESSON_MOST_VALUES);
    via_numbers *numbers = NULL;
    VIA_TRY(via_numbers_read(&desc, &numbers));
    for (uint32_t i = 0; i < numbers->warning_count; i++)
        console_note("%s", numbers->warnings[i]);

    *values = (struct values){numbers->type,   numbers->values,      numbers->count, numbers->name,
                              numbers->labels, numbers->label_count, numbers};
    return VIA_OK;
}

/* Random digits, whose sums are easy to follow by eye. */
static via_status make_digits(const options *options, values *values)
{
    uint64_t random = options->seed;
    VIA_TRY(values_create(values->type, options->count, values));
    for (uint64_t i = 0; i < options->count; i++) {
        via_value digit = {0};
#define VIA_CASE(name, type, wrapping, lowest, highest)                                            \
    case VIA_SCALAR_##name:                                                                        \
        digit.name = (type)via_random_below(&random, 10);                                          \
        break;
        VIA_SWITCH(values->type, VIA_CASE)
#undef VIA_CASE
        via_store(values->type, values->data, i, digit);
    }
    return VIA_OK;
}

/* Leaves values without data where they are to be generated, with a count of 0 for the default. */
static via_status gather(const options *options, values *values)
{
    if (options->values)
        return read_numbers(NULL, options->values, options, values);

    values->type = options->type ? (via_scalar)options->type : VIA_SCALAR_I32;
    if (options->count > 0 && options->count <= LESSON_MOST_VALUES && options->view != VIEW_LIVE)
        return make_digits(options, values);
    values->count = options->count;

    if (options->file || (options->count == 0 && has_standard_input(options)))
        VIA_TRY(read_numbers(options->file ? options->file : "-", NULL, options, values));
    if (values->count == 0 && options->view != VIEW_LIVE)
        return read_numbers(NULL, TEXTBOOK_VALUES, options, values);
    return VIA_OK;
}

static void settle_count(const via_bridge *bridge, values *values)
{
    bool on_host = via_bridge_get_info(bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS;
    if (values->count == 0)
        values->count = on_host ? LIVE_COUNT_ON_CPU : LIVE_COUNT_ON_CUDA;
}

static void describe(const options *options, const values *values, cJSON *report)
{
    cJSON_AddStringToObject(report, "type", scalar_name(values->type));
    cJSON_AddStringToObject(report, "op", op_name((via_scan_op)options->op));
    cJSON_AddBoolToObject(report, "exclusive", options->exclusive);
}

static via_status print_result(const via_bridge *bridge, const options *options,
                               const values *result, bool wrapped)
{
    if (options->json) {
        cJSON *report = console_path_json(bridge);
        cJSON_AddNumberToObject(report, "count", (double)result->count);
        describe(options, result, report);
        cJSON_AddBoolToObject(report, "wrapped", wrapped);
        cJSON_AddItemToObject(report, "result",
                              values_json(result->type, result->data, result->count));
        return console_print_json(report);
    }

    for (uint64_t i = 0; i < result->count && !ferror(stdout); i++) {
        char text[VALUE_TEXT_SIZE];
        value_format(result->type, via_load(result->type, result->data, i), text);
        (void)puts(text);
    }
    return VIA_OK;
}

static via_status scan_and_print(const app *app, const values *input)
{
    problem problem;
    VIA_TRY(problem_create(app->bridge, app->options, input, &problem));
    VIA_TRY(problem_scan(&problem));

    values result = {0};
    bool wrapped = false;
    via_status status = problem_check(&problem, &result, &wrapped);
    if (status == VIA_OK)
        status = print_result(app->bridge, app->options, &result, wrapped);
    values_destroy(&result);
    return status;
}

static void print_summary(const app *app, const values *values, const cJSON *details)
{
    app_print(app, values->count);
    const cJSON *time = cJSON_GetObjectItem(details, "scan_us");
    if (time)
        printf("speed: %.1f us a scan, %.3g billion values a second\n", time->valuedouble,
               (double)values->count / time->valuedouble / 1e3);
    if (cJSON_IsTrue(cJSON_GetObjectItem(details, "checked")))
        puts("check: the CPU agrees");
}

static bool shows_steps(const options *options, const values *values)
{
    return (scan_view)options->view == VIEW_STEPS || options->chapter ||
           (!options->view && values->data && values->count <= MOST_VALUES_FOR_STEPS);
}

static via_status show(app *app, const values *values, cJSON *details)
{
    const options *options = app->options;
    bool steps = shows_steps(options, values);
    describe(options, values, details);
    cJSON_AddStringToObject(details, "view", steps ? "steps" : "live");
    console_explain_fallback(app->bridge);
    VIA_TRY((steps ? steps_play : live_play)(app, values, details));

    if (!options->json) {
        print_summary(app, values, details);
        return VIA_OK;
    }
    cJSON *report = app_json(app, values->count);
    for (cJSON *item; (item = cJSON_DetachItemFromArray(details, 0)) != NULL;) {
        if (!cJSON_AddItemToArray(report, item))
            cJSON_Delete(item);
    }
    return console_print_json(report);
}

static via_status play(app *app, void *user)
{
    values values = *(const struct values *)user;
    settle_count(app->bridge, &values);
    if (app->options->print)
        return scan_and_print(app, &values);

    cJSON *details = cJSON_CreateObject();
    if (!details)
        return VIA_NO_MEMORY("the report");
    via_status status = show(app, &values, details);
    cJSON_Delete(details);
    return status;
}

/* Printing needs no graphics, unless the flags name some. */
static via_status print_without_graphics(const options *options, values *values)
{
    app app = {.options = options};
    via_bridge_desc desc = console_bridge_desc(options);
    desc.api = VIA_API_NONE;
    desc.timeout_ms = TIMEOUT_MS;
    VIA_TRY(via_bridge_create(&desc, &app.bridge));
    via_status status = play(&app, values);
    return VIA_FIRST_FAILURE(status, via_bridge_destroy(app.bridge));
}

static via_status run(const options *options, values *values)
{
    VIA_TRY(gather(options, values));
    if (shows_steps(options, values) && values->count > LESSON_MOST_VALUES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the steps view has room for %d values; use --view live",
                        LESSON_MOST_VALUES);
    if (options->print && !options->api && !options->transport && !options->semaphores &&
        !options->display_device)
        return print_without_graphics(options, values);

    struct options chosen = *options;
    if (shows_steps(options, values))
        steps_choose_defaults(values, &chosen);
    return app_run(&chosen, (app_show){"scan", TIMEOUT_MS, play, values});
}

via_status command_scan_check_usage(const options *options)
{
    if ((options->file != NULL) + (options->values != NULL) + (options->count != 0) > 1)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "give only one of FILE, --values and --count");
    if (options->column && (options->values || options->count != 0))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "--column applies to a file or standard input");
    if (options->chapter && (options->print || options->view == VIEW_LIVE))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "--chapter applies to the steps view");
    if (options->print && options->output)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "--print draws nothing, so --output would have no picture; redirect "
                        "standard output instead");

    values values = {0};
    via_status status =
        options->values ? read_numbers(NULL, options->values, options, &values) : VIA_OK;
    values_destroy(&values);
    return status;
}

via_status command_scan(const options *options)
{
    values values = {0};
    via_status status = run(options, &values);
    values_destroy(&values);
    return status;
}
