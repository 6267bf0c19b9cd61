#include "render/readback.h"

static size_t size_of(const gim_image *shape) {
    return gim_image_row_size(shape) * shape->height;
}

void gim_readback_begin(gim_readback *readback, const gim_image *shape) {
    if (!readback->buffers[0])
        glGenBuffers(2, readback->buffers);
    int current = 1 - readback->current;
    readback->current = current;
    readback->shapes[current] = *shape;
    if (size_of(shape) <= readback->sizes[current])
        return;
    readback->sizes[current] = size_of(shape);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffers[current]);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size_of(shape), NULL, GL_STREAM_READ);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gim_readback_add(gim_readback *readback, const gim_texture *texture, int face, int y, int x,
                      int width) {
    const gim_image *shape = &readback->shapes[readback->current];
    size_t pixel_size = gim_image_row_size(shape) / shape->width;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffers[readback->current]);
    glPixelStorei(GL_PACK_ROW_LENGTH, shape->width);
    gim_texture_read(readback->gpu, texture, face, (int[]){0, y, width, shape->height},
                     shape->is_float ? GL_FLOAT : GL_UNSIGNED_BYTE,
                     GSIZE_TO_POINTER(pixel_size * x));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gim_readback_fetch(gim_readback *readback, bool previous, gim_image *rows) {
    int which = previous ? 1 - readback->current : readback->current;
    void *data = rows->data;
    *rows = readback->shapes[which];
    rows->data = data;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffers[which]);
    glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size_of(rows), data);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gim_readback_clear(gim_readback *readback) {
    if (readback->buffers[0])
        glDeleteBuffers(2, readback->buffers);
    *readback = (gim_readback){0};
}
