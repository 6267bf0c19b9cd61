#include "media/image_label.h"

#include <tinyexr.h>

#include "base/file.h"
#include "media/exr_write.h"

/* Enough of a file's start to hold any header that gimbal writes. */
enum { HEAD_SIZE = 16384 };

static const char PNG_TRAILER[] = "IEND\xAE\x42\x60\x82";
static const char JPEG_TRAILER[] = "\xFF\xD9";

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
    size_t size = strlen(trailer);
    g_autofree char *end = g_malloc(size);
    if (!read_exactly(path, -(int64_t)size, end, size))
        return false;
    return memcmp(end, trailer, size) == 0;
}

/* After an EXR's header, a table gives the offset of each block of 16 rows. This finds where in the
 * file the table's last entry is. */
static bool find_last_exr_entry(GBytes *head, int64_t *table_start, int64_t *entry_start) {
    enum { VERSION_SIZE = 8 };
    size_t size;
    const unsigned char *bytes = g_bytes_get_data(head, &size);
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, bytes, size) != TINYEXR_SUCCESS)
        return false;
    EXRHeader header;
    InitEXRHeader(&header);
    int status = ParseEXRHeaderFromMemory(&header, &version, bytes, size, NULL);
    int64_t last_row = (int64_t)header.data_window.max_y - header.data_window.min_y;
    *table_start = VERSION_SIZE + (int64_t)header.header_len;
    *entry_start = *table_start + last_row / GIM_EXR_BLOCK_ROWS * (int64_t)sizeof(int64_t);
    FreeEXRHeader(&header);
    return status == TINYEXR_SUCCESS;
}

/* EXR has no trailer, so a file is whole if it reaches the end of its last block. */
static bool has_last_exr_block(const char *path, GBytes *head) {
    int64_t table_start, entry_start;
    if (!find_last_exr_entry(head, &table_start, &entry_start))
        return false;
    int64_t block_start;
    if (!read_exactly(path, entry_start, &block_start, sizeof block_start))
        return false;
    if (block_start <= table_start)
        return false;
    gim_exr_block_header block_header;
    if (!read_exactly(path, block_start, &block_header, sizeof block_header))
        return false;
    int64_t block_end = block_start + (int64_t)sizeof block_header + block_header.data_size;
    char last_byte;
    return read_exactly(path, block_end - 1, &last_byte, 1);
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
        *is_whole = ends_with(path, format == GIM_PNG ? PNG_TRAILER : JPEG_TRAILER);
    return true;
}
