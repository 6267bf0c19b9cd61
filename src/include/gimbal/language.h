/* libgimbal: what an editor asks about a shader's source. Needs no OpenGL.
 *
 * It works on half-typed code, and on a shader that did not load. A function that returns a list or
 * a description hands it over: release it with gim_result_free. A range's path is as in
 * diagnostics, so that of a file of the library is like "<gimbal/ray.glsl>". */
#ifndef GIMBAL_LANGUAGE_H
#define GIMBAL_LANGUAGE_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The names in every stage of a shader. Use it from one thread at a time. */
typedef struct gim_index gim_index;

/* It may outlive the shader. */
GIM_API gim_index *gim_index_create(const gim_shader *shader);
/* Accepts a NULL handle, and clears the handle. */
GIM_API void gim_index_destroy(gim_index **index);
/* Whether the shader was read from this file, under any of its names. */
GIM_API bool gim_index_has_file(const gim_index *index, const char *path);

/* Just before a character, counted as in gim_range. Past the end of a line or file means its end.
 */
typedef struct {
    const char *path;
    int line, column;
} gim_position;

typedef enum {
    GIM_NAME_VARIABLE,
    GIM_NAME_CONSTANT,
    GIM_NAME_MEMBER, /* or a swizzle */
    GIM_NAME_FUNCTION,
    GIM_NAME_STRUCT,
    GIM_NAME_MACRO,
    GIM_NAME_TYPE,
    GIM_NAME_KEYWORD, /* or a directive */
    GIM_NAME_VALUE,   /* a word that a directive takes */
    GIM_NAME_FILE,
    GIM_NAME_FOLDER,
} gim_name_kind;

/* The strings are never NULL, and may be empty. */
typedef struct {
    const char *name;
    gim_name_kind kind;
    const char *declaration; /* as GLSL, with a line for each overload of a built-in */
    const char *comment;     /* from the source, or gimbal's own for a built-in */
} gim_name_info;

typedef struct {
    gim_name_info info;
    gim_range range; /* of the name that was asked about */
} gim_description;

/* NULL if no known name is there. */
GIM_API gim_description *gim_index_describe(gim_index *index, gim_position at);

typedef struct {
    gim_name_info info;
    int rank;               /* lower is likelier */
    const gim_fix *include; /* the line to add with a name from the library; otherwise NULL */
} gim_completion;

typedef struct {
    gim_range range; /* what has been typed so far, which a completion replaces */
    const gim_completion *items;
    size_t count;
} gim_completion_list;

/* All that could stand there, whatever has been typed of it. Never NULL. */
GIM_API gim_completion_list *gim_index_complete(gim_index *index, gim_position at);

typedef struct {
    const char *text; /* as in "float step(float edge, float x)" */
    const char *comment;
    const char *const *parameters; /* as they are spelt in `text` */
    size_t parameter_count;
} gim_signature;

typedef struct {
    const gim_signature *signatures;
    size_t count;
    size_t chosen;   /* the signature that fits best */
    size_t argument; /* the one at the position, from 0 */
} gim_call;

/* The innermost call of a function, struct or macro around the position, or NULL. */
GIM_API gim_call *gim_index_call(gim_index *index, gim_position at);

typedef struct {
    gim_range range;
    bool is_declaration;
} gim_reference;

typedef struct {
    const gim_reference *items;
    size_t count;
} gim_reference_list;

/* Where the name is defined, or the start of the file that a directive names. It is empty for what
 * GLSL or the host declares. Never NULL. */
GIM_API gim_reference_list *gim_index_definitions(gim_index *index, gim_position at);
/* Each place that names the same thing, in macros and in branches of #if that are left out too.
 * Never NULL. */
GIM_API gim_reference_list *gim_index_references(gim_index *index, gim_position at);
/* The places to change, if the name can be changed to `new_name` without changing what the code
 * means. Otherwise it fails with the reason, which is GIM_CODE_UNKNOWN_NAME for a name that the
 * shader's files do not declare. A NULL `new_name` stands for one that is not in use. */
GIM_API gim_reference_list *gim_index_rename(gim_index *index, gim_position at,
                                             const char *new_name, gim_error *err);

typedef struct gim_outline_entry {
    gim_name_info info;
    gim_range range, name_range; /* the first holds the second */
    const struct gim_outline_entry *members;
    size_t member_count;
} gim_outline_entry;

typedef struct {
    const gim_outline_entry *items;
    size_t count;
} gim_outline_list;

/* The globals, functions, structs and macros of a file, in order. With a NULL `path`, those of all
 * the shader's own files. Never NULL. */
GIM_API gim_outline_list *gim_index_outline(gim_index *index, const char *path);

/* A vec3, vec4 or color3 of as many literals from 0 to 1. */
typedef struct {
    gim_range range;
    const char *type;
    double rgba[4];
    bool has_alpha;
} gim_color;

typedef struct {
    const gim_color *items;
    size_t count;
} gim_color_list;

/* Never NULL. */
GIM_API gim_color_list *gim_index_colors(gim_index *index, const char *path);

#ifdef __cplusplus
}
#endif

#endif
