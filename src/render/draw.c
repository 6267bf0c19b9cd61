#include "render/draw.h"

#include "base/embedded.h"
#include "project/shapes.h"
#include "render/mesh_drawer.h"
#include "render/submit.h"

/* What a paired program draws into. */
typedef struct {
    gim_texture even_rows, odd_rows;
} halves;

struct gim_scratch {
    halves byte_halves, float_halves;
    GLuint interleaved; /* a pixel buffer, where the halves are put together */
    size_t interleaved_size;
    gim_mesh_drawer *meshes;
    GHashTable *builtins; /* file name to program */
};

static void delete_builtin(void *program) {
    glDeleteProgram(GPOINTER_TO_UINT(program));
}

static void clear_halves(halves *both) {
    gim_texture_clear(&both->even_rows);
    gim_texture_clear(&both->odd_rows);
}

static void free_scratch(gim_scratch *scratch) {
    clear_halves(&scratch->byte_halves);
    clear_halves(&scratch->float_halves);
    gim_mesh_drawer_free(scratch->meshes);
    glDeleteBuffers(1, &scratch->interleaved);
    g_hash_table_unref(scratch->builtins);
    g_free(scratch);
}

static gim_scratch *scratch_of(gim_gpu *gpu) {
    if (!gpu->scratch) {
        gpu->scratch = g_new0(gim_scratch, 1);
        gpu->scratch->builtins =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, delete_builtin);
        gpu->scratch->meshes = gim_mesh_drawer_new();
        gpu->free_scratch = free_scratch;
    }
    return gpu->scratch;
}

GLuint gim_program_builtin(gim_gpu *gpu, const char *file) {
    GLuint program = GPOINTER_TO_UINT(g_hash_table_lookup(scratch_of(gpu)->builtins, file));
    if (!program) {
        g_autofree char *name = g_strconcat("host/driver/", file, NULL);
        gim_driver_source full_screen = {0};
        gim_driver_source fragment = {.text = gim_embedded_text(name)};
        program = gim_program_link(full_screen, fragment, NULL);
        g_hash_table_insert(scratch_of(gpu)->builtins, (char *)file, GUINT_TO_POINTER(program));
    }
    glUseProgram(program);
    return program;
}

void gim_draw_filter(gim_gpu *gpu, const gim_texture *source, gim_texture *target) {
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(source->kind, source->id);
    glBindSampler(0, 0);
    gim_texture_attach(gpu, target, 0);
    gim_texture_touch(target);
    glViewport(0, 0, target->width, target->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* How the pixels of what is attached map to those of a region. */
typedef struct {
    int x, y;     /* the attached pixel that is in the region's first column */
    int row;      /* the row of the region that it is in */
    int row_step; /* the region's rows from one attached row to the next */
} placement;

/* Sets a uniform to the scale and offset that take gl_FragCoord to the picture's pixels. */
static void place(const gim_program *program, const char *uniform, const gim_region *r,
                  placement at) {
    int step_x = r->coarseness + 1;
    int step_y = step_x * at.row_step;
    /* A coarse pixel takes the value of the frame's pixel in its middle. */
    int middle = step_x / 2;
    double left = r->x + middle + 0.5 + r->jitter[0];
    double bottom = r->y + at.row * step_x + middle + 0.5 + r->jitter[1];
    const gim_magnification *part = &program->magnification;
    GIM_SET(program, uniform, step_x / part->factor, step_y / part->factor,
            gim_picture_place(part, 0, left - step_x * (at.x + 0.5), r->frame_width),
            gim_picture_place(part, 1, bottom - step_y * (at.y + 0.5), r->frame_height));
}

static void bind_pack_buffer(gim_scratch *scratch, size_t size) {
    if (!scratch->interleaved)
        glGenBuffers(1, &scratch->interleaved);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, scratch->interleaved);
    if (size > scratch->interleaved_size) {
        scratch->interleaved_size = size;
        glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_COPY);
    }
}

/* Puts the two halves into the region's target. Copying through a buffer is several times faster
 * than a merging shader. */
