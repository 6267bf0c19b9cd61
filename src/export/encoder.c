#include "export/encoder.h"

#include <uv.h>

#include "base/file.h"

enum {
    MAX_PARALLEL_BANDS = 64,
    /* Beyond those being encoded, one band is being filled and one can wait in the queue. */
    QUEUED_BANDS = 2,
    /* A worker waits for its file to reach the disk. These keep the processors busy meanwhile. */
    EXTRA_WORKERS = 8,
    BAND_MEMORY_BUDGET = 1 << 30,
};

static const char STREAM_NAME[] = "standard output";

typedef struct {
    gim_encoder *encoder;
    uv_thread_t thread;
    /* These two last from a frame's first band to its last. */
    gim_output *output; /* NULL for a stream */
    gim_image_writer *writer;
} encoder_worker;

typedef struct {
    gim_band band;
    bool is_busy; /* submitted, and not yet encoded; guarded by the encoder's lock */
} band_slot;

struct gim_encoder {
    gim_destination destination;
    gim_output *video_file;
    gim_ffmpeg *ffmpeg;
    encoder_worker workers[MAX_PARALLEL_BANDS + EXTRA_WORKERS];
    int worker_count;
    band_slot *slots; /* a ring: band number n uses slot n % slot_count */
    int slot_count;

    uv_mutex_t lock;   /* guards the members below */
    uv_cond_t changed; /* signalled when any of them, or a slot's is_busy, changes */
    int64_t submitted; /* bands so far */
    int64_t started;   /* bands that a worker has begun */
    bool is_closing;
    bool has_failed;
    gim_error error; /* the first failure */
};

static band_slot *slot_of(const gim_encoder *encoder, int64_t band_number) {
    return &encoder->slots[band_number % encoder->slot_count];
}

static bool write_to_video(gim_encoder *encoder, const gim_band *band, gim_error *err) {
    size_t size = gim_image_row_size(&band->rows) * band->rows.height;
    if (fwrite(band->rows.data, 1, size, encoder->ffmpeg->pipe) == size)
        return true;
    /* ffmpeg has closed the pipe, and its own message says best why. */
    if (!gim_ffmpeg_finish(encoder->ffmpeg, GIM_CODE_HELPER, err))
        return false;
    return gim_fail(err, GIM_CODE_HELPER, "ffmpeg stopped before the last frame");
}

static bool start_picture(encoder_worker *worker, int frame, gim_error *err) {
    const gim_destination *destination = &worker->encoder->destination;
    if (destination->kind == GIM_TO_STREAM) {
        worker->writer =
            gim_image_writer_new(&destination->image, NULL, destination->stream, STREAM_NAME);
        return true;
    }
    g_autofree char *path = gim_destination_path(destination, frame);
    worker->output = gim_output_open(path, err);
    if (!worker->output)
        return false;
    g_autofree char *label = gim_destination_label(destination, frame);
    worker->writer = gim_image_writer_new(&destination->image, label, worker->output->stream, path);
    return true;
}

static bool write_band(encoder_worker *worker, const gim_band *band, gim_error *err) {
    const gim_destination *destination = &worker->encoder->destination;
    if (destination->kind == GIM_TO_VIDEO)
        return write_to_video(worker->encoder, band, err);
    if (band->is_first && !start_picture(worker, band->frame, err))
        return false;
    if (!gim_image_writer_add(worker->writer, &band->rows, err))
        return false;
    if (destination->kind == GIM_TO_STREAM && fflush(destination->stream) != 0)
        return gim_stream_failed(STREAM_NAME, err);
    if (band->is_last)
        g_clear_pointer(&worker->writer, gim_image_writer_free);
    return true;
}

static void release_slot(gim_encoder *encoder, band_slot *slot) {
    uv_mutex_lock(&encoder->lock);
    slot->is_busy = false;
    uv_cond_broadcast(&encoder->changed);
    uv_mutex_unlock(&encoder->lock);
}

