#include "render/show.h"

void gim_show_color(const float rgb[3]) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearBufferfv(GL_COLOR, 0, (float[]){rgb[0], rgb[1], rgb[2], 1});
}

void gim_read_screen(const int box[4], uint8_t *rgba) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(box[0], box[1], box[2], box[3], GL_RGBA, GL_UNSIGNED_BYTE, rgba);
}

static void copy_to_screen(gim_gpu *screen, const gim_texture *texture, int x, int y, int width,
                           int height) {
    gim_texture_attach(screen, texture, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, texture->width, texture->height, x, y, x + width, y + height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /* An attachment would keep the texture's memory after its owner lets go. */
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_marked(gim_gpu *screen, const gim_texture *texture, int width, int height) {
    GLuint program = gim_program_builtin(screen, "mark_non_finite.glsl");
    glUniform2f(glGetUniformLocation(program, "size"), (float)width, (float)height);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glViewport(0, 0, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* A coarse picture's last column and row may reach past the frame's edge, and so past the box. */
static int covered_side(int box_side, int texture_side, int pixel_size, int frame_side) {
    return (int)lround((double)box_side * texture_side * pixel_size / frame_side);
}

void gim_show_pass(gim_gpu *screen, gim_gpu_pass *gpu_pass, const gim_show_desc *desc) {
    bool shows_cost = desc->shows_cost && gpu_pass->map.id;
    const gim_texture *texture = shows_cost ? &gpu_pass->map : gim_gpu_pass_result(gpu_pass);
    if (!shows_cost && !desc->marks_non_finite && gim_gpu_pass_is_refined(gpu_pass))
        texture = &gpu_pass->refined;
    const gim_region *drawn = &gpu_pass->drawn;
    int width = desc->width, height = desc->height;
    if (!shows_cost && drawn->coarseness) {
        width = covered_side(width, texture->width, drawn->coarseness + 1, drawn->frame_width);
        height = covered_side(height, texture->height, drawn->coarseness + 1, drawn->frame_height);
    }
    glScissor(desc->x, desc->y, desc->width, desc->height);
    if (!texture->id || width != desc->width || height != desc->height)
        glEnable(GL_SCISSOR_TEST);
    if (!texture->id)
        gim_show_color((float[3]){0});
    else if (desc->marks_non_finite && texture->kind == GL_TEXTURE_2D)
        draw_marked(screen, texture, width, height);
    else
        copy_to_screen(screen, texture, desc->x, desc->y, width, height);
    glDisable(GL_SCISSOR_TEST);
}
