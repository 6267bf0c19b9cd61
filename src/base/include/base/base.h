/* What every file needs: GLib, errors, limits and a few idioms. */
#pragma once

#include <glib.h>
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "gimbal/types.h"

enum { GIM_AUDIO_RATE = 44100 };

/* Visits each element of a GArray by pointer. The array must not grow meanwhile. */
#define GIM_EACH(type, name, array)                                                                \
    for (type *name = (type *)(void *)(array)->data;                                               \
         name && name < (type *)(void *)(array)->data + (array)->len; name++)

/* The pointer that `slot` holds, or NULL if `slot` is the end of the array. */
static inline void *gim_pointer_in_slot(const GPtrArray *array, const void *slot) {
    void *const *pointer = slot;
    if (!pointer || pointer >= array->pdata + array->len)
        return NULL;
    return *pointer;
}

/* Visits each element of a GPtrArray that holds no NULL. The array must not grow meanwhile. */
#define GIM_EACH_POINTER(type, name, array)                                                        \
    for (type **name##_slot = (type **)(array)->pdata,                                             \
              *name = gim_pointer_in_slot(array, name##_slot);                                     \
         name != NULL; name##_slot++, name = gim_pointer_in_slot(array, name##_slot))

#define GIM_ARRAY(type) g_array_new(false, true, sizeof(type))
#define GIM_COUNT(array) ((int)G_N_ELEMENTS(array))

/* Fills in `err`, which may be NULL, with an error that has no position in a file. */
void gim_error_set(gim_error *err, gim_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define gim_fail(...) (gim_error_set(__VA_ARGS__), false)
#define gim_fail_null(...) (gim_error_set(__VA_ARGS__), NULL)

void gim_error_set_range(gim_error *err, const gim_range *range);

/* Puts "context: " before the message. */
void gim_error_prefix(gim_error *err, const char *context);

/* Copies as much of `text` as fits, as valid UTF-8. */
void gim_copy_text(char *to, size_t size, const char *text);

static inline bool gim_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

/* Whether `word` is among the space-separated `words`. */
bool gim_one_of(const char *word, const char *words);

/* Whether the extension of `path`, in any letter case, is one of `extensions`, which are in lower
 * case, without dots, and separated by spaces. */
bool gim_has_extension(const char *path, const char *extensions);

/* The extensions of the GLSL files that gimbal writes. */
#define GIM_GLSL_EXTENSIONS "glsl frag fs fsh"

/* The file's name without folder and extension. */
char *gim_path_stem(const char *path);

/* Joins with a slash, which Windows takes too, so that a name in a report is the same everywhere.
 */
char *gim_path_join(const char *folder, const char *name);

/* Seconds on a clock that never goes back, from an arbitrary start. */
double gim_now(void);
