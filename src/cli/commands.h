/* The commands, and what they share. Each returns its exit status, or -1 to have `err` reported. */
#pragma once

#include "cli/arguments.h"
#include "cli/print.h"
#include "render/session.h"

int gim_command_run(const gim_arguments *arguments, gim_error *err);
int gim_command_new(const gim_arguments *arguments, gim_error *err);
int gim_command_render(const gim_arguments *arguments, gim_error *err);
int gim_command_check(const gim_arguments *arguments, gim_error *err);
int gim_command_uniforms(const gim_arguments *arguments, gim_error *err);
int gim_command_probe(const gim_arguments *arguments, gim_error *err);
int gim_command_eval(const gim_arguments *arguments, gim_error *err);
int gim_command_test(const gim_arguments *arguments, gim_error *err);
int gim_command_bench(const gim_arguments *arguments, gim_error *err);
int gim_command_import(const gim_arguments *arguments, gim_error *err);
int gim_command_bundle(const gim_arguments *arguments, gim_error *err);
int gim_command_info(const gim_arguments *arguments, gim_error *err);

int gim_exit_status(gim_status status);

/* Borrows from the arguments. */
gim_shader_desc gim_cli_shader(const gim_arguments *arguments, const char *path);
/* The same, with the built-in template for a NULL path. */
gim_shader_desc gim_cli_shader_or_template(const gim_arguments *arguments, const char *path);
gim_session *gim_cli_load(const gim_arguments *arguments, const gim_shader_desc *shader,
                          gim_error *err);
/* From --device; -1 without it. */
bool gim_cli_device(const gim_arguments *arguments, int *device, gim_error *err);
/* Opens the device, compiles, and prints the scene's notes. */
bool gim_cli_start(const gim_arguments *arguments, gim_session *session, gim_scene_desc desc,
                   gim_error *err);
/* Loads and starts the first operand. */
gim_session *gim_cli_open(const gim_arguments *arguments, gim_error *err);

/* From --frames or --duration; `*frames` is left as it is with neither. */
bool gim_cli_frames(const gim_arguments *arguments, const gim_playback *playback, int *frames,
                    gim_error *err);

/* In reports the last pass is "Image", whatever its file is called. */
static inline json_t *gim_cli_pass_name(const gim_pass *pass) {
    return gim_json_text(pass->kind == GIM_PASS_IMAGE ? "Image" : pass->name);
}

/* Says how to run the file, after `advice` if there is any. Returns 0. */
int gim_cli_report_written(const gim_arguments *arguments, const char *path, const char *advice);
