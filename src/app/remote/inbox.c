#include "remote/inbox.h"

#include <uv.h>

struct gim_inbox {
    uv_mutex_t lock;   /* for all that follows */
    GQueue waiting;    /* gim_remote_message, oldest first */
    GHashTable *links; /* each one's link in the queue, by the message */
    bool has_overflowed;
    void (*wake)(void);
};

gim_remote_message *gim_remote_message_new(const char *control, const double *values,
                                           size_t count) {
    gim_remote_message *message = g_malloc0(sizeof *message + count * sizeof *values);
    message->control = g_strdup(control);
    message->count = count;
    for (size_t i = 0; i < count; i++)
        message->values[i] = values[i];
    return message;
}

gim_remote_message *gim_remote_problem_new(const char *control, const char *problem) {
    gim_remote_message *message = gim_remote_message_new(control, NULL, 0);
    message->problem = g_strdup(problem);
    return message;
}

static void free_message(void *self) {
    gim_remote_message *message = self;
    g_free(message->control);
    g_free(message->problem);
    g_free(message);
}

GPtrArray *gim_remote_messages_new(void) {
    return g_ptr_array_new_with_free_func(free_message);
}

static guint hash_message(const void *message) {
    return g_str_hash(((const gim_remote_message *)message)->control);
}

/* A message with the wrong number of values, or with none, must not replace a good one. */
static gboolean replaces(const void *first, const void *second) {
    const gim_remote_message *a = first;
    const gim_remote_message *b = second;
    return a->count == b->count && gim_equal(a->control, b->control);
}

gim_inbox *gim_inbox_new(void) {
    gim_inbox *inbox = g_new0(gim_inbox, 1);
    uv_mutex_init(&inbox->lock);
    inbox->links = g_hash_table_new(hash_message, replaces);
    return inbox;
}

void gim_inbox_free(gim_inbox *inbox) {
    g_hash_table_unref(inbox->links);
    g_queue_clear_full(&inbox->waiting, free_message);
    uv_mutex_destroy(&inbox->lock);
    g_free(inbox);
}

void gim_inbox_wake_with(gim_inbox *inbox, void (*wake)(void)) {
    uv_mutex_lock(&inbox->lock);
    inbox->wake = wake;
    uv_mutex_unlock(&inbox->lock);
}

static void drop(gim_inbox *inbox, GList *link) {
    g_hash_table_remove(inbox->links, link->data);
    free_message(link->data);
    g_queue_delete_link(&inbox->waiting, link);
}

static void add(gim_inbox *inbox, gim_remote_message *message) {
    GList *replaced = g_hash_table_lookup(inbox->links, message);
    if (replaced)
        drop(inbox, replaced);
    if (inbox->waiting.length == GIM_MAX_WAITING) {
        drop(inbox, inbox->waiting.head);
        inbox->has_overflowed = true;
    }
    g_queue_push_tail(&inbox->waiting, message);
    g_hash_table_insert(inbox->links, message, inbox->waiting.tail);
}

void gim_inbox_post(gim_inbox *inbox, GPtrArray *messages) {
    g_ptr_array_set_free_func(messages, NULL);
    uv_mutex_lock(&inbox->lock);
    bool was_empty = g_queue_is_empty(&inbox->waiting);
    GIM_EACH_POINTER (gim_remote_message, message, messages)
        add(inbox, message);
    if (was_empty && inbox->wake)
        inbox->wake();
    uv_mutex_unlock(&inbox->lock);
    g_ptr_array_unref(messages);
}

bool gim_inbox_is_empty(gim_inbox *inbox) {
    uv_mutex_lock(&inbox->lock);
    bool is_empty = g_queue_is_empty(&inbox->waiting);
    uv_mutex_unlock(&inbox->lock);
    return is_empty;
}

GPtrArray *gim_inbox_take(gim_inbox *inbox) {
    GPtrArray *messages = gim_remote_messages_new();
    uv_mutex_lock(&inbox->lock);
    if (inbox->has_overflowed)
        g_ptr_array_add(messages,
                        gim_remote_problem_new("remote control", "too many controls changed in one "
                                                                 "frame, and some were dropped"));
    inbox->has_overflowed = false;
    g_hash_table_remove_all(inbox->links);
    while (!g_queue_is_empty(&inbox->waiting))
        g_ptr_array_add(messages, g_queue_pop_head(&inbox->waiting));
    uv_mutex_unlock(&inbox->lock);
    return messages;
}
