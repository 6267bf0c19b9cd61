#include "glsl/preprocess.h"

#include "glsl/condition.h"
#include "glsl/lexer.h"

typedef struct {
    gim_token opener;
    bool active;     /* this branch is being read */
    bool is_decided; /* no later branch can be */
    bool had_else;
} conditional;

typedef struct {
    gim_lexer lexer;
    guint conditionals;   /* open when the file was entered */
    int outer_line_shift; /* of the file that included it */
    bool ends_in_comment; /* which is never closed, and may well hold an #endif */
} open_file;

typedef struct {
    gim_store *store;
    const gim_preprocess_desc *desc;
    gim_unit *unit;
    gim_macros macros;
    GArray *files;        /* open_file, innermost last */
    GArray *conditionals; /* conditional, innermost last */
    GHashTable *included; /* the identities of sources */
    GArray *queued;       /* tokens that a directive produced, the next one last */
} preprocessor;

#define OPEN_COMMENT "this comment is never closed"
#define LAST(type, array) (&g_array_index(array, type, (array)->len - 1))

static bool is_active(const preprocessor *pp) {
    return !pp->conditionals->len || LAST(conditional, pp->conditionals)->active;
}

/* Says whether to carry on after an error that may have changed what the code means. */
static bool recover(preprocessor *pp, const gim_error *err) {
    pp->unit->has_lost_code = true;
    return gim_store_recover(pp->store, err);
}

static bool define_text(preprocessor *pp, const char *definition, gim_error *err);

/* The Shader Toy extension for VS Code defines SHADER_TOY, so that a file can hide the extension's
 * directives from other hosts. Shadertoy does not, so it is defined only for such a file. */
static bool hides_directives(const gim_source *source) {
    return source->kind == GIM_SOURCE_FILE && strstr(source->text, "SHADER_TOY") &&
           g_regex_match_simple("^[ \\t]*#[ \\t]*(i[A-Z]|include|StrictCompatibility)",
                                source->text, G_REGEX_MULTILINE, 0);
}

static void enter(preprocessor *pp, const gim_source *source) {
    open_file file = {.lexer = {.store = pp->store, .source = source},
                      .conditionals = pp->conditionals->len,
                      .outer_line_shift = pp->macros.line_shift};
    pp->macros.line_shift = 0;
    g_array_append_val(pp->files, file);
    g_hash_table_add(pp->included, source->identity);
    if (hides_directives(source) && !gim_macros_defined(&pp->macros, "SHADER_TOY")) {
        define_text(pp, "SHADER_TOY", NULL);
        pp->unit->defines_shader_toy = true;
    }
}

static void note_unportable(preprocessor *pp, const gim_token *at, const char *reason) {
    gim_unportable use = {.at = *at, .reason = reason};
    g_array_append_val(pp->unit->unportable, use);
}

/* Keeps one of gimbal's own directives in the unit, and returns it. */
static gim_directive *record(preprocessor *pp, const gim_directive_line *line) {
    gim_directive directive = gim_directive_parse(pp->store, line);
    g_array_append_val(pp->unit->directives, directive);
    if (!gim_token_is(line->tokens, "pragma"))
        note_unportable(pp, &line->hash,
                        gim_store_printf(pp->store, "the site has no #%s", directive.name));
    return LAST(gim_directive, pp->unit->directives);
}

static bool needs_operand(const gim_directive_line *line, gim_error *err) {
    return line->count > 1 || gim_fail_at(err, line->tokens, GIM_CODE_PREPROCESSOR,
                                          "#%s needs something after it", line->tokens->text);
}

static bool test_condition(preprocessor *pp, const gim_directive_line *line, bool *holds,
                           gim_error *err) {
    if (!needs_operand(line, err))
        return false;
    if (gim_one_of(line->tokens->text, "ifdef ifndef")) {
        *holds = gim_macros_defined(&pp->macros, line->tokens[1].text) ==
                 gim_token_is(line->tokens, "ifdef");
        return true;
    }
    g_autoptr(GArray) expanded = GIM_ARRAY(gim_token);
    if (!gim_macros_expand_list(&pp->macros, line->tokens + 1, line->count - 1, true, expanded,
                                err))
        return false;
    const gim_token *unknown = NULL;
    if (!gim_condition_evaluate(expanded, line->tokens, holds, &unknown, err))
        return false;
    if (unknown)
        note_unportable(pp, unknown, "the site does not take an undefined name in #if as 0");
    return true;
}

