/* A recording of the window's input, as an events file that `gimbal render` can replay. */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

typedef struct gim_event_log gim_event_log;

/* `settings` are those that the window started with. It borrows both arguments. */
gim_event_log *gim_event_log_create(const char *path, const gim_settings *settings);
void gim_event_log_destroy(gim_event_log **log);

/* The event happens just before `frame` is drawn. */
void gim_event_log_add(gim_event_log *log, int frame, const gim_event *event);

/* The file's first line gives the options that replay it up to the shader's present frame. The
 * shader's size must not have changed since its first frame. */
bool gim_event_log_write(const gim_event_log *log, const gim_shader *shader, gim_error *err);
