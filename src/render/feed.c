#include "render/feed.h"

#include "project/stills.h"

static bool load_still(gim_feed *feed, const gim_input *input, gim_error *err) {
    g_autoptr(GPtrArray) faces = gim_still_read(input, err);
    if (!faces)
        return false;
    for (int face = 0; face < (int)faces->len; face++)
        gim_texture_upload(&feed->texture, gim_texture_kind_of(input), face, faces->pdata[face],
                           gim_still_is_red_only(input));
    return true;
}

/* With no file it is silence, or for spectra a generated beat. */
static bool load_audio(gim_feed *feed, const gim_input *input, gim_error *err) {
    if (gim_input_is_spectrum(input))
        feed->spectra = gim_spectra_new();
    else
        feed->analyser = gim_analyser_new();
    if (!input->paths[0])
        return true;
    feed->track = gim_audio_read(input->paths[0], err);
    return feed->track;
}

/* With no file it is a still stand-in. */
static bool load_video(gim_feed *feed, const gim_input *input, gim_error *err) {
    if (!input->paths[0])
        return load_still(feed, input, err);
    feed->video =
        gim_video_open(input->paths[0], input->kind == GIM_INPUT_WEBCAM, input->sampling.flip, err);
    return feed->video;
}

static bool load(gim_feed *feed, const gim_input *input, gim_error *err) {
    switch (input->kind) {
    case GIM_INPUT_KEYBOARD: return true;
    case GIM_INPUT_MEMORY:
        gim_texture_upload(&feed->texture, GL_TEXTURE_2D, 0, input->image, false);
        return true;
    case GIM_INPUT_AUDIO:
    case GIM_INPUT_MICROPHONE: return load_audio(feed, input, err);
    case GIM_INPUT_VIDEO:
    case GIM_INPUT_WEBCAM: return load_video(feed, input, err);
    default: return load_still(feed, input, err);
    }
}

gim_feed *gim_feed_get(gim_gpu *gpu, const gim_input *input, gim_error *err) {
    int keyboard_rows = gim_input_keyboard_rows(input);
    bool flips = input->sampling.flip && input->kind != GIM_INPUT_AUDIO;
    const char *contents = input->paths[0] || input->image ? input->stamp : input->source;
    g_autofree char *key =
        g_strdup_printf("%d %d %d %d %d %s", input->kind, flips, keyboard_rows,
                        input->sampling.is_srgb, gim_input_is_spectrum(input), contents);
    gim_feed *feed = g_hash_table_lookup(gpu->media, key);
    if (feed) {
        feed->references++;
        return feed;
    }
    feed = g_new(gim_feed, 1);
    *feed = (gim_feed){.gpu = gpu,
                       .references = 1,
                       .key = g_steal_pointer(&key),
                       .kind = input->kind,
                       .analysed_frame = INT_MIN,
                       .video_frame = -1,
                       .keyboard_rows = keyboard_rows};
    g_hash_table_insert(gpu->media, feed->key, feed);
    if (!load(feed, input, err))
        g_clear_pointer(&feed, gim_feed_unref);
    return feed;
}

void gim_feed_unref(gim_feed *feed) {
    if (!feed || --feed->references)
        return;
    g_hash_table_remove(feed->gpu->media, feed->key);
    gim_texture_clear(&feed->texture);
    g_clear_pointer(&feed->track, g_array_unref);
    gim_analyser_free(feed->analyser);
    gim_spectra_free(feed->spectra);
    for (int i = 0; i < GIM_COUNT(feed->spectrum_textures); i++)
        gim_texture_clear(&feed->spectrum_textures[i]);
    gim_video_free(feed->video);
    g_free(feed->key);
    g_free(feed);
}

static void upload_rows(gim_feed *feed, void *rows, int width, int height) {
    gim_texture_upload(
        &feed->texture, GL_TEXTURE_2D, 0,
        &(gim_image){.width = width, .height = height, .depth = 1, .channels = 1, .data = rows},
        true);
}

static void update_keyboard(gim_feed *feed, const gim_playback *playback) {
    if (feed->texture.id && memcmp(&feed->keys, &playback->keys, sizeof feed->keys) == 0)
        return;
    memcpy(&feed->keys, &playback->keys, sizeof feed->keys);
    upload_rows(feed, &feed->keys, GIM_KEY_COUNT, feed->keyboard_rows);
}

