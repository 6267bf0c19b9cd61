/* GLib cannot be built without gettext. gimbal has no translations, so none is ever looked up. */
#pragma once

static inline char *dcgettext(const char *domain, const char *text, int category) {
    return (char *)text;
}

static inline char *dngettext(const char *domain, const char *one, const char *many,
                              unsigned long count) {
    return (char *)(count == 1 ? one : many);
}

static inline char *textdomain(const char *domain) {
    return (char *)"messages";
}

static inline char *bindtextdomain(const char *domain, const char *folder) {
    return (char *)folder;
}

#define dgettext(domain, text) dcgettext(domain, text, 0)
#define gettext(text) dcgettext(0, text, 0)
#define bind_textdomain_codeset(domain, codeset) bindtextdomain(domain, codeset)
#define LC_MESSAGES 1729
