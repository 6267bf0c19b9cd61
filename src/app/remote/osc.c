/* The socket is libuv's, because liblo's servers listen on every address of the machine. */
#include "remote/osc.h"

#include <uv.h>

#include "base/value.h"
#include "remote/osc_packet.h"

enum { MAX_PORT = 65535, MAX_PACKET_BYTES = 65536 };
static const char LOOPBACK[] = "127.0.0.1";

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} socket_address;

struct gim_osc {
    gim_inbox *inbox;
    char *endpoint;
    uv_loop_t loop;
    uv_udp_t socket;
    uv_async_t stop;
    uv_thread_t thread;
    bool has_thread;
    _Alignas(uint32_t) char packet[MAX_PACKET_BYTES];
};

bool gim_osc_is_built_in(void) {
    return GIM_HAVE_LIBLO;
}

/* No name is looked up, so the address is always the one that the user wrote. */
static bool read_host(const char *host, int port, socket_address *address) {
    if (host[0] == '[' && g_str_has_suffix(host, "]")) {
        g_autofree char *inside = g_strndup(host + 1, strlen(host) - 2);
        return uv_ip6_addr(inside, port, &address->v6) == 0;
    }
    return uv_ip4_addr(gim_equal(host, "localhost") ? LOOPBACK : host, port, &address->v4) == 0;
}

static bool read_endpoint(const char *text, socket_address *address, gim_error *err) {
    const char *colon = strrchr(text, ':');
    g_autofree char *host = colon ? g_strndup(text, colon - text) : g_strdup(LOOPBACK);
    int port;
    if (!gim_integer_read(colon ? colon + 1 : text, 0, MAX_PORT, &port, NULL) ||
        !read_host(host, port, address))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "expected [HOST:]PORT, such as 9000, 0.0.0.0:9000 or [::1]:9000, got '%s'",
                        text);
    return true;
}

static char *endpoint_text(const socket_address *address) {
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET6) {
        uv_ip6_name(&address->v6, host, sizeof host);
        return g_strdup_printf("[%s]:%d", host, g_ntohs(address->v6.sin6_port));
    }
    uv_ip4_name(&address->v4, host, sizeof host);
    return g_strdup_printf("%s:%d", host, g_ntohs(address->v4.sin_port));
}

static void lend_buffer(uv_handle_t *socket, size_t suggested_size, uv_buf_t *buffer) {
    gim_osc *osc = socket->data;
    *buffer = uv_buf_init(osc->packet, sizeof osc->packet);
}

static void receive(uv_udp_t *socket, ssize_t size, const uv_buf_t *buffer,
                    const struct sockaddr *sender, unsigned flags) {
    gim_osc *osc = socket->data;
    if (size < 0) {
        GPtrArray *messages = gim_remote_messages_new();
        g_ptr_array_add(messages, gim_remote_problem_new("OSC", uv_strerror((int)size)));
        gim_inbox_post(osc->inbox, messages);
    } else if (sender) {
        gim_inbox_post(osc->inbox, gim_osc_read_packet(buffer->base, size));
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    uv_close(handle, NULL);
}

static void stop_loop(uv_async_t *stop) {
    uv_stop(stop->loop);
}

static void run_thread(void *self) {
    gim_osc *osc = self;
    uv_run(&osc->loop, UV_RUN_DEFAULT);
}

/* Returns libuv's status. */
static int listen_on(gim_osc *osc, const socket_address *address) {
    int status = uv_udp_init(&osc->loop, &osc->socket);
    if (status < 0)
        return status;
    osc->socket.data = osc;
    status = uv_udp_bind(&osc->socket, &address->any, 0);
    if (status < 0)
        return status;
    socket_address bound;
    int size = sizeof bound;
    status = uv_udp_getsockname(&osc->socket, &bound.any, &size);
    if (status < 0)
        return status;
    osc->endpoint = endpoint_text(&bound);
    return uv_udp_recv_start(&osc->socket, lend_buffer, receive);
}

/* Returns libuv's status. */
static int start_thread(gim_osc *osc) {
    int status = uv_async_init(&osc->loop, &osc->stop, stop_loop);
    if (status == 0)
        status = uv_thread_create(&osc->thread, run_thread, osc);
    osc->has_thread = status == 0;
    return status;
}

gim_osc *gim_osc_open(const char *endpoint, gim_inbox *inbox, gim_error *err) {
    if (!gim_osc_is_built_in())
        return gim_fail_null(err, GIM_CODE_HELPER, "this gimbal was built without liblo");
    socket_address address;
    if (!read_endpoint(endpoint, &address, err))
        return NULL;

    gim_osc *osc = g_new0(gim_osc, 1);
    osc->inbox = inbox;
    int status = uv_loop_init(&osc->loop);
    if (status < 0) {
        g_free(osc);
        return gim_fail_null(err, GIM_CODE_HELPER, "cannot listen: %s", uv_strerror(status));
    }
    status = listen_on(osc, &address);
    if (status == 0)
        status = start_thread(osc);
    if (status == 0)
        return osc;
    gim_osc_close(&osc);
    g_autofree char *wanted = endpoint_text(&address);
    return gim_fail_null(err, GIM_CODE_HELPER, "cannot listen on %s: %s", wanted,
                         uv_strerror(status));
}

void gim_osc_close(gim_osc **handle) {
    gim_osc *osc = *handle;
    if (!osc)
        return;
    if (osc->has_thread) {
        uv_async_send(&osc->stop);
        uv_thread_join(&osc->thread);
    }
    uv_walk(&osc->loop, close_handle, NULL);
    uv_run(&osc->loop, UV_RUN_DEFAULT);
    uv_loop_close(&osc->loop);
    g_free(osc->endpoint);
    g_clear_pointer(handle, g_free);
}

const char *gim_osc_endpoint(const gim_osc *osc) {
    return osc->endpoint;
}
