/* Source texts, their tokens, and the store that owns both. */
#pragma once

#include "base/diagnostics.h"
#include "gimbal/gimbal.h"

typedef enum {
    GIM_SOURCE_FILE,
    GIM_SOURCE_JSON,    /* a pass of a JSON file: it may not name other files */
    GIM_SOURCE_LIBRARY, /* built in, and included by the user */
    GIM_SOURCE_HOST,    /* built in or generated, and wrapped around the user's code */
    GIM_SOURCE_WRAPPER, /* what another host adds to a file. It is compiled as the user's code is */
} gim_source_kind;

typedef struct gim_source {
    gim_source_kind kind;
    char *path;     /* as shown in messages */
    char *identity; /* the same for every name of one file */
    char *text;
    GArray *line_starts; /* int */
    /* A wrapper's lines are shown as places in the file that it wraps: an offset for each. */
    const struct gim_source *wrapped;
    const int *wrapped_offsets;
} gim_source;

typedef enum {
    GIM_TOKEN_END,
    GIM_TOKEN_NAME,
    GIM_TOKEN_NUMBER,
    GIM_TOKEN_STRING, /* only in directives; the text keeps its quotes */
    GIM_TOKEN_SYMBOL,
    GIM_TOKEN_STRAY, /* a character that GLSL does not have, or an unclosed comment */
} gim_token_kind;

typedef struct gim_token {
    const char *text; /* interned in the store */
    const gim_source *source;
    const struct gim_token *origin; /* for a token from a macro's body, that one in the #define */
    int offset;                     /* for a token from a macro's body, that of the macro's use */
    uint16_t extra_lines; /* from there to the end of that use, where __LINE__ is counted */
    uint8_t kind;
    bool spaced : 1; /* white space comes before it */
    bool starts_line : 1;
    bool from_macro : 1;
    bool no_expand : 1;
} gim_token;

/* Everything that one load of a project read or looked for. */
typedef struct {
    GStringChunk *strings;
    GString *scratch;
    gim_arena *arena;
    gim_provider provider; /* asked for each source file before the disk is */
    GPtrArray *sources;    /* gim_source */
    GHashTable *by_path;   /* identity to gim_source */
    GPtrArray
        *dependencies; /* paths whose creation or change could alter the project; NULL-terminated */
    GChecksum *fingerprint; /* of their contents */
    /* Borrowed. While it is set, reading carries on after an error, which is listed here. */
    gim_diagnostics *errors;
    int error_count; /* with repeats */
} gim_store;

gim_store *gim_store_new(void);
void gim_store_free(gim_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_store, gim_store_free)

/* Lists the error, and returns true, if reading may carry on after it. It may not after a limit or
 * too many errors. */
bool gim_store_recover(gim_store *store, const gim_error *err);

const char *gim_store_intern(gim_store *store, const char *text);
const char *gim_store_printf(gim_store *store, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Notes `path` as a dependency, and says whether anything is there. */
bool gim_store_probe(gim_store *store, const char *path);
/* Notes a media file, whose size and times stand in for its contents. Returns that summary. */
const char *gim_store_stamp(gim_store *store, const char *path);

const gim_source *gim_store_add(gim_store *store, gim_source_kind kind, const char *path,
                                const char *text, gim_error *err);
/* Has `store` take the files that `other` has read from there, and not read them again. */
void gim_store_share_files(gim_store *store, const gim_store *other);
/* The text of a file, which becomes a dependency. Release it with g_free. */
char *gim_store_read_text(gim_store *store, const char *path, size_t limit, gim_error *err);
/* A file is read once, under whichever name reaches it first. */
const gim_source *gim_store_read(gim_store *store, const char *path, gim_error *err);
/* A file under shaders/, or NULL. */
const gim_source *gim_store_embedded(gim_store *store, const char *name);

/* Appends the tokens of a source that has no directive and needs no macro. */
void gim_source_tokenize(gim_store *store, const gim_source *source, GArray *tokens);

/* From 1. */
int gim_token_line(const gim_token *token);
char *gim_token_line_text(const gim_token *token);
/* The tokens as they were spelt, with single spaces. */
char *gim_tokens_text(const gim_token *tokens, int count);

static inline bool gim_token_is(const gim_token *token, const char *text) {
    return token->text[0] == text[0] && gim_equal(token->text, text);
}

/* The token as it stands in a file, which for one from a macro's body is in the #define. */
static inline const gim_token *gim_token_spelt(const gim_token *token) {
    return token->origin ? token->origin : token;
}

/* Whether it belongs to the GLSL that is wrapped around the user's. */
static inline bool gim_token_is_host(const gim_token *token) {
    return token->source->kind == GIM_SOURCE_HOST;
}

/* The offset just past it. That of a token from a macro's body is the end of the macro's name where
 * it was used. */
int gim_token_end(const gim_token *token);
/* The range between two offsets. Its strings are in the arena. */
gim_range gim_span_range(const gim_source *source, int start, int end, gim_arena *arena);
gim_range gim_token_range(const gim_token *token, gim_arena *arena);
/* Gives `err` the range of a token, or that between two offsets. */
void gim_error_locate(gim_error *err, const gim_token *token);
void gim_error_locate_span(gim_error *err, const gim_source *source, int start, int end);
#define gim_fail_at(err, token, code, ...)                                                         \
    (gim_error_set(err, code, __VA_ARGS__), gim_error_locate(err, token), false)
