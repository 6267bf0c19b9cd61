/* One pass on the GPU: its programs, its inputs and the textures that it draws into. */
#pragma once

#include "compile/build.h"
#include "render/draw.h"
#include "render/feed.h"

typedef struct gim_scene gim_scene;

/* One variant of a pass, as a program. Zero is none. */
typedef struct {
    gim_assembly *assembly;
    gim_program *program;
    gim_store *expression; /* owns the tokens of its visit; may be NULL */
} gim_build;

void gim_build_clear(gim_build *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_build, gim_build_clear)

/* For a gim_build from g_malloc. */
void gim_build_free(void *build);

/* An input, and what it has become on the GPU. */
typedef struct {
    gim_input input; /* first, so that gim_inputs_find can search bindings */
    GLuint sampler;  /* 0 until some program needs the input, which is when its media is loaded */
    gim_feed *feed;  /* of anything but a pass */
    int target;      /* of a pass: which of its targets was the latest at this pass's last turn */
} gim_binding;

/* An expression to draw the values of. See expression_values.h. */
typedef struct {
    const gim_visit *visit; /* NULL if the pass has none */
    gim_build build;
    gim_error *failure; /* why that could not be built; otherwise NULL */
} gim_pass_expression;

/* The programs of a pass's mainImage while it calls its mainVR, and the reverse. */
typedef struct {
    gim_build build; /* none until it is first needed */
    gim_tuning_result tuning_result;
    GHashTable *instrumented;
} gim_idle_entry;

typedef struct {
    gim_scene *scene;
    const gim_pass *pass;
    gim_build build; /* what draws its picture */
    gim_tuning_result tuning_result;
    GHashTable *instrumented; /* gim_instrument to gim_build, made when first needed */
    GHashTable *visits;       /* a name for an expression at a statement, to its gim_build */
    GPtrArray *bindings;      /* gim_binding */
    gim_pass_expression expression;
    bool calls_vr; /* all those builds call mainVR in place of mainImage */
    bool has_broken_vr;
    gim_idle_entry idle_entry;

    gim_texture targets[2]; /* a pass that is read draws into each by turns */
    int latest;
    bool is_read, needs_mipmaps;
    bool keeps_picture;  /* an Image pass whose discarded pixels show the frame before */
    double first_sample; /* of the block that a Sound pass is drawing; otherwise 0 */

    /* Of its last draw: */
    GArray *drawn_from;    /* double: the uniforms, and the versions of the inputs */
    gim_region drawn;      /* without a target */
    double seconds;        /* if it was timed */
    bool is_stale;         /* a later frame has left the pass out */
    gim_texture map;       /* of its cost or its expression, if one has been asked for */
    gim_texture refined;   /* a supersampled picture to show, if one has been asked for */
    uint64_t refined_from; /* the version of the result that it stands for */
} gim_gpu_pass;

void gim_gpu_pass_init(gim_gpu_pass *gpu_pass, gim_scene *scene, const gim_pass *pass);
void gim_gpu_pass_clear(gim_gpu_pass *gpu_pass);

static inline gim_texture *gim_gpu_pass_result(gim_gpu_pass *gpu_pass) {
    return &gpu_pass->targets[gpu_pass->latest];
}

static inline bool gim_gpu_pass_is_refined(gim_gpu_pass *gpu_pass) {
    return gpu_pass->refined.id && gpu_pass->refined_from == gim_gpu_pass_result(gpu_pass)->version;
}

static inline const gim_translation *gim_gpu_pass_translation(const gim_gpu_pass *gpu_pass) {
    return gpu_pass->build.program->translation;
}

/* Whether what the pass drew matters in a later frame, so that it must be drawn whole in each. */
static inline bool gim_gpu_pass_has_history(const gim_gpu_pass *gpu_pass) {
    return gpu_pass->is_read || gpu_pass->keeps_picture;
}

/* Sets `keeps_picture` to suit the pass's build. */
void gim_gpu_pass_note_discards(gim_gpu_pass *gpu_pass);

/* Compiles a variant for the scene's driver, and loads any more media that it needs. Takes `ready`,
 * which may be NULL, in place of translating if it is for the same driver. On failure `build` is
 * left as zero. */
bool gim_gpu_pass_build(gim_gpu_pass *gpu_pass, const gim_variant *variant,
                        gim_translated_pass *ready, gim_build *build, gim_error *err);
/* The same, but fails if the context does not have that program already. */
bool gim_gpu_pass_reuse(gim_gpu_pass *gpu_pass, const gim_variant *variant, gim_build *build,
                        gim_error *err);
/* The pass with that instrument, made current as by gim_gpu_pass_use. */
const gim_build *gim_gpu_pass_use_instrument(gim_gpu_pass *gpu_pass,
                                             const gim_instrument *instrument,
                                             const gim_playback *playback, gim_error *err);

/* Makes one of the pass's programs current, with its uniforms set and its inputs bound. Other
 * passes are read as they were at this pass's turn in the last frame. */
bool gim_gpu_pass_use(gim_gpu_pass *gpu_pass, gim_program *program, const gim_playback *playback,
                      gim_error *err);
/* The same for its own program, and appends all that was fed to `summary`, an array of double. */
bool gim_gpu_pass_use_noting(gim_gpu_pass *gpu_pass, const gim_playback *playback, GArray *summary,
                             gim_error *err);
/* Sets the current program's uniforms, other than its samplers. `summary` may be NULL. */
void gim_write_uniforms(gim_program *program, const gim_frame_inputs *frame, GArray *summary);

/* The gim_host_flag of all the host's uniforms that the program uses. */
unsigned gim_program_host_flags(const gim_program *program, const gim_pass *pass);

/* The pass's whole frame, with no target. */
gim_region gim_gpu_pass_frame(const gim_gpu_pass *gpu_pass, const gim_playback *playback, int face);

/* Reads a region of the last frame as RGBA floats or bytes, bottom row first. If the pass's texture
 * does not hold exactly that, the region is drawn again elsewhere, so the frame stays as it is. */
bool gim_gpu_pass_read(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region region,
                       bool as_floats, void *rgba, gim_error *err);
/* The same for all of one face. */
gim_image *gim_gpu_pass_download(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                                 bool as_floats, gim_error *err);

/* bindings.c */

/* Adds an input, or replaces the one of the same sampler. Its pointers are borrowed. */
void gim_bindings_put(gim_gpu_pass *gpu_pass, const gim_input *input);
void gim_binding_free(void *binding);
/* What a sampler of one of the pass's programs reads, or NULL. */
gim_binding *gim_binding_of(const gim_gpu_pass *gpu_pass, const gim_uniform *sampler);
/* Whether the program samples that input. */
bool gim_binding_is_read(const gim_gpu_pass *gpu_pass, const gim_binding *binding,
                         const gim_program *program);
/* Checks that each sampler suits its input. Then loads the media that the program needs. */
bool gim_bindings_open(gim_gpu_pass *gpu_pass, const gim_build *build, gim_error *err);
/* Has the pass read what other passes hold now. The scene does this at the pass's turn. */
void gim_bindings_select(gim_gpu_pass *gpu_pass);
/* Brings media to the playback's time, and describes the channels in `frame`. */
bool gim_bindings_update(gim_gpu_pass *gpu_pass, gim_frame_inputs *frame, gim_error *err);
/* Binds the current program's textures. Appends their versions to `summary`, unless it is NULL. */
void gim_bindings_bind(const gim_gpu_pass *gpu_pass, const gim_program *program, GArray *summary);