static bool encode_slot(encoder_worker *worker, band_slot *slot, gim_error *err) {
    if (!write_band(worker, &slot->band, err))
        return false;
    bool has_whole_file = slot->band.is_last && worker->output;
    /* The slot can take another band while this worker waits for the disk. */
    release_slot(worker->encoder, slot);
    if (!has_whole_file)
        return true;
    g_autoptr(gim_output) output = g_steal_pointer(&worker->output);
    return gim_output_commit(output, true, err);
}

/* Waits for a submitted band. NULL when there will be no more, or after any worker's failure. */
static band_slot *claim_next_slot(gim_encoder *encoder) {
    uv_mutex_lock(&encoder->lock);
    while (encoder->started == encoder->submitted && !encoder->is_closing && !encoder->has_failed)
        uv_cond_wait(&encoder->changed, &encoder->lock);
    band_slot *slot = NULL;
    if (encoder->started < encoder->submitted && !encoder->has_failed) {
        slot = slot_of(encoder, encoder->started);
        encoder->started++;
    }
    uv_mutex_unlock(&encoder->lock);
    return slot;
}

static void record_failure(gim_encoder *encoder, const gim_error *error) {
    uv_mutex_lock(&encoder->lock);
    if (!encoder->has_failed) {
        encoder->has_failed = true;
        encoder->error = *error;
        uv_cond_broadcast(&encoder->changed);
    }
    uv_mutex_unlock(&encoder->lock);
}

static void run_worker(void *self) {
    encoder_worker *worker = self;
    for (;;) {
        band_slot *slot = claim_next_slot(worker->encoder);
        if (!slot)
            return;
        gim_error error;
        if (!encode_slot(worker, slot, &error))
            record_failure(worker->encoder, &error);
    }
}

static bool start_video(gim_encoder *encoder, gim_error *err) {
    gim_output *file = gim_output_open(encoder->destination.path, err);
    if (!file)
        return false;
    encoder->video_file = file;
    const char *path = file->temporary ? file->temporary : file->path;
    encoder->ffmpeg = gim_video_encoder_start(&encoder->destination.video, path, err);
    return encoder->ffmpeg != NULL;
}

/* `rows` has the size of a band, and no data. */
static void allocate_slots(gim_encoder *encoder, const gim_image *rows, int count) {
    encoder->slot_count = count;
    encoder->slots = g_new0(band_slot, count);
    for (int i = 0; i < count; i++) {
        gim_band *band = &encoder->slots[i].band;
        band->rows = *rows;
        band->rows.data = g_malloc(gim_image_row_size(rows) * rows->height);
    }
}

