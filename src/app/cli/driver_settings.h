/* Settings of the OpenGL driver that hold for the whole process, so the library leaves them to us.
 */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

/* Mesa maps a sparse index file into memory, and dies of a bus error when the disk has no room for
 * a page of it. This turns that cache off if its disk is nearly full. It sets an environment
 * variable, so call it before any thread starts. */
void gim_driver_guard_cache(void);

/* For the `opened` of every gim_context_desc. It does not use `self`. */
void gim_driver_opened(void *self, const gim_device_info *info);
