/* Runs a fuzz target on each file of a folder, so that the saved inputs are ordinary tests. */
#include <stdio.h>

#include "base/file.h"
#include "target.h"

int main(int argc, char **argv) {
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    if (!folder)
        return 1;
    int count = 0;
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        count++;
        g_autofree char *path = g_build_filename(argv[1], name, NULL);
        g_autoptr(GBytes) bytes = gim_file_read(path, GIM_MAX_DATA_BYTES, NULL);
        g_assert_nonnull(bytes);
        puts(path);
        fflush(stdout);
        LLVMFuzzerTestOneInput(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    }
    return count == 0;
}
