/* libgimbal: a shader as one web page that needs no network. Needs no OpenGL. */
#ifndef GIMBAL_PAGE_H
#define GIMBAL_PAGE_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is the default for every field. */
typedef struct {
    bool keeps_size; /* the frame has the size that is set, in place of the browser window's */
    bool mute;       /* leave out sound that is only heard, which is otherwise refused */
} gim_page_desc;

typedef struct {
    const char *html;
    size_t size;
    const char *const *files; /* NULL-terminated: the path of each file that went into it */
} gim_page;

/* The page starts from the time, camera and parameters that are set. Fails, naming the cause, if
 * the shader needs what a page cannot do. `desc` may be NULL. Release it with gim_result_free. */
GIM_API gim_page *gim_shader_page(gim_shader *shader, const gim_page_desc *desc, gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
