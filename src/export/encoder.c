#include "export/encoder.h"

#include <uv.h>

#include "base/file.h"

/* A worker waits for its file to reach the disk, so a sequence has spare ones to encode meanwhile.
 */
enum { MOST_ENCODING = 64, SPARE_WORKERS = 8, MEMORY_FOR_BANDS = 1 << 30 };

typedef struct {
    gim_encoder *encoder;
    uv_thread_t thread;
    gim_output *output;
    gim_image_writer *writer;
} worker;

struct gim_encoder {
    gim_destination destination;
    gim_output *video_file;
    gim_ffmpeg *ffmpeg;
    worker workers[MOST_ENCODING + SPARE_WORKERS];
    int worker_count;

    /* A ring, in which bands from `started` up to `submitted` wait for a worker. */
    gim_band *bands;
    bool *busy;
    int band_count;
    uv_mutex_t lock;
    uv_cond_t changed;
    int64_t started, submitted;
    bool closing, failed;
    gim_error error;
};

static bool write_video(gim_encoder *encoder, const gim_band *band, gim_error *err) {
    const gim_image *rows = &band->rows;
    return fwrite(rows->data, gim_image_row_size(rows) * rows->height, 1, encoder->ffmpeg->pipe) ==
               1 ||
           (gim_ffmpeg_finish(encoder->ffmpeg, GIM_CODE_HELPER, err) &&
            gim_fail(err, GIM_CODE_HELPER, "ffmpeg stopped before the last frame"));
}

static bool write_band(worker *w, const gim_band *band, gim_error *err) {
    const gim_destination *destination = &w->encoder->destination;
    if (destination->kind == GIM_TO_VIDEO)
        return write_video(w->encoder, band, err);
    bool streams = destination->kind == GIM_TO_STREAM;
    if (band->is_first) {
        g_autofree char *path = gim_destination_path(destination, band->frame);
        g_autofree char *label = gim_destination_label(destination, band->frame);
        w->output = streams ? NULL : gim_output_open(path, err);
        if (!streams && !w->output)
            return false;
        w->writer = gim_image_writer_new(&destination->image, label,
                                         streams ? destination->stream : w->output->stream);
    }
    if (!gim_image_writer_add(w->writer, &band->rows) || (streams && fflush(destination->stream)))
        return gim_output_failed(streams ? &(gim_output){.path = "standard output"} : w->output,
                                 err);
    if (band->is_last)
        g_clear_pointer(&w->writer, gim_image_writer_free);
    return true;
}

static void release(gim_encoder *e, int slot) {
    uv_mutex_lock(&e->lock);
    e->busy[slot] = false;
    uv_cond_broadcast(&e->changed);
    uv_mutex_unlock(&e->lock);
}

/* The band is free for another frame before the wait for the disk begins. */
static bool process_band(worker *w, int slot, gim_error *err) {
    const gim_band *band = &w->encoder->bands[slot];
    if (!write_band(w, band, err))
        return false;
    g_autoptr(gim_output) finished = band->is_last ? g_steal_pointer(&w->output) : NULL;
    release(w->encoder, slot);
    return !finished || gim_output_commit(finished, true, err);
}

static void work(void *self) {
    worker *w = self;
    gim_encoder *e = w->encoder;
    uv_mutex_lock(&e->lock);
    while (!e->failed && (e->started < e->submitted || !e->closing)) {
        if (e->started == e->submitted) {
            uv_cond_wait(&e->changed, &e->lock);
            continue;
        }
        int slot = (int)(e->started++ % e->band_count);
        uv_mutex_unlock(&e->lock);
        gim_error error;
        bool written = process_band(w, slot, &error);
        uv_mutex_lock(&e->lock);
        if (!written && !e->failed) {
            e->failed = true;
            e->error = error;
            uv_cond_broadcast(&e->changed);
        }
    }
    uv_mutex_unlock(&e->lock);
}

