/* Stands between gimbal and the OpenGL driver, to watch its draws and to simulate a reset of the
 * GPU. It is loaded through LD_AUDIT, which sees what a program looks up with dlsym. In the working
 * folder:
 *
 *   draws    gets a line for each draw that has a scissor box: its pixels, and its instances
 *   fences   gets a line for each copy to the screen, fence, wait for a fence, and draw, by the
 * main thread resets   each byte that is added to this file is one reset
 *
 * The device is also reset when it is given a shader that holds the number 66613, and at the call
 * of glReadPixels that GIMBAL_RESET_AT_READ counts. As on real drivers, a context that was reset
 * ignores draws, and tells of the reset only once and only if it was made to. */
#include <fcntl.h>
#include <glad/gl.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A context's restart index, which gimbal never uses, holds 1 plus the resets before it was made.
 */
enum { UNSEEN = 0, WAS_TOLD = 1 << 30 };

static GLADloadfunc load_real;
#define REAL(name) ((__typeof__(glad_##name))load_real(#name))

static void append(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file < 0 || write(file, text, strlen(text)) < 0)
        abort();
    close(file);
}

static GLint get(GLenum name) {
    GLint value = 0;
    REAL(glGetIntegerv)(name, &value);
    return value;
}

static bool is_lost(void) {
    struct stat file = {.st_size = 0};
    stat("resets", &file);
    if (get(GL_PRIMITIVE_RESTART_INDEX) == UNSEEN)
        REAL(glPrimitiveRestartIndex)(1 + file.st_size);
    return get(GL_PRIMITIVE_RESTART_INDEX) != 1 + file.st_size;
}

/* Mesa's software GLX cannot be asked to tell of resets, so that extension is played here. */
enum {
    GLX_FLAGS = 0x2094,
    GLX_ROBUST_ACCESS = 4,
    GLX_RESET_STRATEGY = 0x8256,
    MAX_ATTRIBUTES = 64
};
static bool glx_was_asked;
static const char *(*list_real_extensions)(void *display, int screen);

static const char *list_glx_extensions(void *display, int screen) {
    static char list[8192];
    snprintf(list, sizeof list, "%s GLX_ARB_create_context_robustness",
             list_real_extensions(display, screen));
    return list;
}

static void *create_glx_context(void *display, void *config, void *share, int is_direct,
                                const int *attributes) {
    int kept[MAX_ATTRIBUTES] = {0};
    glx_was_asked = false;
    for (int *next = kept; *attributes; attributes += 2) {
        if (attributes[0] == GLX_RESET_STRATEGY) {
            glx_was_asked = attributes[1] == GL_LOSE_CONTEXT_ON_RESET_ARB;
            continue;
        }
        next[0] = attributes[0];
        next[1] = attributes[0] == GLX_FLAGS ? attributes[1] & ~GLX_ROBUST_ACCESS : attributes[1];
        next += 2;
    }
    __typeof__(create_glx_context) *create =
        (__typeof__(create))load_real("glXCreateContextAttribsARB");
    return create(display, config, share, is_direct, kept);
}

static GLenum get_reset_status(void) {
    bool may_tell =
        glx_was_asked || get(GL_RESET_NOTIFICATION_STRATEGY_ARB) == GL_LOSE_CONTEXT_ON_RESET_ARB;
    if (!is_lost() || !may_tell || get(GL_PRIMITIVE_RESTART_INDEX) == WAS_TOLD)
        return GL_NO_ERROR;
    REAL(glPrimitiveRestartIndex)(WAS_TOLD);
    return GL_GUILTY_CONTEXT_RESET_ARB;
}

/* Other threads draw in contexts of their own, into pictures that are not on the screen. */
static void note_order(const char *line) {
    if (gettid() == getpid())
        append("fences", line);
}

/* Says whether the draw is to be made. */
static bool note_draw(GLsizei instances) {
    if (is_lost())
        return false;
    if (REAL(glIsEnabled)(GL_SCISSOR_TEST)) {
        GLint box[4];
        REAL(glGetIntegerv)(GL_SCISSOR_BOX, box);
        char line[64];
        snprintf(line, sizeof line, "%d %d\n", box[2] * box[3], instances);
        append("draws", line);
        note_order("draw\n");
    }
    return true;
}

static void draw_mesh(GLenum mode, GLsizei count, GLenum type, const void *first,
                      GLsizei instances) {
    if (note_draw(instances))
        REAL(glDrawElementsInstanced)(mode, count, type, first, instances);
}

static void draw(GLenum mode, GLint first, GLsizei count) {
    if (note_draw(1))
        REAL(glDrawArrays)(mode, first, count);
}

static void set_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                       const GLint *lengths) {
    is_lost();
    for (int i = 0; i < count; i++)
        if (strstr(parts[i], "66613"))
            append("resets", "!");
    REAL(glShaderSource)(shader, count, parts, lengths);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels) {
    static atomic_int reads;
    reads++;
    const char *fatal = getenv("GIMBAL_RESET_AT_READ");
    if (fatal && reads == strtol(fatal, NULL, 10))
        append("resets", "!");
    if (!is_lost())
        REAL(glReadPixels)(x, y, width, height, format, type, pixels);
}

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield mask, GLenum filter) {
    note_order("copy\n");
    if (!is_lost())
        REAL(glBlitFramebuffer)(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

static GLsync make_fence(GLenum condition, GLbitfield flags) {
    note_order("fence\n");
    return REAL(glFenceSync)(condition, flags);
}

static void wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    note_order("wait\n");
    REAL(glWaitSync)(fence, flags, timeout);
}

static GLADapiproc load(const char *name) {
    static const struct {
        const char *name;
        GLADapiproc function;
    } REPLACED[] = {
        {.name = "glGetGraphicsResetStatusARB", .function = (GLADapiproc)get_reset_status},
        {.name = "glXCreateContextAttribsARB", .function = (GLADapiproc)create_glx_context},
        {.name = "glDrawArrays", .function = (GLADapiproc)draw},
        {.name = "glDrawElementsInstanced", .function = (GLADapiproc)draw_mesh},
        {.name = "glShaderSource", .function = (GLADapiproc)set_source},
        {.name = "glReadPixels", .function = (GLADapiproc)read_pixels},
        {.name = "glBlitFramebuffer", .function = (GLADapiproc)blit},
        {.name = "glFenceSync", .function = (GLADapiproc)make_fence},
        {.name = "glWaitSync", .function = (GLADapiproc)wait_for_fence},
    };
    for (size_t i = 0; i < sizeof REPLACED / sizeof *REPLACED; i++)
        if (strcmp(name, REPLACED[i].name) == 0)
            return REPLACED[i].function;
    return load_real(name);
}

unsigned la_version(unsigned version) {
    return version;
}

/* Only GLFW's look-ups and the program's own are seen. The program is the object with no name. */
unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie) {
    return !*map->l_name || strstr(map->l_name, "libglfw") ? LA_FLG_BINDFROM : LA_FLG_BINDTO;
}

uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *from, uintptr_t *to,
                       unsigned *flags, const char *name) {
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    if (strcmp(name, "glXQueryExtensionsString") == 0) {
        list_real_extensions = (__typeof__(list_real_extensions))symbol->st_value;
        return (uintptr_t)list_glx_extensions;
    }
    if (strcmp(name, "eglGetProcAddress") != 0 && strcmp(name, "glXGetProcAddress") != 0)
        return symbol->st_value;
    load_real = (GLADloadfunc)symbol->st_value;
    /* NOLINTEND(performance-no-int-to-ptr) */
    return (uintptr_t)load;
}
