#include "tests/conformance/runner/inventory.h"

#include "base/text.h"
#include "tests/conformance/runner/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIMIT_MS 30000

static _Noreturn void send_devices(int pipe)
{
    const via_machine *machine = NULL;
    if (via_machine_probe(&machine) != VIA_OK)
        _exit(EXIT_FAILURE);

    for (uint32_t i = 0; i < machine->device_count; i++) {
        const via_device_info *found = machine->devices[i];
        inventory_device device = {.index = found->index};
        VIA_FORMAT(device.kind, "%s", found->kind);
        VIA_FORMAT(device.name, "%s", found->name);
        VIA_FORMAT(device.driver, "%s", found->driver);
        if (write(pipe, &device, sizeof device) != sizeof device)
            break;
    }
    _exit(EXIT_SUCCESS);
}

via_status inventory_take(inventory *taken)
{
    int pipe = -1;
    pid_t process = 0;
    VIA_TRY(supervisor_fork(&pipe, &process));
    if (process == 0)
        send_devices(pipe);

    const ssize_t size = sizeof *taken->devices;
    taken->count = 0;
    while (taken->count < INVENTORY_MOST_DEVICES &&
           poll(&(struct pollfd){pipe, POLLIN, 0}, 1, LIMIT_MS) > 0 &&
           read(pipe, &taken->devices[taken->count], (size_t)size) == size)
        taken->count++;

    (void)kill(process, SIGKILL);
    (void)waitpid(process, NULL, 0);
    (void)close(pipe);
    return VIA_OK;
}
