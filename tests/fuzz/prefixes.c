/* Runs a fuzz target on the prefixes of each file, as if it were being typed. With --words, a
 * prefix ends only after a whole word or a mark of punctuation. */
#include <stdio.h>

#include "base/file.h"
#include "target.h"

static bool ends_word(const char *text, size_t length) {
    char last = text[length - 1];
    if (g_ascii_isalnum(last))
        return !g_ascii_isalnum(text[length]);
    return !g_ascii_isspace(last);
}

int main(int argc, char **argv) {
    bool by_words = argc > 1 && gim_equal(argv[1], "--words");
    int total = 0;
    for (int i = by_words ? 2 : 1; i < argc; i++) {
        g_autoptr(GBytes) bytes = gim_file_read(argv[i], GIM_MAX_SOURCE_BYTES, NULL);
        g_assert_nonnull(bytes);
        puts(argv[i]);
        fflush(stdout);
        size_t size;
        const char *text = g_bytes_get_data(bytes, &size);
        for (size_t length = 1; length <= size; length++) {
            if (by_words && !ends_word(text, length))
                continue;
            LLVMFuzzerTestOneInput((const uint8_t *)text, length);
            total++;
        }
    }
    printf("%d prefixes\n", total);
    return total == 0;
}
