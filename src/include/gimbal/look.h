/* libgimbal: keeping a look, which is a shader's parameters and camera. Needs no OpenGL.
 *
 * Every function that takes a shader needs one that has been checked or compiled. The camera is
 * left out for a shader that does not use it. To load a preset, set the option "preset". */
#ifndef GIMBAL_LOOK_H
#define GIMBAL_LOOK_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GIM_PRESET_EXTENSION "preset"

/* The options that give the present look. */
GIM_API gim_settings *gim_shader_look(const gim_shader *shader);
/* Only those that a shader newly opened from the same files would need, with any loop. */
GIM_API gim_settings *gim_shader_changes(const gim_shader *shader);
/* Whether the parameter has been set to something other than its default. */
GIM_API bool gim_shader_parameter_is_changed(const gim_shader *shader,
                                             const gim_parameter *parameter);
/* The options as words of a command line, quoted for a shell. Release the text with gim_free. */
GIM_API char *gim_settings_describe(const gim_settings *settings);

/* Writes the look as a preset. Never replaces a file. */
GIM_API bool gim_shader_save_preset(const gim_shader *shader, const char *path, gim_error *err);

typedef struct {
    const gim_event *events;
    size_t count;
} gim_event_list;

/* The live input, for gim_shader_send, that takes the shader to a preset's look. What the preset
 * leaves out goes back to its default. Release the list with gim_result_free. */
GIM_API gim_event_list *gim_shader_preset_events(const gim_shader *shader, const char *path,
                                                 gim_error *err);

/* `text` in place of `range`, which may be empty. Its lines end in "\n". */
typedef struct {
    gim_range range;
    const char *text;
} gim_text_edit;

typedef struct {
    const char *path;
    /* What the shader read, and so what the ranges count in: UTF-8, with "\n" at the ends of lines
     * and no byte-order mark. */
    const char *text;
    const gim_text_edit *edits; /* in order, and apart from each other */
    size_t edit_count;
} gim_file_edits;

typedef struct {
    const gim_file_edits *files;
    size_t file_count;
    const char *summary; /* what the edits change, as in "gain, tint, the camera" */
    /* A warning for each change that cannot be written, which names it and says why. */
    const gim_diagnostic *refusals;
    size_t refusal_count;
} gim_write_back;

/* The edits that would make the present look the source's own. It changes nothing. Release the
 * result with gim_result_free. */
GIM_API gim_write_back *gim_shader_write_back(const gim_shader *shader, gim_error *err);
/* Makes the edits on the disk, to all of the files or to none. Every other byte stays, as do each
 * file's permissions and any symbolic link to it. Fails if a file has changed since it was read. */
GIM_API bool gim_write_back_apply(const gim_write_back *write_back, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
