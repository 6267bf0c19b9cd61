/* A host's conventions. Each is one file in this folder, which defines `gim_format_NAME` and is
 * named in meson.build. All of them fill the same model. */
#pragma once

#include "project/host_uniforms.h"

/* The file that was opened. */
typedef struct {
    const char *path;
    const char *text;
    /* The text with spaces for its comments, no byte-order mark, and "\n" at the ends of lines. */
    const char *code;
} gim_root_file;

/* Whether the code has the word and, unless `pattern` is NULL, matches that regular expression, in
 * which ^ and $ are a line's ends. Looking for the word first keeps other hosts' files quick. */
bool gim_root_file_has(const gim_root_file *file, const char *word, const char *pattern);
/* Whether the code seems to declare or define a name that the regular expression matches. */
bool gim_root_file_declares(const gim_root_file *file, const char *name);

typedef struct {
    const char *name;  /* as --host takes it */
    const char *title; /* for the note that says that it was recognised; NULL for no note */
    /* Uniforms that it feeds beside the common ones, or NULL. It ends with a NULL name. */
    const gim_host_uniform *uniforms;
    /* Its files compile only inside their wrappers, so a test file that starts by including one is
     * read as the end of that file. The reader must then use gim_add_root. */
    bool is_wrapped;
    /* Whether the root file is of this format. The formats are asked in the order of their list.
     * NULL if only --host can choose it. */
    bool (*recognizes)(const gim_root_file *file);
    /* Adds the passes, with exactly one Image pass, and their inputs, hints and camera. */
    bool (*read)(gim_project *project, const char *text, const gim_shader_desc *desc,
                 gim_error *err);
} gim_format;

/* The text with spaces for its comments. Release it with g_free. */
char *gim_code_without_comments(const char *text);

/* The source of the root file, given the text that `read` was. */
const gim_source *gim_add_root(gim_project *project, const char *text, gim_error *err);

/* glsl.c: adds a pass as the plain format does, with the inputs, passes and vertex stage that its
 * directives name. gim_read_common_directives must follow, once all passes are there. */
gim_pass *gim_add_pass_with_directives(gim_project *project, const gim_pass_desc *desc,
                                       gim_error *err);

/* Adds the root file as the Image pass, named by its stem, with gim_add_pass_with_directives.
 * `before` is a file under shaders/host/formats that goes before its code, or NULL. */
gim_pass *gim_add_root_image(gim_project *project, const char *text, const char *before,
                             gim_error *err);

/* glsl.c: appends the gim_mesh_draw that a mesh pragma asks for. */
bool gim_read_mesh(gim_project *project, const gim_directive *directive, GArray *meshes,
                   gim_error *err);

/* Reads the files that `desc` names. `provider` may be NULL. `*project` is set even on failure,
 * when it lists the files that were looked at, and all the errors. `err` gets the first. */
bool gim_project_load(const gim_shader_desc *desc, const gim_provider *provider,
                      gim_project **project, gim_error *err);
