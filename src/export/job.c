#include "export/job.h"

#include "base/file.h"
#include "media/image_label.h"
#include "project/media_files.h"

G_GNUC_PRINTF(2, 3) static void add(GChecksum *digest, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* A file that cannot be read adds nothing. Loading it reports that, if the shader uses it. */
static void add_contents(GChecksum *digest, const char *path) {
    enum { BLOCK = 1 << 20 };
    for (int64_t offset = 0;; offset += BLOCK) {
        g_autoptr(GBytes) block = gim_file_read_part(path, offset, BLOCK, NULL);
        if (!block || !g_bytes_get_size(block))
            return;
        g_checksum_update(digest, g_bytes_get_data(block, NULL), (gssize)g_bytes_get_size(block));
    }
}

/* `seen` holds the media so far, so that a file on several channels is read once. */
static void add_input(GChecksum *digest, const gim_input *input, GPtrArray *seen) {
    const gim_sampling *sampling = &input->sampling;
    /* The name chooses a stand-in, and tells which stock pictures have one channel. */
    add(digest, "input %s %d %d %d %d %d %d %s", input->sampler, input->kind, sampling->min_filter,
        sampling->mag_filter, sampling->wrap, sampling->flip, input->pass ? input->pass->index : -1,
        input->source ? gim_media_base_name(input->source) : "");
    if (input->image) {
        add(digest, "pixels %d %d", input->image->width, input->image->is_float);
        g_checksum_update(digest, input->image->data,
                          (gssize)(gim_image_row_size(input->image) * input->image->height));
    }
    for (int face = 0; face < GIM_COUNT(input->paths) && input->paths[face]; face++) {
        guint number = seen->len;
        if (!g_ptr_array_find_with_equal_func(seen, input->paths[face], g_str_equal, &number)) {
            g_ptr_array_add(seen, (char *)input->paths[face]);
            add_contents(digest, input->paths[face]);
        }
        add(digest, "file %u", number);
    }
}

/* Comments and layout are left out, so that they change neither the job nor a picture's bytes. */
static void add_unit(GChecksum *digest, const gim_unit *unit) {
    add(digest, "unit %d", unit->desktop);
    GIM_EACH (gim_token, token, unit->tokens)
        g_checksum_update(digest, (const guchar *)token->text, (gssize)strlen(token->text) + 1);
}

static void add_model(GChecksum *digest, const gim_model *model) {
    g_checksum_update(digest, (const guchar *)model->vertices->data,
                      (gssize)(model->vertices->len * sizeof(gim_vertex)));
    g_checksum_update(digest, (const guchar *)model->indices->data,
                      (gssize)(model->indices->len * sizeof(uint32_t)));
    g_checksum_update(digest, (const guchar *)model->parts->data,
                      (gssize)(model->parts->len * sizeof(gim_model_part)));
    GIM_EACH_POINTER (gim_image, image, model->textures)
        g_checksum_update(digest, image->data, (gssize)(gim_image_row_size(image) * image->height));
}

static void add_project(GChecksum *digest, const gim_project *project, const GPtrArray *textures) {
    g_autoptr(GPtrArray) media = g_ptr_array_new();
    GIM_EACH_POINTER (gim_input, texture, textures)
        add_input(digest, texture, media);
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        add(digest, "pass %d %d %d %d %a", pass->kind, pass->format, pass->size.width,
            pass->size.height, pass->size.scale);
        if (pass->size.width_formula || pass->size.height_formula)
            add(digest, "size %s by %s", gim_size_formula_text(pass->size.width_formula),
                gim_size_formula_text(pass->size.height_formula));
        add_unit(digest, pass->fragment);
        if (pass->vertex)
            add_unit(digest, pass->vertex);
        GIM_EACH (gim_mesh_draw, mesh, pass->meshes) {
            add(digest, "mesh %d %d", mesh->kind, mesh->instances);
            if (mesh->model)
                add_model(digest, mesh->model);
        }
        GIM_EACH_POINTER (gim_input, input, pass->inputs)
            add_input(digest, input, media);
    }
}

static void add_playback(GChecksum *digest, const gim_playback *playback) {
    /* Where a job starts matters only if that is between two frames, which shifts all of them. */
    double start = playback->start_time;
    double first_frame_time = gim_playback_first_frame(playback) / gim_playback_rate(playback);
    if (!isnan(start) && fabs(start - first_frame_time) > 1e-9)
        add(digest, "start %a", start);
    if (playback->loop > 0)
        add(digest, "loop %a", playback->loop);
    if (playback->script)
        add_contents(digest, playback->script->path);

    /* The view at time 0 has the size, mouse, camera, path, model and parameters. */
    g_autoptr(gim_playback) origin = gim_playback_copy(playback);
    origin->time = 0;
    g_autofree char *view = gim_playback_describe(origin);
    add(digest, "%s at %a", view, playback->fps);
    const double *date = playback->date;
    add(digest, "date %a %a %a %a", date[0], date[1], date[2], date[3]);
    add(digest, "motion %a %d", playback->camera.now.turntable, playback->camera.flies);
    const float *target = playback->camera.now.view.target;
    add(digest, "target %a %a %a", target[0], target[1], target[2]);
}

static void add_visit(GChecksum *digest, const gim_visit *visit) {
    g_autofree char *text = gim_tokens_text(visit->tokens, visit->count);
    add(digest, "show %d %d %s", visit->statement, visit->is_after, text);
}

char *gim_job_fingerprint(const gim_export *job) {
    /* This guards against mistakes and not forgery, and media can be large, so speed decides. */
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    add(digest, "%s", GIM_VERSION);
    add_project(digest, job->shader->project, job->shader->textures);
    add_playback(digest, job->shader->playback);
    add(digest, "draw %d %d %d", job->pass->index, job->desc.face, job->desc.cost);
    if (job->shader->expression)
        add_visit(digest, &job->shader->expression->visit);
    const gim_accumulation *accumulation = &job->accumulation;
    add(digest, "sample %d %d %a", accumulation->supersample, accumulation->motion_blur,
        accumulation->shutter);
    const gim_image_desc *image = &job->destination.image;
    add(digest, "encode %d %d %d", image->alpha, image->deep, image->quality);
    return g_strdup(g_checksum_get_string(digest));
}

bool gim_job_check_frame(const gim_destination *destination, int frame, bool *is_done,
                         gim_error *err) {
    g_autofree char *path = gim_destination_path(destination, frame);
    *is_done = false;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autofree char *found = NULL;
    if (!gim_image_read_label(path, destination->image.format, &found, is_done, err))
        return false;
    g_autofree char *expected = gim_destination_label(destination, frame);
    if (!*is_done || g_strcmp0(found, expected) == 0)
        return true;
    const char *reason = found ? "is from another job: the shader, one of its files, an option, "
                                 "the frame's number or gimbal's version differs"
                               : "has no record of the job that drew it";
    return gim_fail(err, GIM_CODE_ARGUMENT,
                    "--resume: '%s' %s. Move the old frames away, or leave out --resume to draw "
                    "over them",
                    path, reason);
}