static bool handle_conditional(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    const gim_token *name = line->tokens;
    if (g_str_has_prefix(name->text, "if")) {
        if (pp->conditionals->len >= GIM_MAX_NESTING)
            return gim_fail_at(err, name, GIM_CODE_LIMIT, "#if is over the nesting limit of %d",
                               GIM_MAX_NESTING);
        conditional opened = {.opener = *name, .is_decided = !is_active(pp)};
        g_array_append_val(pp->conditionals, opened);
    } else if (pp->conditionals->len == LAST(open_file, pp->files)->conditionals) {
        return gim_fail_at(err, name, GIM_CODE_PREPROCESSOR, "#%s without #if", name->text);
    } else if (gim_token_is(name, "endif")) {
        pp->conditionals->len--;
        return true;
    }

    conditional *current = LAST(conditional, pp->conditionals);
    if (current->had_else && current->active)
        return gim_fail_at(err, name, GIM_CODE_PREPROCESSOR, "#%s after #else", name->text);
    current->had_else = gim_token_is(name, "else");
    current->active = !current->is_decided;
    bool is_valid = true;
    if (current->active && !current->had_else)
        is_valid = test_condition(pp, line, &current->active, err);
    /* The branch after a half-typed condition is read, since that is where the user is working. */
    current->active |= !is_valid;
    current->is_decided |= current->active;
    return is_valid;
}

const char *gim_path_beside(gim_store *store, const gim_source *source, const char *name) {
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *relative = g_strdelimit(g_strdup(name), "\\", '/');
    if (g_path_is_absolute(relative) || gim_equal(folder, "."))
        return gim_store_intern(store, relative);
    return gim_store_printf(store, "%s/%s", folder, relative);
}

static const gim_source *find_include(preprocessor *pp, const gim_source *from, const char *name,
                                      bool quoted, gim_error *err) {
    if (from->kind == GIM_SOURCE_FILE && quoted) {
        const char *path = gim_path_beside(pp->store, from, name);
        if (gim_store_probe(pp->store, path))
            return gim_store_read(pp->store, path, err);
    }
    bool may_name_files = from->kind == GIM_SOURCE_FILE || from->kind == GIM_SOURCE_LIBRARY;
    for (const char *const *dir = pp->desc->include_dirs; may_name_files && dir && *dir; dir++) {
        g_autofree char *path = g_build_filename(*dir, name, NULL);
        if (gim_store_probe(pp->store, path))
            return gim_store_read(pp->store, path, err);
    }
    bool may_be_embedded = g_str_has_prefix(name, "gimbal/") || from->kind == GIM_SOURCE_HOST;
    const gim_source *embedded = may_be_embedded ? gim_store_embedded(pp->store, name) : NULL;
    if (!embedded)
        gim_error_set(err, GIM_CODE_INCLUDE,
                      may_name_files ? "cannot find the include '%s'"
                                     : "cannot include '%s': a JSON shader may include only "
                                       "<gimbal/...>",
                      name);
    return embedded;
}

static bool handle_include(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    gim_directive *directive = record(pp, line);
    const char *spelling = directive->argument;
    size_t length = strlen(spelling);
    /* Other hosts let a semicolon follow. */
    if (g_str_has_suffix(spelling, "\";"))
        length--;
    bool quoted = *spelling == '"';
    if (length < 3 || spelling[length - 1] != (quoted ? '"' : '>') || (!quoted && *spelling != '<'))
        return gim_fail_at(err, line->tokens, GIM_CODE_INCLUDE,
                           "#include needs \"FILE\" or <FILE>");
    if (pp->files->len > GIM_MAX_INCLUDE_DEPTH)
        return gim_fail_at(err, line->tokens, GIM_CODE_LIMIT,
                           "includes are over the depth limit of %d", GIM_MAX_INCLUDE_DEPTH);
    g_autofree char *name = g_strndup(spelling + 1, length - 2);
    const gim_source *source = find_include(pp, line->hash.source, name, quoted, err);
    if (!source) {
        gim_error_locate_span(err, line->hash.source, line->tokens[1].offset, line->end);
        return false;
    }
    directive->named = source;
    if (!g_hash_table_contains(pp->included, source->identity)) {
        directive->included = source;
        enter(pp, source);
    }
    return true;
}

