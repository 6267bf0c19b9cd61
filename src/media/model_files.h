/* The only way by which a model's reader reaches files, so that each is noted and kept within the
 * limits. */
#pragma once

#include <assimp/cfileio.h>

#include "media/model.h"

typedef struct {
    gim_model *model; /* receives each file that is looked at */
    const char *path;
    bool is_gltf;      /* then it reaches only its own folder */
    GHashTable *read;  /* a path to its GBytes, since Assimp opens a file several times */
    gim_error refusal; /* of a file that is there and may not be read; otherwise GIM_OK */
    char *missing;     /* the first file that was not there, or NULL */
    struct aiFileIO io;
} gim_model_files;

/* `files` must then stay where it is. */
void gim_model_files_init(gim_model_files *files, gim_model *model, const char *path);
void gim_model_files_clear(gim_model_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_model_files, gim_model_files_clear)

/* The bytes are borrowed. NULL if the file is missing or refused. */
GBytes *gim_model_files_read(gim_model_files *files, const char *path);
