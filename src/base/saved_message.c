/* Keeps a failure's message while its clean-up runs. */
#include "base/common.h"
#include "base/text.h"

static _Thread_local via_saved_message *latest;

void via_message_push(via_saved_message *saved)
{
    VIA_FORMAT(saved->text, "%s", via_error_message());
    saved->earlier = latest;
    latest = saved;
}

void via_message_pop(void)
{
    (void)via_error_set(VIA_OK, "%s", latest->text);
    latest = latest->earlier;
}
