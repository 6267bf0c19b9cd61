/* The commands, and what they share. */
#pragma once

#include "cli/arguments.h"
#include "cli/print.h"

gim_command_function gim_command_run;
gim_command_function gim_command_new;
gim_command_function gim_command_render;
gim_command_function gim_command_check;
gim_command_function gim_command_test;
gim_command_function gim_command_eval;
gim_command_function gim_command_probe;
gim_command_function gim_command_trace;
gim_command_function gim_command_uniforms;
gim_command_function gim_command_bench;
gim_command_function gim_command_import;
gim_command_function gim_command_bundle;
gim_command_function gim_command_info;
gim_command_function gim_command_lsp;
gim_command_function gim_command_dap;

gim_exit_status gim_exit_status_of(gim_code code);
/* For a command that meets several errors, and exits with the highest of their statuses. */
void gim_cli_raise_status(gim_exit_status *status, gim_code code);

/* Borrows from the arguments. */
gim_shader_desc gim_cli_shader(const gim_arguments *arguments, const char *path);
/* The same, with the model alone or the built-in template for a NULL path. */
gim_shader_desc gim_cli_shader_or_template(const gim_arguments *arguments, const char *path);

/* Borrows from the arguments, and has no callbacks. */
gim_test_desc gim_cli_tests(const gim_arguments *arguments);

/* From --frames, or from --duration at `fps` frames a second. With neither, `*frames` stays. */
bool gim_cli_frames(const gim_arguments *arguments, double fps, int *frames, gim_error *err);

/* Reads --show, with any --pass. Its strings last as long as the arguments. */
bool gim_cli_expression(const gim_arguments *arguments, gim_expression *expression, gim_error *err);

/* A headless context on the --device, which opens when a shader first needs it. */
gim_context *gim_cli_context(const gim_arguments *arguments, gim_error *err);

/* The one shader that a command works on. */
typedef struct {
    gim_context *context;
    gim_shader *shader;
    gim_diagnostics *errors; /* where the shader's go when the session ends */
} gim_cli_session;

/* Reads the files and applies the options. Needs no OpenGL. */
bool gim_cli_load(gim_cli_session *session, const gim_arguments *arguments,
                  const gim_shader_desc *desc, gim_error *err);
/* Compiles, and prints the notes. */
bool gim_cli_compile(gim_shader *shader, gim_error *err);
/* Loads and compiles the first operand. */
bool gim_cli_open(gim_cli_session *session, const gim_arguments *arguments, gim_error *err);
void gim_cli_session_clear(gim_cli_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_cli_session, gim_cli_session_clear)

/* Makes the area that one pixel of its pass. */
bool gim_cli_narrow_to_pixel(const gim_shader *shader, const gim_pixel_argument *pixel,
                             gim_area *area, gim_error *err);
/* Draws the frame that is set, as far as a look inside `pass` needs it. That look draws its own
 * part of the Image pass, which may be far smaller than the frame. */
bool gim_cli_draw_for_inspection(gim_shader *shader, int pass, gim_error *err);

void gim_cli_print_notes(const gim_shader *shader);

/* In reports the last pass is "Image", whatever its file is called. */
const char *gim_cli_pass_name(const gim_shader *shader, int pass);

/* Prints the path as the document or, after any `introduction`, the command that runs it. */
void gim_cli_report_written(const gim_arguments *arguments, const char *path,
                            const char *introduction);

/* For a `test` command line that is not valid: an earlier report at the --junit path is replaced by
 * one of this error, if the overwrite rule allows. */
void gim_test_report_usage_error(const gim_arguments *arguments, const gim_error *error);
