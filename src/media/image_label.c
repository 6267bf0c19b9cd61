#include "media/image_label.h"

#include <tinyexr.h>

#include "base/file.h"

/* Holds any header that gimbal writes, with an EXR's table of offsets. */
enum { HEAD_SIZE = 16384 };

/* Every format holds the label as plain text in its header. */
static char *find_label(GBytes *head) {
    g_autoptr(GRegex) regex = g_regex_new(GIM_LABEL_START "[ -~]*?;", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, g_bytes_get_data(head, NULL), (gssize)g_bytes_get_size(head), 0,
                            0, &match, NULL))
        return NULL;
    return g_match_info_fetch(match, 0);
}

static bool read_exactly(const char *path, int64_t offset, void *to, size_t size) {
    g_autoptr(GBytes) bytes = gim_file_read_part(path, offset, size, NULL);
    if (!bytes || g_bytes_get_size(bytes) != size)
        return false;
    memcpy(to, g_bytes_get_data(bytes, NULL), size);
    return true;
}

static bool ends_with(const char *path, const char *trailer) {
    char end[8];
    size_t size = strlen(trailer);
    return read_exactly(path, -(int64_t)size, end, size) && memcmp(end, trailer, size) == 0;
}

/* EXR has no trailer. A table after the header gives the offset of each block of 16 rows, and a
 * block starts with its row and its size. */
static bool has_last_exr_block(const char *path, GBytes *head) {
    enum { VERSION_SIZE = 8, BLOCK_ROWS = 16 };
    size_t size;
    const unsigned char *bytes = g_bytes_get_data(head, &size);
    EXRVersion version;
    EXRHeader header;
    InitEXRHeader(&header);
    bool parsed = !ParseEXRVersionFromMemory(&version, bytes, size) &&
                  !ParseEXRHeaderFromMemory(&header, &version, bytes, size, NULL);
    int64_t table = VERSION_SIZE + (int64_t)header.header_len;
    int64_t last = ((int64_t)header.data_window.max_y - header.data_window.min_y) / BLOCK_ROWS;
    FreeEXRHeader(&header);

    int64_t offset;
    struct {
        uint32_t row, size;
    } block;
    char last_byte;
    return parsed &&
           read_exactly(path, table + last * (int64_t)sizeof offset, &offset, sizeof offset) &&
           offset > table && read_exactly(path, offset, &block, sizeof block) &&
           read_exactly(path, offset + (int64_t)sizeof block + block.size - 1, &last_byte, 1);
}

bool gim_image_read_label(const char *path, gim_image_format format, char **label, bool *is_whole,
                          gim_error *err) {
    g_autoptr(GBytes) head = gim_file_read_part(path, 0, HEAD_SIZE, err);
    if (!head)
        return false;
    *label = find_label(head);
    if (format == GIM_EXR)
        *is_whole = has_last_exr_block(path, head);
    else
        *is_whole = ends_with(path, format == GIM_PNG ? "IEND\xAE\x42\x60\x82" : "\xFF\xD9");
    return true;
}
