/* Settings of the OpenGL driver that hold for the whole process, so the library leaves them to us.
 */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

/* Sets the variables that keep Mesa from crashing or hanging. Call it before any thread starts. */
void gim_driver_set_environment(void);

/* For the `opened` of every gim_context_desc. It does not use `self`. */
void gim_driver_opened(void *self, const gim_device_info *info);
