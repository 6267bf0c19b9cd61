/* A preset: a line that gives the version, then one option of the parameters or the camera a line.
 * It is held as a script whose events are all at frame 0. */
#pragma once

#include "playback/settings.h"

gim_script *gim_preset_read(const char *path, gim_error *err);
/* `path` is for messages. */
gim_script *gim_preset_parse(const char *path, const char *text, gim_error *err);
/* Its events, which are applied together. */
gim_settings *gim_preset_settings(const gim_script *preset);
char *gim_preset_text(const gim_settings *look);

/* A list of presets, which holds a reference to each. */
GPtrArray *gim_presets_new(void);
void gim_presets_append(GPtrArray *presets, const GPtrArray *more);
