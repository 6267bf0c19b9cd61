/* Fills in player/page.html. All that a user wrote goes in as escaped text or inside the JSON, and
 * the page's policy lets only the player's own script and style run. */
#include "project/media_files.h"
#include "web/writer.h"

/* From scripts/embed.py. */
extern const char *const gim_player_html, *const gim_player_style, *const gim_player_script;

static char *escape(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_markup_escape_text(valid, -1);
}

static void append_element(GString *html, const char *tag, const char *text) {
    g_autofree char *escaped = escape(text);
    g_string_append_printf(html, "<%s>%s</%s>\n", tag, escaped, tag);
}

/* As a Content-Security-Policy names the text of an element. */
static char *hash_source(const char *text) {
    uint8_t digest[32];
    gsize size = sizeof digest;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)text, -1);
    g_checksum_get_digest(sum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    return g_strconcat("sha256-", encoded, NULL);
}

/* With no "<" in it, nothing can end the element early or start a comment. */
static char *data_element(const json_t *data) {
    g_autofree char *text = json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    g_autofree char *safe = g_strjoinv("\\u003c", pieces);
    return g_strconcat("<script type=\"application/json\" id=\"page\">", safe, "</script>", NULL);
}

static char *title_text(const gim_project *project) {
    g_autofree char *stem = gim_path_stem(project->path);
    return escape(project->title && *project->title ? project->title : stem);
}

static char *author_element(const gim_project *project) {
    GString *html = g_string_new(NULL);
    if (project->author && *project->author) {
        g_autofree char *line = g_strconcat("by ", project->author, NULL);
        append_element(html, "p", line);
    }
    return g_string_free(html, false);
}

static char *credit_elements(const gim_project *project) {
    GString *html = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GIM_EACH_POINTER (gim_source, source, project->store->sources) {
        if (source->kind != GIM_SOURCE_FILE && source->kind != GIM_SOURCE_JSON)
            continue;
        g_autofree char *credits = gim_page_credits(source);
        if (!*credits || !g_hash_table_add(seen, g_strdup(credits)))
            continue;
        append_element(html, "h2", gim_media_base_name(source->path));
        append_element(html, "pre", credits);
    }
    return g_string_free(html, false);
}

static char *file_elements(const GPtrArray *files) {
    GString *html = g_string_new(NULL);
    GIM_EACH_POINTER (char, path, files)
        append_element(html, "li", gim_media_base_name(path));
    return g_string_free(html, false);
}

static gboolean fill_field(const GMatchInfo *match, GString *html, void *fields) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append(html, g_hash_table_lookup(fields, name));
    return false;
}

char *gim_page_html(const gim_page_writer *writer, const json_t *data) {
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(fields, "version", g_strdup(gim_version()));
    g_hash_table_insert(fields, "title", title_text(writer->project));
    g_hash_table_insert(fields, "author", author_element(writer->project));
    g_hash_table_insert(fields, "credits", credit_elements(writer->project));
    g_hash_table_insert(fields, "files", file_elements(writer->files));
    g_hash_table_insert(fields, "data", data_element(data));
    g_hash_table_insert(fields, "style_hash", hash_source(gim_player_style));
    g_hash_table_insert(fields, "script_hash", hash_source(gim_player_script));
    g_hash_table_insert(fields, "style",
                        g_strconcat("<style>", gim_player_style, "</style>", NULL));
    g_hash_table_insert(
        fields, "script",
        g_strconcat("<script type=\"module\">", gim_player_script, "</script>", NULL));
    g_autoptr(GRegex) field = g_regex_new("{{(\\w+)}}", 0, 0, NULL);
    return g_regex_replace_eval(field, gim_player_html, -1, 0, 0, fill_field, fields, NULL);
}
