#include "export/readback.h"

static size_t band_size(const gim_band *band) {
    return gim_image_row_size(&band->rows) * band->rows.height;
}

void gim_readback_begin(gim_readback *r, const gim_band *band) {
    if (!r->buffers[0])
        glGenBuffers(2, r->buffers);
    r->bands[r->current] = *band;
    if (band_size(band) <= r->sizes[r->current])
        return;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, r->buffers[r->current]);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(r->sizes[r->current] = band_size(band)), NULL,
                 GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gim_readback_add(gim_readback *r, const gim_texture *texture, int face, int y, int x,
                      int width) {
    const gim_image *rows = &r->bands[r->current].rows;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, r->buffers[r->current]);
    glPixelStorei(GL_PACK_ROW_LENGTH, rows->width);
    gim_texture_read(r->gpu, texture, face, (int[]){0, y, width, rows->height},
                     rows->is_float ? GL_FLOAT : GL_UNSIGNED_BYTE,
                     GSIZE_TO_POINTER(gim_image_row_size(rows) / rows->width * x));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

bool gim_readback_flush(gim_readback *r, gim_error *err) {
    if (!r->has_previous)
        return true;
    r->has_previous = false;
    gim_band *band = gim_encoder_take(r->encoder, err);
    if (!band)
        return false;
    void *data = band->rows.data;
    *band = r->bands[!r->current];
    band->rows.data = data;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, r->buffers[!r->current]);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)band_size(band), data);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gim_encoder_submit(r->encoder, band);
    return true;
}

bool gim_readback_end(gim_readback *r, gim_error *err) {
    if (!gim_readback_flush(r, err))
        return false;
    r->current = !r->current;
    r->has_previous = true;
    return true;
}

void gim_readback_clear(gim_readback *r) {
    if (r->buffers[0])
        glDeleteBuffers(2, r->buffers);
    *r = (gim_readback){0};
}
