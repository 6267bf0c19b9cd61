/* Builds the GLSL that another host puts before or after a file's code. It shares that code's
 * names, macros and dialect, and a message about it points into the file. */
#pragma once

#include "glsl/source.h"

typedef struct gim_wrapper gim_wrapper;

gim_wrapper *gim_wrapper_new(gim_store *store, const gim_source *wrapped);
void gim_wrapper_free(gim_wrapper *wrapper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_wrapper, gim_wrapper_free)

/* Appends whole lines, which are shown as the token at `offset` in the wrapped file. The caller
 * checks any text that it takes from the user. */
void gim_wrapper_add(gim_wrapper *wrapper, int offset, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Appends a file under shaders/host/formats, which is shown as the start of the wrapped file. */
void gim_wrapper_add_file(gim_wrapper *wrapper, const char *name);

/* What has been appended so far, as a source in the store. It fails only past the size limit. */
const gim_source *gim_wrapper_source(const gim_wrapper *wrapper, gim_error *err);

/* A wrapper that is just one file under shaders/host/formats. */
const gim_source *gim_wrapper_of_file(gim_store *store, const gim_source *wrapped,
                                      const char *name);
