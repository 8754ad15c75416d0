#include "tests/conformance/runner/junit.h"

#include "os/output_file.h"
#include "tests/conformance/runner/report.h"

/* A driver's text may be in any encoding, so only ASCII is kept. */
static void write_attribute(FILE *stream, const char *name, const char *text)
{
    (void)fprintf(stream, " %s=\"", name);
    for (const unsigned char *next = (const unsigned char *)text; *next != '\0'; next++) {
        if (strchr("<>&\"", *next))
            (void)fprintf(stream, "&#%d;", *next);
        else
            (void)fputc(*next >= ' ' && *next <= '~' ? *next : '?', stream);
    }
    (void)fputc('"', stream);
}

static void write_case(FILE *stream, const plan_item *item)
{
    const plan_outcome *outcome = &item->outcome;
    (void)fprintf(stream, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
                  item->path->name, item->one->name, outcome->seconds);
    if (outcome->result != RESULT_PASS) {
        (void)fputs(outcome->result == RESULT_FAIL ? "<failure" : "<skipped", stream);
        write_attribute(stream, "message", outcome->reason);
        (void)fputs("/>", stream);
    }
    (void)fputs("</testcase>\n", stream);
}

static void write_suite(FILE *stream, const plan *plan, const plan_path *path)
{
    tally total = report_tally(plan, path);
    (void)fprintf(stream,
                  "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                  "skipped=\"%zu\" time=\"%.3f\">\n    <properties>\n"
                  "      <property name=\"seed\" value=\"%" PRIu64 "\"/>\n",
                  path->name, total.count, total.results[RESULT_FAIL], total.results[RESULT_SKIP],
                  total.seconds, plan->options->seed);
    for (size_t i = 0; i < plan->inventory.count; i++) {
        (void)fputs("      <property", stream);
        write_attribute(stream, "name", plan->inventory.devices[i].name);
        write_attribute(stream, "value", plan->inventory.devices[i].driver);
        (void)fputs("/>\n", stream);
    }
    (void)fputs("    </properties>\n", stream);

    for (const plan_item *item = plan->items; item < plan->items + plan->count; item++) {
        if (item->path == path)
            write_case(stream, item);
    }
    (void)fputs("  </testsuite>\n", stream);
}

via_status junit_write(const plan *plan, const char *path)
{
    via_output_file file;
    VIA_TRY(via_output_open(path, &file));
    (void)fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"viaduct\">\n",
                file.stream);
    for (size_t i = 0; i < plan->count; i++) {
        if (i == 0 || plan->items[i].path != plan->items[i - 1].path)
            write_suite(file.stream, plan, plan->items[i].path);
    }
    (void)fputs("</testsuites>\n", file.stream);
    return via_output_close(&file, VIA_OK);
}
