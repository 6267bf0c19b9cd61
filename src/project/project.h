/* A whole shader, from GLSL files or Shadertoy JSON: its passes, in drawing order, and inputs. */
#pragma once

#include "gimbal/gimbal.h"
#include "glsl/preprocess.h"

enum {
    GIM_SITE_CHANNELS = 4,
    GIM_CHANNELS = 10,
    GIM_KEYBOARD_CHANNEL = GIM_CHANNELS, /* the one that #iKeyboard fills */
    GIM_INPUTS,
};

typedef enum {
    GIM_INPUT_NONE,
    GIM_INPUT_PASS,
    GIM_INPUT_IMAGE,
    GIM_INPUT_CUBEMAP,
    GIM_INPUT_VOLUME,
    GIM_INPUT_AUDIO,
    GIM_INPUT_VIDEO,
    GIM_INPUT_KEYBOARD,
    GIM_INPUT_MICROPHONE,
    GIM_INPUT_WEBCAM,
} gim_input_kind;

/* In the order of GIM_FILTER_NAMES; from GIM_FIRST_MIPMAP_FILTER on they need mipmaps. */
enum { GIM_NEAREST, GIM_LINEAR, GIM_FIRST_MIPMAP_FILTER, GIM_TRILINEAR = 5 };
#define GIM_FILTER_NAMES                                                                           \
    "Nearest Linear NearestMipMapNearest LinearMipMapNearest NearestMipMapLinear "                 \
    "LinearMipMapLinear"

enum { GIM_REPEAT, GIM_CLAMP, GIM_MIRROR };
#define GIM_WRAP_NAMES "Repeat Clamp Mirror"

typedef struct {
    int min_filter, mag_filter, wrap;
    bool flip; /* the file's top row is at v = 1 */
} gim_sampling;

typedef struct gim_pass gim_pass;

typedef struct {
    gim_input_kind kind;
    gim_sampling sampling;
    const gim_pass *pass;
    const char *name;     /* the file as the shader names it */
    const char *paths[6]; /* where it is, or a cubemap's faces; the first is NULL if missing */
    const char *stamp;    /* differs whenever the files do */
} gim_input;

/* In drawing order. */
typedef enum { GIM_PASS_SOUND, GIM_PASS_BUFFER, GIM_PASS_CUBE, GIM_PASS_IMAGE } gim_pass_kind;

typedef enum {
    GIM_MESH_TRIANGLE,
    GIM_MESH_CUBE,
    GIM_MESH_SPHERE,
    GIM_MESH_PLANE,
    GIM_MESH_LINES,
    GIM_MESH_COUNT,
} gim_mesh_kind;
#define GIM_MESH_NAMES "triangle cube sphere plane lines"

typedef struct {
    gim_mesh_kind kind;
    int instances;
} gim_mesh_draw;

struct gim_pass {
    gim_pass_kind kind;
    const char *name;
    int index; /* in the project */
    gim_unit *fragment;
    gim_unit *vertex; /* NULL for a full-screen pass */
    GArray *meshes;   /* gim_mesh_draw */
    gim_input inputs[GIM_INPUTS];
};

typedef struct {
    gim_store *store;
    const char *path;
    char **include_dirs, **defines;
    const char *media_dir;
    bool stand_ins;
    int shader_count;                /* in a JSON file; 0 for GLSL */
    const char *title, *author, *id; /* likewise; otherwise NULL */
    GPtrArray *notes;  /* strings for the user, about directives that have no effect */
    GPtrArray *passes; /* gim_pass; the Image pass is last */
} gim_project;

gim_project *gim_project_new(void);
/* On failure the store still lists the files that were looked at. */
bool gim_project_load(gim_project *project, const gim_shader_desc *desc, gim_error *err);
void gim_project_free(gim_project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_project, gim_project_free)

static inline gim_pass *gim_project_image(const gim_project *project) {
    return project->passes->pdata[project->passes->len - 1];
}

/* The first pass of a kind, or NULL. */
const gim_pass *gim_project_pass_of_kind(const gim_project *project, gim_pass_kind kind);
/* By name, in any letter case; NULL and "Image" always mean the Image pass. */
const gim_pass *gim_project_find_pass(const gim_project *project, const char *name, gim_error *err);

static inline bool gim_input_is_cube(const gim_input *input) {
    return input->kind == GIM_INPUT_CUBEMAP || (input->pass && input->pass->kind == GIM_PASS_CUBE);
}

/* If `directive` is "#pragma gimbal TOPIC ...", the words after the topic; otherwise NULL. The
 * topic may be in any letter case, and words may be quoted. The project has checked the quoting
 * when it loaded. */
char **gim_pragma_words(const gim_directive *directive, const char *topic);

/* Whether it is a camera pragma or #iFirstPersonControls. */
bool gim_directive_states_camera(const gim_directive *directive);
