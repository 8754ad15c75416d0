/* The caller's log callback. */
#ifndef VIA_BASE_LOG_H
#define VIA_BASE_LOG_H

#include <viaduct/bridge.h>

typedef struct via_logger {
    via_log_function function;
    void *user;
} via_logger;

static inline void via_log(const via_logger *logger, via_log_level level, const char *message)
{
    if (logger->function)
        logger->function(logger->user, level, message);
}

#endif
