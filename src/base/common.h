/* Small helpers that every part of the project uses. */
#ifndef VIA_BASE_COMMON_H
#define VIA_BASE_COMMON_H

#include <viaduct/base.h>

#include <string.h>

#define VIA_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VIA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VIA_MAX(a, b) ((a) > (b) ? (a) : (b))

#define VIA_DEFAULT_TIMEOUT_MS 10000
#define VIA_MESSAGE_SIZE 1024
#define VIA_MEBIBYTE (1024.0 * 1024.0)

/* Returns a failure to the caller. Whoever failed has set the message. */
#define VIA_TRY(call)                                                                              \
    do {                                                                                           \
        via_status tried_ = (call);                                                                \
        if (tried_ != VIA_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

/* Sets the message and yields `status`, in a way that static analysis can follow. */
#define VIA_FAIL(status, ...) ((void)via_error_set((status), __VA_ARGS__), (status))

/* `name` is what the public header calls the argument. */
#define VIA_REQUIRE_AS(pointer, name)                                                              \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT, "the argument '%s' is NULL", name);        \
    } while (0)

#define VIA_REQUIRE(pointer) VIA_REQUIRE_AS(pointer, #pointer)

#define VIA_NO_MEMORY(what) VIA_FAIL(VIA_ERROR_OUT_OF_MEMORY, "out of host memory for %s", what)

typedef struct via_saved_message {
    struct via_saved_message *earlier;
    char text[VIA_MESSAGE_SIZE];
} via_saved_message;

/* A stack of this thread's error messages. `saved` must live until it is popped. */
void via_message_push(via_saved_message *saved);
void via_message_pop(void);

/* Runs `clean_up` either way, and yields the first failure with its own message. `status` is
 * evaluated twice. */
#define VIA_FIRST_FAILURE(status, clean_up)                                                        \
    ((status) == VIA_OK ? (clean_up)                                                               \
                        : (via_message_push(&(via_saved_message){0}), (void)(clean_up),            \
                           via_message_pop(), (status)))

#endif
