/* Checking an export before any work, then choosing how to run it. */
#include "export/export.h"

#include "base/file.h"
#include "export/job.h"
#include "export/soundtrack.h"
#include "gimbal/loop.h"
#include "render/sound.h"

static const double DEFAULT_SHUTTER = 0.5;

static gim_read_files *list_read_files(const gim_shader *shader) {
    gim_read_files *files = gim_read_files_new();
    for (const char *const *path = shader->files.dependencies; *path; path++)
        gim_read_files_add(files, *path);
    GIM_EACH_POINTER (gim_script, preset, shader->playback->presets)
        gim_read_files_add(files, preset->path);
    if (shader->playback->script)
        gim_read_files_add(files, shader->playback->script->path);
    return files;
}

bool gim_shader_check_output(const gim_shader *shader, const char *path, gim_file_kind kind,
                             gim_error *err) {
    g_autoptr(gim_read_files) read_files = list_read_files(shader);
    return gim_overwrite_rehearse(path, kind, read_files, err);
}

bool gim_export_classify(const char *path, gim_destination_kind *kind, gim_file_kind *file_kind,
                         gim_error *err) {
    gim_destination destination;
    if (!gim_destination_parse(&destination, path, err))
        return false;
    *kind = destination.kind;
    *file_kind = destination.file_kind;
    return true;
}

static bool check_ranges(const gim_export_desc *desc, gim_error *err) {
    const struct {
        const char *name;
        double value, max;
    } FIELDS[] = {
        {.name = "frames", .value = desc->frames, .max = GIM_MAX_FRAME},
        {.name = "face", .value = desc->face, .max = GIM_CUBE_FACES - 1},
        {.name = "quality", .value = desc->quality, .max = GIM_MAX_QUALITY},
        {.name = "crf", .value = desc->crf, .max = GIM_MAX_CRF},
        {.name = "keyframe_interval",
         .value = desc->keyframe_interval,
         .max = GIM_MAX_KEYFRAME_INTERVAL},
        {.name = "supersample", .value = desc->supersample, .max = GIM_MAX_SUPERSAMPLE},
        {.name = "motion_blur", .value = desc->motion_blur, .max = GIM_MAX_MOTION_BLUR},
        {.name = "shutter", .value = desc->shutter, .max = 1},
        {.name = "shards", .value = desc->shards, .max = GIM_MAX_FRAME},
        {.name = "shard", .value = desc->shard, .max = desc->shards},
    };
    for (int i = 0; i < GIM_COUNT(FIELDS); i++)
        if (!(FIELDS[i].value >= 0 && FIELDS[i].value <= FIELDS[i].max))
            return gim_fail(err, GIM_CODE_ARGUMENT, "the export's %s must be from 0 to %.10g",
                            FIELDS[i].name, FIELDS[i].max);
    return desc->path || gim_fail(err, GIM_CODE_ARGUMENT, "the export needs a path");
}

static bool plan_expression(gim_export *job, gim_error *err) {
    const gim_pass *pass = job->shader->project->passes->pdata[job->shader->expression->info.pass];
    if (job->desc.pass && job->pass != pass)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the expression is in the pass '%s'", pass->name);
    if (job->desc.cost || job->destination.kind == GIM_TO_WAV)
        return gim_fail(err, GIM_CODE_ARGUMENT, "an expression cannot be shown as cost or sound");
    if (gim_accumulation_samples(&job->accumulation) > 1)
        return gim_fail(err, GIM_CODE_ARGUMENT, "an expression cannot be supersampled or blurred");
    job->pass = pass;
    /* Alpha is a fourth component, or tells where the line ran. */
    job->destination.image.alpha |= job->destination.image.format == GIM_EXR;
    return true;
}

