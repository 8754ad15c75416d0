#include "interop/hand_over/trace.h"

#if defined(VIA_WITH_CUDA) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (name)
#define nvtxRangePop() 0
#endif

void via_trace_begin(const char *name)
{
    (void)nvtxRangePushA(name);
}

via_status via_trace_end(via_status status)
{
    (void)nvtxRangePop();
    return status;
}
