#include "base/base.h"

void gim_copy_text(char *to, size_t size, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *end;
    g_strlcpy(to, valid, size);
    g_utf8_validate(to, -1, &end);
    to[end - to] = '\0';
}

bool gim_one_of(const char *word, const char *words) {
    size_t word_length = strlen(word);
    while (*words) {
        size_t length = 0;
        while (words[length] && words[length] != ' ')
            length++;
        if (length == word_length && words[0] == word[0] && memcmp(words, word, length) == 0)
            return true;
        words += length;
        if (*words == ' ')
            words++;
    }
    return false;
}

bool gim_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    if (!dot)
        return false;
    g_autofree char *extension = g_ascii_strdown(dot + 1, -1);
    return gim_one_of(extension, extensions);
}

char *gim_path_stem(const char *path) {
    char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

char *gim_path_join(const char *folder, const char *name) {
    bool needs_slash = *folder && !G_IS_DIR_SEPARATOR(folder[strlen(folder) - 1]);
    return g_strconcat(folder, needs_slash ? "/" : "", name, NULL);
}

double gim_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

const char *gim_version(void) {
    return GIM_VERSION;
}

void gim_free(void *memory) {
    g_free(memory);
}
