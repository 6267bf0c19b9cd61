#include "studio/font.h"

#include "base/base.h"

/* Within a folder of fonts, the best first. Each distribution has its own place for DejaVu. */
static const char *const NAMES[] = {
    "truetype/dejavu/DejaVuSansMono.ttf",
    "dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
    "TTF/DejaVuSansMono.ttf",
    "truetype/DejaVuSansMono.ttf",
    "dejavu/DejaVuSansMono.ttf",
    "DejaVuSansMono.ttf",
    /* Windows */
    "consola.ttf",
    "cour.ttf",
    /* macOS */
    "Menlo.ttc",
    "Monaco.ttf",
};

static GPtrArray *list_folders(void) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_build_filename(g_get_user_data_dir(), "fonts", NULL));
    for (const char *const *data = g_get_system_data_dirs(); *data; data++)
        g_ptr_array_add(folders, g_build_filename(*data, "fonts", NULL));
    const char *windows = g_getenv("WINDIR");
    if (windows)
        g_ptr_array_add(folders, g_build_filename(windows, "Fonts", NULL));
    g_ptr_array_add(folders, g_strdup("/System/Library/Fonts"));
    return folders;
}

char *gim_font_find(void) {
    g_autoptr(GPtrArray) folders = list_folders();
    for (int i = 0; i < GIM_COUNT(NAMES); i++) {
        for (guint j = 0; j < folders->len; j++) {
            g_autofree char *path = g_build_filename(folders->pdata[j], NAMES[i], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}
