/* Which GLSL files name which others, as a guide to the shaders that a file may be part of. It
 * reads only the text of directives, so a shader has to be loaded to be sure. Every path is
 * resolved. */
#pragma once

#include "base/base.h"

typedef struct gim_lsp_workspace gim_lsp_workspace;

/* Borrows `include_dirs`, which is NULL-terminated. */
gim_lsp_workspace *gim_lsp_workspace_new(const char *const *include_dirs);
void gim_lsp_workspace_free(gim_lsp_workspace *workspace);

/* Adds or removes a folder that is searched with all those inside it. */
void gim_lsp_workspace_set_folder(gim_lsp_workspace *workspace, const char *path, bool is_present);
/* Gives the text of an open document, or NULL when it is closed. */
void gim_lsp_workspace_set_text(gim_lsp_workspace *workspace, const char *path, const char *text);
/* Says that files may have changed on the disk. */
void gim_lsp_workspace_expire(gim_lsp_workspace *workspace);

/* The paths of the file and all that lead to it, with the likeliest root of a shader first. */
GPtrArray *gim_lsp_workspace_roots(gim_lsp_workspace *workspace, const char *path);
/* Whether the search stopped at its limit. */
bool gim_lsp_workspace_is_partial(const gim_lsp_workspace *workspace);
