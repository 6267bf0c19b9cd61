/* The inside of the public API's two handles, for the engine's own use. */
#pragma once

#include "gimbal/gimbal.h"
#include "render/scene.h"
#include "session/history.h"

struct gim_context {
    gim_context_desc desc;
    gim_gpu *gpu; /* NULL while a deferred device is not open */
    gim_device_info info;
};

/* Opens a deferred device if need be, and makes the context current. */
gim_gpu *gim_context_use(gim_context *context, gim_error *err);

enum { GIM_NO_FRAME = -1 };

/* It never changes, and is an atomic GLib box that clones share. */
typedef struct {
    gim_store *store; /* owns what the others point to */
    gim_expression_info info;
    gim_visit visit;
} gim_chosen_expression;

struct gim_shader {
    /* These never change. */
    gim_context *context; /* may be NULL */
    gim_project *project;
    gim_error load_error; /* GIM_OK if it loaded */
    gim_files_info files;
    gim_shader_options options; /* without its provider, settings and playback */
    gim_settings *settings;     /* that it was opened with */
    bool optimizes;
    bool is_adjustable;        /* its passes read their constants from a uniform */
    bool only_reuses;          /* it never compiles, but takes the context's programs */
    bool tolerates_parameters; /* its playback came from another shader */

    gim_draw_policy policy;
    gim_diagnostics *diagnostics;
    gim_parameters *parameters; /* NULL until it has been checked or compiled */
    bool reads_camera;          /* known with the parameters */
    bool has_failed_pass[GIM_MAX_PASSES];
    GPtrArray *textures; /* gim_input from memory, each counted by reference */
    gim_playback *playback;
    gim_chosen_expression *expression; /* may be NULL */

    gim_scene *scene;       /* NULL until it is compiled */
    gim_playback *drawn;    /* as it was for the last frame drawn; NULL if there is none */
    int64_t draw_count;     /* how many frames have been drawn, or begun */
    bool is_current;        /* nothing has been set since that frame */
    int simulated;          /* the last frame that the buffers have been through, or GIM_NO_FRAME */
    bool must_zero_buffers; /* before the next frame. Until then the old pictures can be shown. */
    gim_history *history;   /* may be NULL */
    double frames_drawn;    /* in all, which decides when the speed passes are worth trying */
    bool is_tuned;
    bool prefers_floats; /* the picture was last read as floats, so the next is drawn that way */
};

void gim_shader_free(gim_shader *shader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_shader, gim_shader_free)

/* Lists the problem among the diagnostics, and copies it to `err`. Returns false. */
bool gim_session_report(gim_shader *shader, const gim_error *problem, gim_error *err);

/* check.c: learns the parameters from the passes' translations, which are by pass and borrowed.
 * Fails if an input is for a sampler that no pass has. */
bool gim_session_reflect(gim_shader *shader, const gim_translated_pass *passes, gim_error *err);

/* look.c */

/* Fails unless the shader has been checked or compiled. */
bool gim_session_knows_parameters(const gim_shader *shader, gim_error *err);
/* Whether the kind is one of the camera's options, and can change this shader's picture. */
bool gim_session_uses_camera_option(const gim_shader *shader, gim_event_kind kind);

/* lone_file.c: a stage or a library of some other program, which need not be a whole shader. */

/* Whether a pass that failed with `problem` may be such a file. */
bool gim_session_may_stand_alone(const gim_project *project, const gim_pass *pass,
                                 const gim_error *problem);
/* Says whether the Image pass, which failed with `problem`, is valid by itself. If so, a note may
 * say what it was taken for. If not, its errors are listed, and `problem` becomes the first. */
bool gim_session_check_alone(gim_shader *shader, bool adds_note, gim_error *problem);
/* Rewords the failure to draw a stage that is not a fragment stage, and says whether it did. */
bool gim_session_refuse_stage(const gim_project *project, gim_error *problem);

/* compile.c */

/* As gim_shader_compile, and leaves the context current. If the shader is not yet compiled and
 * `image_variant` is not NULL, the Image pass is built as that, and is never drawn by a frame. */
bool gim_session_compile(gim_shader *shader, const gim_variant *image_variant, gim_error *err);
/* Adds a note if --vr was given and can do nothing. */
void gim_session_note_missing_vr(const gim_shader *shader);
/* Whether the Image pass has something to draw a picture with. */
bool gim_session_has_entry(const gim_shader *shader);
/* Says that the job is this many frames long. One that repays the speed passes gets them. */
void gim_session_expect(gim_shader *shader, double frames);

/* draw.c */

/* Compiles, and fails for a file of helpers. */
bool gim_session_prepare_picture(gim_shader *shader, gim_error *err);
/* The same, and stores how a frame that is asked for with `desc`, which may be NULL, is drawn. */
bool gim_session_prepare_frame(gim_shader *shader, const gim_frame_desc *desc,
                               gim_frame_desc *wanted, gim_error *err);
/* Draws a frame with that playback in place of the shader's, and with the context current. */
bool gim_session_draw_playback(gim_shader *shader, const gim_playback *playback,
                               const gim_frame_desc *desc, gim_error *err);
/* Seeks to the frame and draws it, even if the Image pass is a variant. */
bool gim_session_draw_at(gim_shader *shader, int frame, const gim_frame_desc *desc, gim_error *err);
/* Notes that there is no frame to read, and that the buffers must start again. */
void gim_session_forget_frame(gim_shader *shader);
/* The pass of that number, with the context current. Fails if no frame has been drawn. */
gim_gpu_pass *gim_session_drawn_pass(gim_shader *shader, int pass, gim_error *err);
/* As gim_gpu_check. After a failure, no pass is taken to be up to date. */
bool gim_session_check_gpu(const gim_shader *shader, gim_error *err);

/* recall.c */

/* Whether the frames that it draws go into a history. */
bool gim_session_keeps_history(const gim_shader *shader);
/* Moves the buffers on to the last checkpoint that a seek to `frame` would pass through, if any. */
void gim_session_skip_ahead(gim_shader *shader, int frame);
/* Whether it reads a live microphone or a webcam, which cannot give an earlier frame's input. */
bool gim_session_reads_live_media(const gim_shader *shader);

/* read.c: what the current program's uniforms hold. */
gim_uniform_report *gim_report_uniforms(const gim_program *program);
/* expression.c */

/* Accepts NULL. */
void gim_chosen_expression_unref(gim_chosen_expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_chosen_expression, gim_chosen_expression_unref)
/* Gives the scene the shader's expression in place of any other, with the context current. */
void gim_session_attach_expression(gim_shader *shader);

/* settings.c: starts the playback again from the shader's camera and its opening settings. */
void gim_session_reset_playback(gim_shader *shader);

/* texture.c */
GPtrArray *gim_textures_new(void);
GPtrArray *gim_textures_copy(const GPtrArray *textures);