static bool handle_define(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    bool changed = false;
    if (!needs_operand(line, err) ||
        !gim_macros_define(&pp->macros, line->tokens + 1, line->count - 1, &changed, err))
        return false;
    if (changed)
        note_unportable(pp, &line->tokens[1], "the site does not let a macro be defined again");
    return true;
}

/* Defines a macro from "NAME" or "NAME=VALUE". */
static bool define_text(preprocessor *pp, const char *definition, gim_error *err) {
    g_auto(GStrv) parts = g_strsplit(definition, "=", 2);
    if (!parts[0] || !*parts[0] || strpbrk(definition, "\n\r"))
        return gim_fail(err, GIM_CODE_ARGUMENT, "-D needs NAME or NAME=VALUE on one line");
    g_autofree char *text = g_strdup_printf("define %s %s", parts[0], parts[1] ? parts[1] : "1");
    const gim_source *source = gim_store_add(pp->store, GIM_SOURCE_HOST, "<option -D>", text, err);
    if (!source)
        return false;
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_source_tokenize(pp->store, source, tokens);
    gim_directive_line line = {.tokens = (gim_token *)(void *)tokens->data,
                               .count = (int)tokens->len};
    return handle_define(pp, &line, err);
}

static bool redefine(preprocessor *pp, const char *name, const char *value, gim_error *err) {
    gim_macros_undefine(&pp->macros, name);
    return define_text(pp, gim_store_printf(pp->store, "%s=%s", name, value), err);
}

/* GLSL ES 3.00 has what these add, so they always work. */
static const char *const WEBGL_1_EXTENSIONS[] = {"GL_OES_standard_derivatives",
                                                 "GL_EXT_shader_texture_lod"};

static bool handle_version(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    if (!needs_operand(line, err))
        return false;
    record(pp, line);
    const char *number = line->tokens[1].text;
    if (!gim_one_of(number, "100 300 310 320")) {
        pp->unit->desktop = true;
        gim_macros_undefine(&pp->macros, "GL_ES");
    }
    for (int i = 0; gim_equal(number, "100") && i < GIM_COUNT(WEBGL_1_EXTENSIONS); i++)
        define_text(pp, WEBGL_1_EXTENSIONS[i], NULL);
    return redefine(pp, "__VERSION__", number, err);
}

/* A file with no #version that asks for one of WebGL 1's extensions is written for WebGL 1. */
static bool handle_extension(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    if (!needs_operand(line, err))
        return false;
    g_autofree char *text = gim_tokens_text(line->tokens, line->count);
    gim_token whole = line->hash;
    whole.text = gim_store_printf(pp->store, "#%s", text);
    g_array_append_val(pp->unit->extensions, whole);
    bool is_from_shadertoy = line->hash.source->kind == GIM_SOURCE_JSON;
    for (int i = 0; !is_from_shadertoy && i < GIM_COUNT(WEBGL_1_EXTENSIONS); i++)
        if (gim_token_is(&line->tokens[1], WEBGL_1_EXTENSIONS[i]))
            return define_text(pp, WEBGL_1_EXTENSIONS[i], err);
    return true;
}

/* This changes __LINE__ and __FILE__. Messages still give the place in the file as it is. */
static bool handle_line(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    g_autoptr(GArray) expanded = GIM_ARRAY(gim_token);
    int number, file = -1;
    if (!gim_macros_expand_list(&pp->macros, line->tokens + 1, line->count - 1, false, expanded,
                                err) ||
        !gim_condition_read_line(expanded, line->tokens, &number, &file, err))
        return false;
    pp->macros.line_shift = number - (gim_token_line(&line->tokens[line->count - 1]) + 1);
    return file < 0 || redefine(pp, "__FILE__", gim_store_printf(pp->store, "%d", file), err);
}

static bool handle_uniform(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    record(pp, line);
    g_autoptr(GArray) declaration = GIM_ARRAY(gim_token);
    gim_directive_declare_uniform(line, declaration);
    for (guint i = declaration->len; i > 0; i--)
        g_array_append_val(pp->queued, g_array_index(declaration, gim_token, i - 1));
    return true;
}

static bool handle_undef(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    if (!needs_operand(line, err))
        return false;
    gim_macros_undefine(&pp->macros, line->tokens[1].text);
    return true;
}

static bool handle_error(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    g_autofree char *text = gim_tokens_text(line->tokens, line->count);
    return gim_fail_at(err, line->tokens, GIM_CODE_PREPROCESSOR, "#%s", text);
}

