#include "media/deflate.h"

#include <isa-l/igzip_lib.h>

/* Level 3 takes four times as long, for files that are hardly smaller. */
enum { LEVEL = 2, OUTPUT_STEP = 1 << 16 };
/* Enough for ISA-L to count its stream as begun, and too few for its main loop. */
enum { OPENING_BYTES = 8 };

struct gim_deflater {
    struct isal_zstream stream;
    bool has_begun;
    _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL2_DEFAULT];
};

gim_deflater *gim_deflater_new(void) {
    return g_new0(gim_deflater, 1);
}

void gim_deflater_free(gim_deflater *deflater) {
    g_free(deflater);
}

static void compress(struct isal_zstream *stream, const uint8_t *bytes, size_t size,
                     GByteArray *out) {
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = size;
    do {
        guint start = out->len;
        g_byte_array_set_size(out, start + OUTPUT_STEP);
        stream->next_out = out->data + start;
        stream->avail_out = OUTPUT_STEP;
        int status = isal_deflate(stream);
        g_assert(status == COMP_OK); /* only wrong settings fail */
        g_byte_array_set_size(out, out->len - stream->avail_out);
    } while (stream->avail_out == 0 && stream->internal_state.state != ZSTATE_END);
}

/* If its main loop begins a stream, ISA-L hashes the address of its state by mistake, and now and
 * then the output differs between runs. So the opening bytes are flushed by themselves. */
static void begin_stream(gim_deflater *deflater, const uint8_t *opening, size_t size,
                         GByteArray *out) {
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->gzip_flag = IGZIP_ZLIB;
    stream->level = LEVEL;
    stream->level_buf = deflater->workspace;
    stream->level_buf_size = sizeof deflater->workspace;
    stream->flush = SYNC_FLUSH;
    compress(stream, opening, size, out);
    stream->flush = NO_FLUSH;
}

void gim_deflater_add(gim_deflater *deflater, const uint8_t *bytes, size_t size, bool is_last,
                      GByteArray *out) {
    if (!deflater->has_begun) {
        size_t opening_size = MIN(size, OPENING_BYTES);
        begin_stream(deflater, bytes, opening_size, out);
        bytes += opening_size;
        size -= opening_size;
    }
    deflater->stream.end_of_stream = is_last;
    compress(&deflater->stream, bytes, size, out);
    deflater->has_begun = !is_last;
}
