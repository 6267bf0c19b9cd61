/* Examining paths, reading files within limits, and writing them whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/base.h"

/* The extensions by which a file in a folder is taken for GLSL. */
#define GIM_SOURCE_EXTENSIONS GIM_GLSL_EXTENSIONS " vert vs vsh inc"

#define GIM_MODEL_EXTENSIONS "obj gltf glb ply stl"
#define GIM_NOT_A_MODEL "its extension is not that of a model (OBJ, glTF, GLB, PLY or STL)"

typedef enum {
    GIM_PATH_MISSING,
    GIM_PATH_FILE,
    GIM_PATH_FOLDER,
    GIM_PATH_LINK,    /* a symbolic link, whether or not it leads anywhere */
    GIM_PATH_SPECIAL, /* a device, a pipe or a socket */
} gim_path_kind;

/* What is at `path` itself: a link is not followed. Fails if that cannot be found out, as in a
 * folder that may not be searched, and `*kind` is then GIM_PATH_MISSING. */
bool gim_path_type(const char *path, gim_path_kind *kind, gim_error *err);
/* Whether anything is known to have this name, even a link to nothing. */
bool gim_path_is_taken(const char *path);

/* The absolute path with links resolved, as far as it exists. */
char *gim_file_resolve(const char *path);
/* Whether the path, with links resolved, is somewhere under the folder. */
bool gim_file_is_within(const char *path, const char *folder);
/* A string that is equal for every name of one file, or NULL if there is no such file. */
char *gim_file_identity(const char *path);
/* A string that changes when the file is changed, replaced, made or removed. Never NULL. It does
 * not read the file, so it suits large ones. */
char *gim_file_stamp(const char *path);

/* Whether the path leads to something other than a regular file, such as a device or a pipe. */
bool gim_file_is_special(const char *path);
/* Fails if the file is read-only or out of reach. One that does not exist passes. */
bool gim_file_check_writable(const char *path, gim_error *err);

/* Refuses devices and pipes, which could block or never end. The bytes end in an uncounted NUL. */
GBytes *gim_file_read(const char *path, size_t limit, gim_error *err);
/* At most `size` bytes from `offset`, which counts from the end if it is negative. */
GBytes *gim_file_read_part(const char *path, int64_t offset, size_t size, gim_error *err);

/* Both give UTF-8 with LF line ends and no byte-order mark. `name` is for messages. */
char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err);
char *gim_file_read_text(const char *path, size_t limit, gim_error *err);

/* The names in a folder, in no particular order. */
GPtrArray *gim_folder_list(const char *path, gim_error *err);
/* Makes one folder inside an existing one. Returns whether it did. */
bool gim_folder_make(const char *path);
/* Removes a file or an empty folder, if it can. */
void gim_path_remove(const char *path);

/* A file being written under a temporary name beside its destination. A destination that is a
 * device or a pipe is written directly. */
typedef struct {
    char *path;        /* as the user gave it, for messages */
    char *destination; /* with links resolved */
    char *temporary;   /* NULL when writing directly */
    FILE *stream;
    bool is_disposable; /* the commit does not wait for the disk */
} gim_output;

gim_output *gim_output_open(const char *path, gim_error *err);
/* A temporary file in `folder` that is never committed. `path` is for messages. */
gim_output *gim_output_open_scratch(const char *folder, const char *path, gim_error *err);
/* Waits until the contents are on the disk, so that a power cut leaves the old file or the new,
 * and puts the file in place. Without `replace`, an existing file is an error and is kept. */
bool gim_output_commit(gim_output *output, bool replace, gim_error *err);
/* Removes what was not committed. */
void gim_output_free(gim_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_output, gim_output_free)

/* Call these straight after a stdio function fails to write, since they report errno. Both return
 * false. `name` is for the message. */
bool gim_stream_failed(const char *name, gim_error *err);
bool gim_output_failed(const gim_output *output, gim_error *err);

bool gim_file_write(const char *path, const void *bytes, size_t size, bool replace, gim_error *err);
/* For a cache whose reader detects damage. It does not wait for the disk, and ignores failure. */
void gim_file_write_disposable(const char *path, const void *bytes, size_t size);