/* Fills in how the job is encoded and sampled. */
static bool plan(gim_export *job, gim_error *err) {
    const gim_export_desc *desc = &job->desc;
    gim_destination *to = &job->destination;
    if (!gim_destination_parse(to, desc->path, err))
        return false;
    if (to->kind == GIM_TO_STREAM && !desc->stream)
        return gim_fail(err, GIM_CODE_ARGUMENT, "an export to - needs a stream");
    if (to->kind == GIM_TO_STILL && desc->frames > 1)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "%d frames need a pattern such as f%%05d.png, or a video", desc->frames);
    if (!desc->frames && to->kind != GIM_TO_STILL)
        job->desc.frames = gim_shader_loop_frames(job->shader);
    job->desc.frames = MAX(desc->frames, 1);
    bool is_exr = to->image.format == GIM_EXR;
    to->stream = desc->stream;
    /* A buffer's fourth channel is data. */
    to->image.alpha =
        desc->alpha || (is_exr && desc->pass && g_ascii_strcasecmp(desc->pass, "Image") != 0);
    to->image.deep = desc->is_16_bit && to->image.format == GIM_PNG;
    to->image.quality = desc->quality;
    to->video.alpha = desc->alpha;
    to->video.crf = desc->has_crf ? desc->crf : -1;
    to->video.keyframe_interval = desc->keyframe_interval;
    job->accumulation =
        (gim_accumulation){.supersample = MAX(desc->supersample, 1),
                           .motion_blur = MAX(desc->motion_blur, 1),
                           .shutter = desc->has_shutter ? desc->shutter : DEFAULT_SHUTTER,
                           .is_linear = is_exr,
                           .alpha = desc->alpha,
                           .as_floats = gim_image_wants_floats(&to->image)};
    job->pass = gim_project_find_pass(job->shader->project, desc->pass, err);
    if (!job->pass)
        return false;
    return !job->shader->expression || plan_expression(job, err);
}

/* Other shards' frames are checked too, so that all shards of a job refuse alike. So, to resume,
 * are frames outside the range: they are part of the same sequence. */
static bool check_sequence(const gim_export *job, int first, const gim_read_files *read_files,
                           gim_error *err) {
    const gim_destination *to = &job->destination;
    g_autoptr(GArray) present = gim_destination_find_frames(to, err);
    if (!present)
        return false;
    GIM_EACH (int, frame, present) {
        g_autofree char *path = gim_destination_path(to, *frame);
        bool is_wanted = *frame >= first && *frame - first < job->desc.frames;
        if (is_wanted && !gim_overwrite_check(path, to->file_kind, read_files, err))
            return false;
        bool is_done;
        if (job->desc.resume && !gim_job_check_frame(to, *frame, &is_done, err))
            return false;
    }
    return true;
}

static bool check_files(gim_export *job, gim_error *err) {
    gim_destination *to = &job->destination;
    if (to->kind == GIM_TO_STREAM)
        return true;
    g_autoptr(gim_read_files) read_files = list_read_files(job->shader);
    int first = gim_playback_first_frame(job->shader->playback);
    g_autofree char *path = gim_destination_path(to, first);
    if (!gim_overwrite_rehearse(path, to->file_kind, read_files, err))
        return false;
    if (to->kind != GIM_TO_STILL && to->kind != GIM_TO_SEQUENCE)
        return true;

    g_autofree char *fingerprint = gim_job_fingerprint(job);
    g_strlcpy(to->job, fingerprint, sizeof to->job);
    if (to->kind == GIM_TO_SEQUENCE)
        return check_sequence(job, first, read_files, err);
    bool is_done;
    return !job->desc.resume || gim_job_check_frame(to, first, &is_done, err);
}

gim_export *gim_export_prepare(gim_shader *shader, const gim_export_desc *desc, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err) || !check_ranges(desc, err))
        return NULL;
    g_autofree gim_export *job = g_new(gim_export, 1);
    *job = (gim_export){.shader = shader, .desc = *desc};
    return plan(job, err) && check_files(job, err) ? g_steal_pointer(&job) : NULL;
}

void gim_export_destroy(gim_export **job) {
    g_clear_pointer(job, g_free);
}

static bool export_wav(const gim_export *job, gim_error *err) {
    if (!gim_scene_has_sound(job->shader->scene))
        return gim_fail(err, GIM_CODE_ARGUMENT, "this shader has no Sound pass and no audio input");
    g_autoptr(gim_output) output = gim_output_open(job->destination.path, err);
    return output && gim_soundtrack_write(job->shader, job->desc.frames, output, err) &&
           gim_output_commit(output, true, err);
}

/* ffmpeg takes the sound from a scratch file. */
static bool export_with_sound(const gim_export *job, gim_error *err) {
    gim_destination to = job->destination;
    g_autoptr(gim_output) sound = gim_soundtrack_open_scratch(to.path, err);
    if (!sound || !gim_soundtrack_write(job->shader, job->desc.frames, sound, err))
        return false;
    to.video.wav_path = sound->temporary;
    return gim_export_frames(job, to, err);
}

bool gim_export_run(gim_export *job, gim_error *err) {
    const gim_destination *to = &job->destination;
    if (!gim_session_prepare_picture(job->shader, err))
        return false;
    if (to->kind == GIM_TO_WAV)
        return export_wav(job, err);
    bool holds_sound = to->kind == GIM_TO_VIDEO && to->video.format != GIM_GIF;
    if (holds_sound && gim_scene_has_sound(job->shader->scene))
        return export_with_sound(job, err);
    return gim_export_frames(job, *to, err);
}
