#include "cli/driver_settings.h"

#include <glib.h>
#include <uv.h>

/* llvmpipe's count of iterations runs through all of a shader's loops, and LLVM's strength
 * reduction takes twice as long for each: seconds for 13 in a row. That pass only rewrites integer
 * counters, and frames are as fast without it. Mesa has no setting for this, so the option goes to
 * the copy of LLVM that the driver has loaded. On Windows the driver does not export it. */
static void disable_strength_reduction(void) {
#ifndef G_OS_WIN32
    static const char *const ARGUMENTS[] = {"gimbal", "-disable-lsr"};
    void (*parse)(int count, const char *const *arguments, const char *overview) = NULL;
    uv_lib_t process;
    if (uv_dlopen(NULL, &process) == 0 &&
        uv_dlsym(&process, "LLVMParseCommandLineOptions", (void **)&parse) == 0)
        parse(G_N_ELEMENTS(ARGUMENTS), ARGUMENTS, NULL);
    uv_dlclose(&process);
#endif
}

void gim_driver_settings_apply(bool compiles_loops_slowly) {
    static uv_once_t once = UV_ONCE_INIT;
    if (compiles_loops_slowly)
        uv_once(&once, disable_strength_reduction);
}
