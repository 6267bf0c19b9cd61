/* OSC packets, and the names that their addresses stand for. */
#include "remote/osc_packet.h"
#include "remote/target.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *packet = g_memdup2(data, size);
    g_autoptr(GPtrArray) messages = gim_osc_read_packet(packet, size);
    GIM_EACH_POINTER (gim_remote_message, message, messages) {
        if (message->problem)
            continue;
        g_assert(gim_osc_is_address(message->control) && message->count > 0);
        for (size_t i = 0; i < message->count; i++)
            g_assert(isfinite(message->values[i]));
        g_free(gim_remote_name_of_address(message->control));
    }
    return 0;
}
