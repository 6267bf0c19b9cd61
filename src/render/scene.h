/* A project's passes on the GPU, and the loop that draws a frame of them. */
#pragma once

#include "compile/build.h"
#include "render/draw.h"
#include "render/feed.h"

enum { GIM_INPUTS = GIM_CHANNELS + 1 };

static inline const gim_input *gim_pass_input(const gim_pass *pass, int channel) {
    static const gim_input NONE;
    const gim_input *input = gim_inputs_channel(pass->inputs, channel);
    return input ? input : &NONE;
}

typedef struct gim_scene gim_scene;

/* One variant of a pass, compiled. */
typedef struct {
    gim_assembly *assembly;
    gim_program *program;
    gim_translation *translation; /* made before there was a context; the program takes it */
} gim_build;

typedef enum {
    GIM_UNTUNED,  /* the speed passes were not tried, or had nothing to offer */
    GIM_TUNED,    /* it draws with the program that they made */
    GIM_REJECTED, /* that program did not pass its trial */
} gim_tuning_result;

typedef struct {
    gim_scene *scene;
    const gim_pass *pass;
    gim_build build;
    gim_tuning_result tuning_result;
    gim_feed *feeds[GIM_INPUTS];
    GLuint samplers[GIM_INPUTS];
    const gim_texture *bound[GIM_INPUTS]; /* what each channel read in this frame */
    gim_texture targets[2];
    int latest;
    bool is_read, needs_mipmaps;
    bool keeps_picture; /* an Image pass whose discarded pixels show the frame before */
    GArray *drawn_from; /* double: the uniforms and input versions of its last draw */
    double seconds;     /* that its last draw took, if the scene is timed */
} gim_stage;

typedef struct {
    bool optimize; /* its owner may call gim_scene_tune */
    bool guard;
    bool float_image; /* keep the Image pass's floats */
    /* Builds the Image pass so, for the caller to draw. Read only while the scene is made. */
    const gim_variant *image_variant;
    /* By pass, or NULL: builds with no program yet. The scene takes them. */
    gim_build *begun;
    const gim_microphone *microphone;
} gim_scene_desc;

struct gim_scene {
    gim_gpu *gpu;
    const gim_project *project;
    gim_scene_desc desc;
    gim_stage *stages; /* by pass */
    int count;
    GPtrArray *notes; /* strings for the user: stand-ins, and settings the site would share */
    GPtrArray *translations; /* by pass; borrowed from the programs */
    gim_parameters *parameters;
    bool timed;
};

/* Appends each diagnostic as a line of text. */
void gim_notes_append(GPtrArray *notes, const gim_diagnostics *diagnostics);
void gim_scene_note_unset(gim_scene *scene, const gim_playback *playback);

/* Borrows the project. Compiles every pass and loads its media. */
gim_scene *gim_scene_new(gim_gpu *gpu, const gim_project *project, const gim_scene_desc *desc,
                         gim_error *err);
void gim_scene_free(gim_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_scene, gim_scene_free)

/* The variant that a scene builds for a pass. */
gim_variant gim_scene_variant(const gim_scene_desc *desc, const gim_pass *pass);

static inline gim_stage *gim_scene_image(const gim_scene *scene) {
    return &scene->stages[scene->count - 1];
}

static inline gim_texture *gim_stage_result(gim_stage *stage) {
    return &stage->targets[stage->latest];
}

/* Whether what the pass drew matters in a later frame, so that it must be drawn whole in each. */
static inline bool gim_stage_has_history(const gim_stage *stage) {
    return stage->is_read || stage->keeps_picture;
}

/* Whether a frame depends on the frames before it. */
bool gim_scene_has_state(const gim_scene *scene);
/* Whether the picture can change with no input. */
bool gim_scene_is_animated(const gim_scene *scene, const gim_playback *playback);
/* Whether the pass's own program reads that input. */
bool gim_stage_reads(const gim_stage *stage, int channel);

typedef struct {
    bool skip_image; /* only bind its inputs, unless it has a history */
    bool only_image; /* draw the last frame's Image pass again, unless it has a history */
    int coarseness;  /* of the Image pass, unless it has a history */
    /* Draws in place of gim_draw. The program is current and fed. */
    bool (*draw)(void *self, gim_stage *stage, const gim_region *region, gim_error *err);
    void *self;
} gim_frame_desc;

/* Draws the playback's present frame. A pass whose inputs have not changed is left as it is. */
bool gim_scene_draw(gim_scene *scene, const gim_playback *playback, const gim_frame_desc *desc,
                    gim_error *err);
/* Zeroes every buffer. */
void gim_scene_rewind(gim_scene *scene);
/* Takes over the buffers of the passes that have the same names in `old`. */
void gim_scene_inherit(gim_scene *scene, gim_scene *old);
/* Takes over everything that `old` has drawn. The two must be scenes of the same files. */
bool gim_scene_succeed(gim_scene *scene, gim_scene *old, const gim_playback *playback,
                       gim_error *err);

/* stage.c */

/* Compiles another variant of the stage's pass, and loads any more media that it needs. */
bool gim_stage_build(gim_stage *stage, const gim_variant *variant, gim_build *build,
                     gim_error *err);
void gim_build_clear(gim_build *build);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_build, gim_build_clear)

/* Chooses and updates what each channel reads. The scene does this at the pass's turn. */
bool gim_stage_select_inputs(gim_stage *stage, const gim_playback *playback, gim_error *err);
/* Makes `program` current, with this frame's uniforms and inputs. Appends them to `summary`, an
 * array of double, unless that is NULL. */
bool gim_stage_feed(gim_stage *stage, gim_program *program, const gim_playback *playback,
                    GArray *summary, gim_error *err);
/* The size of the pass's own frame. */
void gim_stage_size(const gim_stage *stage, const gim_playback *playback, int *width, int *height);
