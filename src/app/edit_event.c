#include "edit_event.h"

#include "base/file.h"

char *gim_edit_event_checksum(const char *text) {
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static json_t *file_json(const gim_file_edits *file) {
    json_t *edits = json_array();
    for (size_t i = 0; i < file->edit_count; i++) {
        const gim_range *range = &file->edits[i].range;
        json_array_append_new(edits, json_pack("{si si si si so}", "line", range->line, "column",
                                               range->column, "end_line", range->end_line,
                                               "end_column", range->end_column, "text",
                                               gim_json_text(file->edits[i].text)));
    }
    g_autofree char *path = gim_file_resolve(file->path);
    g_autofree char *checksum = gim_edit_event_checksum(file->text);
    return json_pack("{so ss so}", "file", gim_json_text(path), "sha256", checksum, "edits", edits);
}

json_t *gim_edit_event_json(const gim_write_back *edits) {
    json_t *files = json_array();
    for (size_t i = 0; i < edits->file_count; i++)
        json_array_append_new(files, file_json(&edits->files[i]));
    return json_pack("{so so}", "message", gim_json_text(edits->summary), "files", files);
}
