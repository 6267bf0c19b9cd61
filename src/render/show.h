/* Drawing into a window. Both functions leave its default framebuffer bound. */
#pragma once

#include "render/gpu_pass.h"

/* `screen` shares textures with the pass's context. */
void gim_show_pass(gim_gpu *screen, gim_gpu_pass *gpu_pass, const gim_show_desc *desc);
void gim_show_color(const float rgb[3]);
void gim_read_screen(const int box[4], uint8_t *rgba);
