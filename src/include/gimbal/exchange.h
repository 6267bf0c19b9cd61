/* libgimbal: shaders to and from shadertoy.com, and the built-in examples. Needs no OpenGL. */
#ifndef GIMBAL_EXCHANGE_H
#define GIMBAL_EXCHANGE_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The shader as shadertoy.com takes it: GLSL for one pass, or with `as_json` an export of any.
 * Parameters and the camera are fixed as at the frame that is set, and a note says if the camera
 * was moving. Release it with gim_free. */
GIM_API char *gim_shader_bundle(gim_shader *shader, bool as_json, gim_error *err);

/* Writes a shader from Shadertoy JSON as editable files in `folder`, starting at image.glsl. Writes
 * all of them or none, and replaces nothing. */
GIM_API bool gim_shader_import(const gim_shader *shader, const char *folder, gim_error *err);

typedef struct {
    const char *id, *name, *author;
} gim_catalog_entry;

typedef struct {
    const gim_catalog_entry *entries;
    size_t count;
} gim_catalog;

/* The shaders in a Shadertoy JSON file. Release the list with gim_result_free. */
GIM_API gim_catalog *gim_catalog_read(const char *path, gim_error *err);

typedef struct {
    const char *name, *summary, *source;
} gim_example;

typedef struct {
    const gim_example *examples;
    size_t count;
} gim_example_list;

/* Sorted by name. Release the list with gim_result_free. */
GIM_API gim_example_list *gim_examples(void);
/* Writes the example of that name at `path`, with the files that it needs beside it. */
GIM_API bool gim_example_write(const char *name, const char *path, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
