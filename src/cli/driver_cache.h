/* Mesa's own cache of compiled shaders. */
#pragma once

/* Mesa maps a sparse index file into memory, and dies of a bus error when the disk has no room for
 * a page of it. This turns that cache off if its disk is nearly full. It sets an environment
 * variable, so call it before any thread starts. */
void gim_driver_cache_guard(void);