/* GLSL says to ignore a pragma that is not understood. */
static bool handle_pragma(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    if (line->count > 1 && g_ascii_strcasecmp(line->tokens[1].text, "gimbal") == 0)
        record(pp, line);
    if (line->count > 5 && gim_token_is(&line->tokens[1], "glslify") &&
        gim_token_is(&line->tokens[5], "require"))
        g_array_append_val(pp->unit->required, line->tokens[3]);
    return true;
}

static const struct {
    const char *name;
    bool (*handle)(preprocessor *pp, const gim_directive_line *line, gim_error *err);
} HANDLERS[] = {
    {.name = "define", .handle = handle_define},
    {.name = "undef", .handle = handle_undef},
    {.name = "include", .handle = handle_include},
    {.name = "line", .handle = handle_line},
    {.name = "extension", .handle = handle_extension},
    {.name = "version", .handle = handle_version},
    {.name = "error", .handle = handle_error},
    {.name = "pragma", .handle = handle_pragma},
    {.name = "iUniform", .handle = handle_uniform},
};

static bool dispatch(preprocessor *pp, const gim_directive_line *line, gim_error *err) {
    const gim_token *name = line->tokens;
    if (gim_one_of(name->text, "if ifdef ifndef elif else endif"))
        return handle_conditional(pp, line, err);
    if (!is_active(pp))
        return true;
    for (int i = 0; i < GIM_COUNT(HANDLERS); i++)
        if (gim_token_is(name, HANDLERS[i].name))
            return HANDLERS[i].handle(pp, line, err);
    if (record(pp, line)->kind == GIM_DIRECTIVE_UNKNOWN)
        return gim_fail_at(err, name, GIM_CODE_DIRECTIVE, "unknown directive #%s", name->text);
    return true;
}

static bool read_directive(preprocessor *pp, const gim_token *hash, gim_error *err) {
    gim_lexer *lexer = &LAST(open_file, pp->files)->lexer;
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_lexer_read_line(lexer, tokens);
    gim_directive_line line = {.hash = *hash,
                               .tokens = (gim_token *)(void *)tokens->data,
                               .count = (int)tokens->len,
                               .end = lexer->offset};
    if (!line.count || dispatch(pp, &line, err))
        return true;
    return recover(pp, err);
}

static bool leave(preprocessor *pp, gim_error *err) {
    const open_file *file = LAST(open_file, pp->files);
    if (pp->conditionals->len > file->conditionals && !file->ends_in_comment) {
        gim_error_set(err, GIM_CODE_PREPROCESSOR, "this conditional has no #endif");
        gim_error_locate(err, &LAST(conditional, pp->conditionals)->opener);
        if (!recover(pp, err))
            return false;
    }
    pp->conditionals->len = file->conditionals;
    pp->macros.line_shift = file->outer_line_shift;
    pp->files->len--;
    return true;
}

/* An unclosed comment is the last token of its file. */
static bool reject_open_comment(preprocessor *pp, const gim_token *token, gim_error *err) {
    LAST(open_file, pp->files)->ends_in_comment = true;
    gim_error_set(err, GIM_CODE_SYNTAX, OPEN_COMMENT);
    gim_error_locate(err, token);
    return recover(pp, err);
}

static bool read_token(void *self, gim_token *token, gim_error *err) {
    preprocessor *pp = self;
    while (pp->files->len) {
        if (pp->queued->len) {
            *token = g_array_index(pp->queued, gim_token, --pp->queued->len);
            return true;
        }
        open_file *file = LAST(open_file, pp->files);
        *token = gim_lexer_next(&file->lexer);
        if (token->kind == GIM_TOKEN_END) {
            if (!leave(pp, err))
                return false;
        } else if (token->kind == GIM_TOKEN_STRAY && gim_token_is(token, "/*")) {
            if (!reject_open_comment(pp, token, err))
                return false;
        } else if (token->starts_line && gim_token_is(token, "#") &&
                   token->source != pp->desc->expression) {
            if (!read_directive(pp, token, err))
                return false;
        } else if (is_active(pp)) {
            return true;
        }
    }
    return true;
}

static bool read_root(preprocessor *pp, const gim_source *source, gim_error *err) {
    enter(pp, source);
    return gim_macros_expand(&pp->macros, read_token, pp, pp->unit->tokens, err);
}

