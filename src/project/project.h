/* The model of a whole shader, whichever host's files it came from: passes in drawing order, each
 * with its source, size, format and inputs. Once loaded it never changes, so threads may share it.
 */
#pragma once

#include "base/diagnostics.h"
#include "glsl/preprocess.h"
#include "media/model.h"
#include "playback/settings.h"
#include "project/input.h"
#include "project/size_formula.h"

enum { GIM_CUBE_SIDE = 1024, GIM_SOUND_BLOCK_SIDE = 512 };

typedef enum {
    GIM_FORMAT_DEFAULT, /* the usual one for the pass's kind */
    /* Bytes are enough for the pass, but floats are used if it is read back or they are asked for.
     */
    GIM_FORMAT_DISPLAY,
    GIM_FORMAT_RGBA8,
    GIM_FORMAT_RGBA16F,
    GIM_FORMAT_RGBA32F,
} gim_pixel_format;

/* A fixed number of pixels or, where that is zero, a multiple of the frame's size. All zero is the
 * usual size for the pass's kind. */
typedef struct {
    int width, height;
    double scale;
    const gim_size_formula *width_formula, *height_formula; /* each replaces the above, if set */
} gim_pass_size;

typedef enum {
    GIM_MESH_TRIANGLE,
    GIM_MESH_CUBE,
    GIM_MESH_SPHERE,
    GIM_MESH_PLANE,
    GIM_MESH_LINES,
    GIM_MESH_MODEL,
} gim_mesh_kind;

typedef struct {
    gim_mesh_kind kind;
    int instances;
    const gim_model *model; /* of GIM_MESH_MODEL; the project owns it */
} gim_mesh_draw;

typedef struct gim_host_uniform gim_host_uniform;

struct gim_pass {
    gim_pass_kind kind;
    const char *name;
    int index;      /* in the project */
    char **defines; /* the project's, then its own; each "NAME" or "NAME=VALUE" */
    gim_pass_size size;
    gim_pixel_format format;
    gim_unit *fragment;
    gim_unit *vertex;    /* NULL for a full-screen pass */
    GArray *meshes;      /* gim_mesh_draw */
    int backdrop_meshes; /* how many of those, from the first, show its backdrop */
    GPtrArray *inputs;   /* gim_input */
    const gim_host_uniform *host_uniforms; /* the project's */
    bool offers_vr;                        /* its mainVR can take the place of its mainImage */
};

typedef struct {
    gim_store *store;
    const char *path;
    const char *root_path;   /* the file that the format reads: `path`, or the one that it tests */
    const gim_source *tests; /* in that second case `path`, which the Image pass reads last */
    const char *format; /* the name of the one that read it; NULL if the file could not be read */
    const gim_host_uniform *host_uniforms; /* those that only that format has, or NULL */
    char **include_dirs, **defines;
    const char *media_dir;
    bool stand_ins;
    int shader_count;                /* in a JSON file; 0 for GLSL */
    const char *title, *author, *id; /* likewise; otherwise NULL */
    GPtrArray *passes;               /* gim_pass; the Image pass is last */
    GPtrArray *models;               /* gim_model */
    const gim_model *given_model;    /* that the user gave in place of the shader's, or NULL */
    const gim_source *given_vertex;  /* likewise, a vertex shader */
    gim_settings *camera;            /* as the shader states it */
    double loop;                     /* likewise, in seconds; 0 for none */
    GHashTable *hints;               /* a uniform's name to its gim_parameter_hints */
    gim_diagnostics *notes;
    /* If there are any, it did not load. It still has the passes that could be read in part. */
    gim_diagnostics *errors;
} gim_project;

/* A project with no pass, for a format to fill. `provider` may be NULL. */
gim_project *gim_project_new(const gim_shader_desc *desc, const gim_provider *provider);
gim_project *gim_project_ref(gim_project *project);
void gim_project_unref(gim_project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_project, gim_project_unref)

/* Zero is the default for all but the first three fields. */
typedef struct {
    gim_pass_kind kind;
    const char *name;
    const gim_source *source;
    const gim_source *common;         /* read before `source` */
    const gim_source *before, *after; /* wrappers, which are read around both */
    const char *const *defines;       /* NULL-terminated */
    gim_pass_size size;
    gim_pixel_format format;
} gim_pass_desc;

/* Preprocesses the source as a new pass. Passes of one kind are drawn in the order of `index`,
 * which starts as the order in which they were added. */
gim_pass *gim_project_add_pass(gim_project *project, const gim_pass_desc *desc, gim_error *err);
bool gim_project_add_vertex_stage(gim_project *project, gim_pass *pass, const gim_source *source,
                                  gim_error *err);
/* The same with wrappers. Either may be NULL. */
bool gim_project_add_wrapped_vertex_stage(gim_project *project, gim_pass *pass,
                                          const gim_source *before, const gim_source *source,
                                          const gim_source *after, gim_error *err);
/* Puts the passes in drawing order, once all have been added. */
void gim_project_sort_passes(gim_project *project);

/* vr.c: finds the passes that define mainVR, and readies the camera for them. */
bool gim_project_find_vr(gim_project *project, gim_error *err);
bool gim_pass_has_only_vr(const gim_pass *pass);

/* override.c: applies one "[PASS:]N=PATH" or "[PASS:]SAMPLER=PATH". */
bool gim_project_override_input(gim_project *project, const char *assignment, gim_error *err);

static inline gim_pass *gim_project_image(const gim_project *project) {
    return project->passes->pdata[project->passes->len - 1];
}

/* The first pass of a kind, or NULL. */
const gim_pass *gim_project_pass_of_kind(const gim_project *project, gim_pass_kind kind);
/* By name, in any letter case; NULL and "Image" always mean the Image pass. */
const gim_pass *gim_project_find_pass(const gim_project *project, const char *name, gim_error *err);

/* How a pass's picture is sampled by the project's inputs. */
typedef struct {
    bool is_read, needs_mipmaps, wraps_differ;
} gim_pass_readers;

gim_pass_readers gim_project_readers(const gim_project *project, const gim_pass *pass);

/* The pass's size in pixels, with the playback's frame size and parameters. */
void gim_pass_pixels(const gim_pass *pass, const gim_playback *playback, int *width, int *height);

/* Whether the pass draws a model from a file. */
bool gim_pass_has_model(const gim_pass *pass);

/* A buffer may hold data, which must not be blended, and so only the picture is. */
static inline bool gim_pass_is_antialiased(const gim_pass *pass) {
    return pass->kind == GIM_PASS_IMAGE && gim_pass_has_model(pass);
}

/* The file that the pass is written in, as opposed to a common one. */
static inline const gim_source *gim_pass_source(const gim_pass *pass) {
    return gim_unit_source(pass->fragment);
}