static void interleave(gim_gpu *gpu, const halves *drawn, const gim_region *r, int half_height) {
    gim_scratch *scratch = scratch_of(gpu);
    bool has_bytes = r->target->format == GL_RGBA8;
    GLenum type = has_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT;
    size_t row_size = (size_t)r->width * 4 * (has_bytes ? 1 : sizeof(float));
    bind_pack_buffer(scratch, row_size * 2 * half_height);
    /* Each half is read into every second row. With a buffer bound, the pointers are offsets. */
    const int rectangle[] = {0, 0, r->width, half_height};
    glPixelStorei(GL_PACK_ROW_LENGTH, 2 * r->width);
    gim_texture_read(gpu, &drawn->even_rows, 0, rectangle, type, GSIZE_TO_POINTER(0));
    gim_texture_read(gpu, &drawn->odd_rows, 0, rectangle, type, GSIZE_TO_POINTER(row_size));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, scratch->interleaved);
    gim_texture_bind_spare(r->target);
    glTexSubImage2D(gim_texture_face(r->target->kind, r->face), 0, r->target_x, r->target_y,
                    r->width, r->height, GL_RGBA, type, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void draw_triangle(const void *self, const gim_draw_band *band) {
    glScissor(band->x, band->y, band->width, band->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_paired(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    gim_scratch *scratch = scratch_of(gpu);
    bool has_bytes = r->target->format == GL_RGBA8;
    halves *drawn = has_bytes ? &scratch->byte_halves : &scratch->float_halves;
    GLenum format = has_bytes ? GL_RGBA8 : GL_RGBA32F;
    int half_height = (r->height + 1) / 2;
    gim_texture_grow(gpu, &drawn->even_rows, format, r->width, half_height);
    gim_texture_grow(gpu, &drawn->odd_rows, format, r->width, half_height);
    place(program, GIM_PLACEMENT, r, (placement){.row = 0, .row_step = 2});
    place(program, GIM_SECOND_PLACEMENT, r, (placement){.row = 1, .row_step = 2});

    gim_texture_attach(gpu, &drawn->even_rows, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, drawn->odd_rows.id,
                           0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glViewport(0, 0, r->width, half_height);
    gim_submit(&(gim_submission){.program = program,
                                 .pass = pass->index,
                                 .width = r->width,
                                 .height = half_height,
                                 .draw = draw_triangle});
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
    if (!gim_gpu_has_failed(gpu))
        interleave(gpu, drawn, r, half_height);
}

/* One region being drawn by a full-screen program that is not paired. */
typedef struct {
    const gim_program *program;
    const gim_region *region;
} single_draw;

static void draw_full_screen(const void *self, const gim_draw_band *band) {
    const single_draw *d = self;
    gim_region_scissor(d->region, band);
    if (d->program->translation->discards && !d->region->keeps_discarded)
        gim_texture_zero_attached(d->region->target);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_single(gim_program *program, const gim_pass *pass, const gim_region *r) {
    gim_gpu *gpu = program->gpu;
    placement at = {.x = r->target_x, .y = r->target_y, .row_step = 1};
    /* Such a program itself moves each block of the target to the target's corner. */
    if (program->instrument && program->instrument->repeats_block)
        at = (placement){.row_step = 1};
    place(program, GIM_PLACEMENT, r, at);
    gim_texture_attach(gpu, r->target, r->face);
    glViewport(r->target_x, r->target_y, r->width, r->height);
    if (program->translation->vertex) {
        gim_mesh_drawer_draw(scratch_of(gpu)->meshes, program, pass, r);
        return;
    }
    gim_submit(&(gim_submission){.program = program,
                                 .pass = pass->index,
                                 .width = r->width,
                                 .height = r->height,
                                 .draw = draw_full_screen,
                                 .self = &(single_draw){.program = program, .region = r}});
}

void gim_draw(gim_program *program, const gim_pass *pass, const gim_region *region) {
    gim_program_set(program, "gim_face", GIM_FACE_MATRICES[region->face]);
    GIM_SET(program, "gim_frame_size", region->frame_width, region->frame_height);
    gim_region r = *region;
    /* One face of a cube pass may be drawn into a 2D texture. */
    if (r.target->kind != GL_TEXTURE_CUBE_MAP)
        r.face = 0;
    gim_texture_touch(r.target);
    if (program->translation->paired)
        draw_paired(program, pass, &r);
    else
        draw_single(program, pass, &r);
}