G_STATIC_ASSERT((int)GIM_MICROPHONE_SAMPLES == (int)GIM_ANALYSER_WINDOW);

static bool is_analysed(const gim_feed *feed, const gim_playback *playback, bool is_live) {
    if (!feed->texture.id)
        return false;
    if (feed->track)
        return playback->frame == feed->analysed_frame && playback->time == feed->analysed_time;
    return !is_live || playback->frame == feed->analysed_frame;
}

static void update_audio(gim_feed *feed, const gim_playback *playback,
                         const gim_microphone *microphone) {
    bool is_live = feed->kind == GIM_INPUT_MICROPHONE && microphone->listen;
    if (is_analysed(feed, playback, is_live))
        return;
    /* The spectrum is smoothed over earlier frames, so after a jump those are analysed first. */
    bool follows = playback->frame == feed->analysed_frame + 1 &&
                   fabs(playback->time - playback->time_delta - feed->analysed_time) < 1e-6;
    int earlier_frames = follows || !feed->track ? 0 : GIM_ANALYSER_MEMORY - 1;
    for (int back = earlier_frames; back >= 0; back--) {
        gim_sample window[GIM_ANALYSER_WINDOW];
        int64_t end = gim_sample_at(playback->time - back * playback->time_delta);
        if (is_live)
            microphone->listen(microphone->self, (int16_t *)window);
        else
            gim_audio_copy(feed->track, end - GIM_ANALYSER_WINDOW, window, GIM_ANALYSER_WINDOW);
        gim_analyser_push(feed->analyser, window);
    }
    uint8_t rows[2][GIM_ANALYSER_COLUMNS];
    gim_analyser_texture(feed->analyser, rows);
    upload_rows(feed, rows, GIM_ANALYSER_COLUMNS, 2);
    feed->analysed_frame = playback->frame;
    feed->analysed_time = playback->time;
}

static void update_spectra(gim_feed *feed, const gim_playback *playback,
                           const gim_microphone *microphone) {
    if (feed->kind == GIM_INPUT_MICROPHONE && microphone->listen) {
        if (playback->frame == feed->analysed_frame)
            return;
        gim_sample window[GIM_ANALYSER_WINDOW];
        microphone->listen(microphone->self, (int16_t *)window);
        gim_spectra_push(feed->spectra, window);
        feed->analysed_frame = playback->frame;
    } else if (!gim_spectra_seek(feed->spectra, feed->track, playback->time)) {
        return;
    }
    for (int kind = 0; kind < GIM_SPECTRUM_COUNT; kind++) {
        gim_image row = {.width = GIM_SPECTRUM_BINS,
                         .height = 1,
                         .depth = 1,
                         .channels = 1,
                         .is_float = true,
                         .data = (void *)gim_spectra_levels(feed->spectra, kind)};
        if (kind != GIM_SPECTRUM_NONE)
            gim_texture_upload(&feed->spectrum_textures[kind], GL_TEXTURE_1D, 0, &row, true);
    }
}

static bool update_video(gim_feed *feed, const gim_playback *playback, gim_error *err) {
    int64_t number;
    const gim_image *frame =
        gim_video_frame(feed->video, playback->time, &number, &feed->position, err);
    if (frame && number != feed->video_frame) {
        gim_texture_upload(&feed->texture, GL_TEXTURE_2D, 0, frame, false);
        feed->video_frame = number;
    }
    return frame;
}

bool gim_feed_update(gim_feed *feed, const gim_playback *playback, const gim_microphone *microphone,
                     bool mipmaps, gim_error *err) {
    if (gim_feed_has_position(feed))
        feed->position = feed->track
                             ? fmod(playback->time, (double)feed->track->len / GIM_AUDIO_RATE)
                             : playback->time;
    if (feed->kind == GIM_INPUT_KEYBOARD)
        update_keyboard(feed, playback);
    if (feed->analyser)
        update_audio(feed, playback, microphone);
    if (feed->spectra)
        update_spectra(feed, playback, microphone);
    if (feed->video && !update_video(feed, playback, err))
        return false;
    if (mipmaps && feed->mipmapped_version != feed->texture.version) {
        gim_texture_make_mipmaps(&feed->texture);
        feed->mipmapped_version = feed->texture.version;
    }
    return true;
}