static bool start_video(gim_encoder *e, gim_error *err) {
    const char *path = e->destination.path;
    e->video_file = gim_output_open(path, err);
    if (!e->video_file)
        return false;
    const char *written = e->video_file->temporary ? e->video_file->temporary : path;
    e->ffmpeg = gim_video_encoder_start(&e->destination.video, written, err);
    return e->ffmpeg;
}

gim_encoder *gim_encoder_new(const gim_destination *destination, int band_height, gim_error *err) {
    g_autoptr(gim_encoder) e = g_new0(gim_encoder, 1);
    e->destination = *destination;
    uv_mutex_init(&e->lock);
    uv_cond_init(&e->changed);
    if (destination->kind == GIM_TO_VIDEO && !start_video(e, err))
        return NULL;

    gim_image rows = {destination->image.width,
                      band_height,
                      1,
                      4,
                      gim_image_wants_floats(&destination->image),
                      NULL};
    size_t size = gim_image_row_size(&rows) * band_height;
    bool in_parallel =
        destination->kind == GIM_TO_SEQUENCE && band_height == destination->image.height;
    int wanted =
        (int)MIN(MIN(uv_available_parallelism(), MOST_ENCODING), 1 + MEMORY_FOR_BANDS / size);
    wanted = in_parallel ? wanted : 1;
    e->band_count = wanted + 2;
    wanted += in_parallel ? SPARE_WORKERS : 0;
    e->bands = g_new0(gim_band, e->band_count);
    e->busy = g_new0(bool, e->band_count);
    for (int i = 0; i < e->band_count; i++) {
        e->bands[i].rows = rows;
        e->bands[i].rows.data = g_malloc(size);
    }
    for (worker *w = e->workers; e->worker_count < wanted; w++, e->worker_count++) {
        w->encoder = e;
        if (uv_thread_create(&w->thread, work, w))
            break;
    }
    return e->worker_count ? g_steal_pointer(&e)
                           : gim_fail_null(err, GIM_CODE_LIMIT, "cannot start a thread");
}

gim_band *gim_encoder_take(gim_encoder *e, gim_error *err) {
    int slot = (int)(e->submitted % e->band_count);
    uv_mutex_lock(&e->lock);
    while (e->busy[slot] && !e->failed)
        uv_cond_wait(&e->changed, &e->lock);
    bool failed = e->failed;
    if (failed && err)
        *err = e->error;
    uv_mutex_unlock(&e->lock);
    return failed ? NULL : &e->bands[slot];
}

void gim_encoder_submit(gim_encoder *e, gim_band *band) {
    uv_mutex_lock(&e->lock);
    e->busy[band - e->bands] = true;
    e->submitted++;
    uv_cond_broadcast(&e->changed);
    uv_mutex_unlock(&e->lock);
}

static void stop_workers(gim_encoder *e) {
    uv_mutex_lock(&e->lock);
    e->closing = true;
    uv_cond_broadcast(&e->changed);
    uv_mutex_unlock(&e->lock);
    while (e->worker_count) {
        worker *w = &e->workers[--e->worker_count];
        uv_thread_join(&w->thread);
        gim_image_writer_free(w->writer);
        gim_output_free(w->output);
    }
}

bool gim_encoder_finish(gim_encoder *e, bool replace, gim_error *err) {
    stop_workers(e);
    if (e->failed && err)
        *err = e->error;
    return !e->failed && (!e->ffmpeg || (gim_ffmpeg_finish(e->ffmpeg, GIM_CODE_HELPER, err) &&
                                         gim_output_commit(e->video_file, replace, err)));
}

void gim_encoder_free(gim_encoder *e) {
    if (!e)
        return;
    stop_workers(e);
    gim_ffmpeg_free(e->ffmpeg);
    gim_output_free(e->video_file);
    for (int i = 0; i < e->band_count; i++)
        g_free(e->bands[i].rows.data);
    uv_cond_destroy(&e->changed);
    uv_mutex_destroy(&e->lock);
    g_free(e->bands);
    g_free(e->busy);
    g_free(e);
}
