#include "domain.h"

static float between(GRand *random, double low, double high) {
    return (float)g_rand_double_range(random, low, high);
}

static value draw(char letter, GRand *random) {
    return domain_draw(domain_of(letter), random);
}

static void whole(GRand *random, value *v) {
    v->f = floorf(v->f);
}

static void signed_scale(GRand *random, value *v) {
    for (int i = 0; i < 3; i++)
        v->v3[i] *= g_rand_boolean(random) ? 1 : -1;
}

static void window(GRand *random, value *v) {
    v->v3[2] = between(random, 0, 1);
}

static void viewport(GRand *random, value *v) {
    v->v4[0] = between(random, -20, 20);
    v->v4[1] = between(random, -20, 20);
}

static void pose(GRand *random, value *v) {
    value turn = draw('q', random), position = draw('v', random);
    glm_quat_normalize(turn.v4);
    glm_quat_mat4(turn.v4, v->m4);
    glm_vec3_copy(position.v3, v->m4[3]);
}

static void rotation(GRand *random, value *v) {
    value rigid = draw('P', random);
    glm_mat4_pick3(rigid.m4, v->m3);
}

/* A scale between two rotations also shears, and half of the time mirrors. */
static void affine(GRand *random, value *v) {
    value outer = draw('P', random), scale = draw('S', random), inner = draw('P', random);
    glm_scale(outer.m4, scale.v3);
    glm_mat4_mul(outer.m4, inner.m4, v->m4);
}

static void projection(GRand *random, value *v) {
    float left = draw('l', random).f, right = draw('s', random).f;
    float bottom = draw('l', random).f, top = draw('s', random).f;
    float near = draw('n', random).f, far = draw('F', random).f;
    if (g_rand_boolean(random))
        glm_frustum(left, right, bottom, top, near, far, v->m4);
    else
        glm_ortho(left, right, bottom, top, near, far, v->m4);
}

static void clip_from_world(GRand *random, value *v) {
    value lens = draw('J', random), view = draw('P', random);
    glm_mat4_mul(lens.m4, view.m4, v->m4);
}

static void world_from_clip(GRand *random, value *v) {
    value forward = draw('C', random);
    glm_mat4_inv(forward.m4, v->m4);
}

/* Aimed near the origin, where the shapes are, or one time in eight away from it. */
static void ray(GRand *random, value *v) {
    value aim = draw('c', random);
    float length = between(random, 0.5, 2);
    glm_vec3_sub(aim.v3, v->origin, v->direction);
    glm_vec3_scale_as(v->direction, g_rand_int_range(random, 0, 8) ? length : -length,
                      v->direction);
}

static const domain DOMAINS[128] = {
    ['f'] = {"float", 1, -4, 4, NULL},
    ['a'] = {"float", 1, -7, 7, NULL},      /* an angle */
    ['s'] = {"float", 1, 0.4F, 3, NULL},    /* a size */
    ['l'] = {"float", 1, -3, -0.4F, NULL},  /* a lower bound */
    ['t'] = {"float", 1, 0, 1, NULL},       /* a blend */
    ['y'] = {"float", 1, 0.3F, 2.4F, NULL}, /* a field of view */
    ['n'] = {"float", 1, 0.5F, 1.5F, NULL}, /* a near distance */
    ['F'] = {"float", 1, 3, 8, NULL},       /* a far distance */
    ['i'] = {"int", 1, 0, 7.99F, whole},    /* a corner */
    ['k'] = {"int", 1, 0, 5.99F, whole},    /* a plane */
    ['u'] = {"vec2", 2, -2, 2, NULL},       /* a place on the image plane */
    ['x'] = {"vec2", 2, 0, 90, NULL},       /* a pixel */
    ['w'] = {"vec2", 2, 50, 100, NULL},     /* a frame's size */
    ['v'] = {"vec3", 3, -4, 4, NULL},       /* a point, an axis or three angles */
    ['c'] = {"vec3", 3, -1.5F, 1.5F, NULL}, /* a point near the origin */
    ['z'] = {"vec3", 3, 0.5F, 2, NULL},     /* three sizes */
    ['S'] = {"vec3", 3, 0.5F, 2, signed_scale},
    ['X'] = {"vec3", 3, 0, 90, window},
    ['q'] = {"vec4", 4, -1, 1, NULL}, /* a quaternion or a plane, of any length */
    ['V'] = {"vec4", 4, 50, 100, viewport},
    ['r'] = {"gim_ray", 6, -3, 3, ray},
    ['L'] = {"mat3", 9, -2, 2, NULL},
    ['R'] = {"mat3", 9, 0, 0, rotation},
    ['P'] = {"mat4", 16, 0, 0, pose},
    ['M'] = {"mat4", 16, 0, 0, affine},
    ['J'] = {"mat4", 16, 0, 0, projection},
    ['C'] = {"mat4", 16, 0, 0, clip_from_world},
    ['W'] = {"mat4", 16, 0, 0, world_from_clip},
};

const domain *domain_of(char letter) {
    const domain *kind = &DOMAINS[(unsigned char)letter];
    g_assert(kind->type);
    return kind;
}

value domain_draw(const domain *kind, GRand *random) {
    value v = {0};
    for (int i = 0; i < kind->floats && kind->low < kind->high; i++)
        v.raw[i] = between(random, kind->low, kind->high);
    if (kind->shape)
        kind->shape(random, &v);
    return v;
}

value domain_draw_degenerate(const domain *kind, GRand *random) {
    static const float SPECIAL[] = {0, 0, 1, -1};
    int choice = g_rand_int_range(random, 0, 4);
    value v = choice == 0 ? domain_draw(kind, random) : (value){0};
    for (int i = 0; i < kind->floats && choice > 1; i++)
        v.raw[i] = SPECIAL[g_rand_int_range(random, 0, G_N_ELEMENTS(SPECIAL))];
    return v;
}
