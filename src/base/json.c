#include "base/json.h"

enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1 };

/* The UTF-16 code unit that the escape at `text` spells, or -1 if there is no such escape. */
static int escaped_unit(const char *text) {
    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < ESCAPE_LENGTH; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = 16 * unit + g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

static bool is_high_surrogate(int unit) {
    return unit >= 0xD800 && unit < 0xDC00;
}

static bool is_low_surrogate(int unit) {
    return unit >= 0xDC00 && unit < 0xE000;
}

/* The two functions below replace what jansson would refuse, and return the number of bytes that
 * they examined. A replacement has the same length, so an error keeps its line and column. */
static size_t mend_escape(char *text) {
    int unit = escaped_unit(text);
    if (unit < 0)
        return text[1] ? 2 : 1;
    if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(text + ESCAPE_LENGTH)))
        return (size_t)2 * ESCAPE_LENGTH;
    if (unit == 0 || is_high_surrogate(unit) || is_low_surrogate(unit))
        memcpy(text, unit == 0 ? "\\u2400" : "\\uFFFD", ESCAPE_LENGTH);
    return ESCAPE_LENGTH;
}

static size_t mend_number(char *text) {
    static const char NULL_WORD[] = {'n', 'u', 'l', 'l'};
    char *end;
    /* The shortest number out of range, 1e309, has room for the word. */
    if (isinf(g_ascii_strtod(text, &end))) {
        memset(text, ' ', end - text);
        memcpy(text, NULL_WORD, sizeof NULL_WORD);
    }
    return end - text;
}

static bool starts_number(const char *text) {
    if (*text == '-')
        text++;
    return g_ascii_isdigit(*text);
}

json_t *gim_json_parse(const char *text, json_error_t *problem) {
    g_autofree char *mended = g_strdup(text);
    bool in_string = false;
    for (char *at = mended; *at;) {
        if (in_string && *at == '\\') {
            at += mend_escape(at);
        } else if (!in_string && starts_number(at)) {
            at += mend_number(at);
        } else {
            if (*at == '"')
                in_string = !in_string;
            at++;
        }
    }
    return json_loads(mended, JSON_DECODE_INT_AS_REAL, problem);
}

json_t *gim_json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
