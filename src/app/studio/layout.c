/* GLFW's code for a key that types is the ASCII code of its US character, in upper case. */
#include "studio/layout.h"

/* The backquote is left out, since GLFW gives that name to a dead accent key too. */
static const char US_PUNCTUATION[] = "',-./;=[\\]";

gim_layout gim_layout_read(void) {
    gim_layout layout = {0};
    for (int place = GLFW_KEY_APOSTROPHE; place < GIM_COUNT(layout.typed); place++) {
        const char *name = glfwGetKeyName(place, 0);
        layout.typed[place] = name ? g_utf8_get_char(name) : 0;
    }
    return layout;
}

static bool is_ascii(gunichar character) {
    return character > 0 && character < 128;
}

static bool is_latin(const gim_layout *layout) {
    for (int place = GLFW_KEY_A; place <= GLFW_KEY_Z; place++)
        if (is_ascii(layout->typed[place]) && g_ascii_isalpha(layout->typed[place]))
            return true;
    return false;
}

int gim_layout_key(const gim_layout *layout, int place) {
    if (place < 0 || place >= GIM_COUNT(layout->typed) || !is_ascii(layout->typed[place]))
        return place;
    bool is_digit = place >= GLFW_KEY_0 && place <= GLFW_KEY_9;
    if (is_digit || !is_latin(layout))
        return place;
    char typed = (char)layout->typed[place];
    if (g_ascii_isalpha(typed) || strchr(US_PUNCTUATION, typed))
        return g_ascii_toupper(typed);
    return place;
}

static int find_place(const gim_layout *layout, int key) {
    for (int place = 0; place < GIM_COUNT(layout->typed); place++)
        if (layout->typed[place] && gim_layout_key(layout, place) == key)
            return place;
    return key;
}

static gunichar key_name(const gim_layout *layout, char key) {
    int place = g_ascii_isalpha(key) ? key : find_place(layout, key);
    /* A keyboard for another script has the US characters printed on it too. */
    if (!is_latin(layout) || !layout->typed[place])
        return (gunichar)key;
    return g_unichar_toupper(layout->typed[place]);
}

char *gim_layout_name_keys(const gim_layout *layout, const char *text) {
    GString *named = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (*at == '{') {
            g_string_append_unichar(named, key_name(layout, at[1]));
            at += 2;
        } else {
            g_string_append_c(named, *at);
        }
    }
    return g_string_free(named, false);
}
