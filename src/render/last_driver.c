#include "render/last_driver.h"

#include "compile/cache.h"

/* Any hexadecimal digits would do. */
static const char KEY[] = "d21fe2";

gim_quirks gim_last_driver_quirks(void) {
    g_autoptr(json_t) entry = gim_cache_load(KEY);
    if (!entry)
        return (gim_quirks){.target = gim_target_strictest()};
    return gim_quirks_of_driver(gim_json_string(entry, "renderer"),
                                gim_json_string(entry, "version"));
}

void gim_last_driver_remember(const gim_gpu *gpu) {
    g_autoptr(json_t) entry = json_pack("{s:o, s:o}", "renderer", gim_json_text(gpu->renderer),
                                        "version", gim_json_text(gpu->version));
    gim_cache_save(KEY, entry);
}