/* Shadertoy once put its main after the user's code, so mainImage could be a macro. This defines
 * the function as a use of that macro. Its parameters are the host's, so they meet no other name.
 */
static bool define_entry_from_macro(preprocessor *pp, gim_error *err) {
    const gim_token *macro = gim_macros_find(&pp->macros, "mainImage", 2);
    if (!macro || gim_unit_declares(pp->unit, "mainImage") || gim_unit_declares(pp->unit, "main"))
        return true;
    note_unportable(pp, macro, "the site needs mainImage to be a function");
    const gim_source *source = gim_store_add(
        pp->store, GIM_SOURCE_HOST, "<host>",
        "void mainImage(out vec4 gim_color, vec2 gim_pixel) { mainImage(gim_color, gim_pixel); }",
        NULL);
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_source_tokenize(pp->store, source, tokens);
    bool is_in_body = false;
    GIM_EACH (gim_token, token, tokens) {
        is_in_body |= gim_token_is(token, "{");
        bool is_entry = gim_token_is(token, "mainImage");
        if (is_entry)
            *token = *macro;
        token->no_expand = !(is_entry && is_in_body);
    }
    return gim_macros_expand_list(&pp->macros, (gim_token *)(void *)tokens->data, (int)tokens->len,
                                  false, pp->unit->tokens, err);
}

/* A line gets one error, however many stray characters it has. */
static bool reject_strays(preprocessor *pp, gim_error *err) {
    const gim_token *last = NULL;
    GIM_EACH (gim_token, token, pp->unit->tokens) {
        if (token->kind != GIM_TOKEN_STRAY && !strpbrk(token->text, "#\"\\"))
            continue;
        token->kind = GIM_TOKEN_STRAY;
        if (last && last->source == token->source && gim_token_line(last) == gim_token_line(token))
            continue;
        last = token;
        if (gim_token_is(token, "/*"))
            gim_error_set(err, GIM_CODE_SYNTAX, OPEN_COMMENT);
        else
            gim_error_set(err, GIM_CODE_SYNTAX, "stray '%s' (U+%04X) in the code", token->text,
                          g_utf8_get_char(token->text));
        gim_error_locate(err, token);
        if (!gim_store_recover(pp->store, err))
            return false;
    }
    return true;
}

static bool read_all(preprocessor *pp, gim_error *err) {
    static const char *const PREDEFINED[] = {"GL_ES", "GL_FRAGMENT_PRECISION_HIGH",
                                             "HW_PERFORMANCE", "__VERSION__=300", "__FILE__=0"};
    const gim_preprocess_desc *desc = pp->desc;
    for (int i = 0; i < GIM_COUNT(PREDEFINED); i++)
        define_text(pp, PREDEFINED[i], NULL);
    for (const char *const *define = desc->defines; define && *define; define++)
        if (!define_text(pp, *define, err))
            return false;
    for (int i = 0; i < GIM_COUNT(desc->roots); i++) {
        if (!desc->roots[i])
            continue;
        g_ptr_array_add(pp->unit->roots, (void *)desc->roots[i]);
        if (!read_root(pp, desc->roots[i], err))
            return false;
    }
    if (!define_entry_from_macro(pp, err))
        return false;
    pp->unit->expression = desc->expression ? (int)pp->unit->tokens->len : -1;
    return (!desc->expression || read_root(pp, desc->expression, err)) && reject_strays(pp, err);
}

gim_unit *gim_preprocess(gim_store *store, const gim_preprocess_desc *desc, gim_error *err) {
    g_autoptr(gim_unit) unit = gim_unit_new();
    g_autoptr(GArray) files = GIM_ARRAY(open_file);
    g_autoptr(GArray) conditionals = GIM_ARRAY(conditional);
    g_autoptr(GArray) queued = GIM_ARRAY(gim_token);
    g_autoptr(GHashTable) included = g_hash_table_new(g_str_hash, g_str_equal);
    preprocessor pp = {.store = store,
                       .desc = desc,
                       .unit = unit,
                       .files = files,
                       .conditionals = conditionals,
                       .included = included,
                       .queued = queued};
    gim_macros_init(&pp.macros, store, unit->macros, unit->macro_uses);
    bool read = read_all(&pp, err);
    unit->has_lost_code |= pp.macros.has_bad_use;
    gim_macros_clear(&pp.macros);
    return read ? g_steal_pointer(&unit) : NULL;
}
