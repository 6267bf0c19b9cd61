/* Settings of the driver that hold for the whole process, and so are not the library's to make. */
#pragma once

#include <stdbool.h>

/* Call this once a context exists, and before it compiles anything. The argument is the driver's
 * quirk of that name. Any thread may call it, any number of times. */
void gim_driver_settings_apply(bool compiles_loops_slowly);