/* Fewer workers than asked for will do, if the system refuses more. */
static bool start_workers(gim_encoder *encoder, int count, gim_error *err) {
    while (encoder->worker_count < count) {
        encoder_worker *worker = &encoder->workers[encoder->worker_count];
        worker->encoder = encoder;
        if (uv_thread_create(&worker->thread, run_worker, worker) != 0)
            break;
        encoder->worker_count++;
    }
    if (encoder->worker_count == 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread");
    return true;
}

/* One band for each processor, as far as memory allows. */
static int parallel_band_count(const gim_image *rows) {
    size_t band_size = gim_image_row_size(rows) * rows->height;
    size_t by_memory = 1 + BAND_MEMORY_BUDGET / band_size;
    size_t by_processors = uv_available_parallelism();
    size_t count = MIN(by_processors, by_memory);
    return (int)MIN(count, MAX_PARALLEL_BANDS);
}

gim_encoder *gim_encoder_new(const gim_destination *destination, int band_height, gim_error *err) {
    g_autoptr(gim_encoder) encoder = g_new0(gim_encoder, 1);
    encoder->destination = *destination;
    uv_mutex_init(&encoder->lock);
    uv_cond_init(&encoder->changed);
    if (destination->kind == GIM_TO_VIDEO && !start_video(encoder, err))
        return NULL;

    gim_image rows = {.width = destination->image.width,
                      .height = band_height,
                      .depth = 1,
                      .channels = 4,
                      .is_float = gim_image_wants_floats(&destination->image)};
    /* Bands that go into one file must be written in order, which takes a single worker. */
    int parallel_bands = 1;
    int workers = 1;
    bool is_one_band_per_file =
        destination->kind == GIM_TO_SEQUENCE && band_height == destination->image.height;
    if (is_one_band_per_file) {
        parallel_bands = parallel_band_count(&rows);
        workers = parallel_bands + EXTRA_WORKERS;
    }
    allocate_slots(encoder, &rows, parallel_bands + QUEUED_BANDS);
    if (!start_workers(encoder, workers, err))
        return NULL;
    return g_steal_pointer(&encoder);
}

/* Call with the lock held, or after the workers have stopped. */
static bool check_workers(const gim_encoder *encoder, gim_error *err) {
    if (encoder->has_failed && err)
        *err = encoder->error;
    return !encoder->has_failed;
}

gim_band *gim_encoder_take(gim_encoder *encoder, gim_error *err) {
    uv_mutex_lock(&encoder->lock);
    band_slot *slot = slot_of(encoder, encoder->submitted);
    while (slot->is_busy && !encoder->has_failed)
        uv_cond_wait(&encoder->changed, &encoder->lock);
    bool is_working = check_workers(encoder, err);
    uv_mutex_unlock(&encoder->lock);
    return is_working ? &slot->band : NULL;
}

void gim_encoder_submit(gim_encoder *encoder, gim_band *band) {
    uv_mutex_lock(&encoder->lock);
    band_slot *slot = slot_of(encoder, encoder->submitted);
    g_assert(band == &slot->band);
    slot->is_busy = true;
    encoder->submitted++;
    uv_cond_broadcast(&encoder->changed);
    uv_mutex_unlock(&encoder->lock);
}

/* Waits until every submitted band is written, or a worker has failed. */
static void stop_workers(gim_encoder *encoder) {
    uv_mutex_lock(&encoder->lock);
    encoder->is_closing = true;
    uv_cond_broadcast(&encoder->changed);
    uv_mutex_unlock(&encoder->lock);
    for (int i = 0; i < encoder->worker_count; i++) {
        encoder_worker *worker = &encoder->workers[i];
        uv_thread_join(&worker->thread);
        gim_image_writer_free(worker->writer);
        gim_output_free(worker->output);
    }
    encoder->worker_count = 0;
}

static bool finish_writing(gim_encoder *encoder, gim_error *err) {
    stop_workers(encoder);
    if (!check_workers(encoder, err))
        return false;
    return !encoder->ffmpeg || gim_ffmpeg_finish(encoder->ffmpeg, GIM_CODE_HELPER, err);
}

bool gim_encoder_finish(gim_encoder *encoder, bool replace, gim_error *err) {
    if (!finish_writing(encoder, err))
        return false;
    return !encoder->video_file || gim_output_commit(encoder->video_file, replace, err);
}

bool gim_encoder_finish_with_sound(gim_encoder *encoder, const char *wav_path, gim_error *err) {
    if (!finish_writing(encoder, err))
        return false;
    gim_output *silent = encoder->video_file;
    if (!silent->temporary)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is not a file, so it cannot be given sound",
                        silent->path);
    gim_video_desc desc = encoder->destination.video;
    desc.wav_path = wav_path;
    g_autoptr(gim_output) file = gim_output_open(silent->path, err);
    if (file && gim_video_add_sound(&desc, silent->temporary, file->temporary, err))
        return gim_output_commit(file, false, err);
    if (gim_output_commit(silent, false, NULL))
        gim_error_prefix(err, "the video was saved without its sound");
    return false;
}

void gim_encoder_free(gim_encoder *encoder) {
    if (!encoder)
        return;
    stop_workers(encoder);
    gim_ffmpeg_free(encoder->ffmpeg);
    gim_output_free(encoder->video_file);
    for (int i = 0; i < encoder->slot_count; i++)
        g_free(encoder->slots[i].band.rows.data);
    g_free(encoder->slots);
    uv_cond_destroy(&encoder->changed);
    uv_mutex_destroy(&encoder->lock);
    g_free(encoder);
}
