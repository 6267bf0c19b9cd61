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
    value orientation = draw('q', random);
    value position = draw('v', random);
    glm_quat_normalize(orientation.v4);
    glm_quat_mat4(orientation.v4, v->m4);
    glm_vec3_copy(position.v3, v->m4[3]);
}

static void rotation(GRand *random, value *v) {
    value rigid = draw('P', random);
    glm_mat4_pick3(rigid.m4, v->m3);
}

/* A scale between two rotations also shears, and half of the time mirrors. */
static void affine(GRand *random, value *v) {
    value outer = draw('P', random);
    value scale = draw('S', random);
    value inner = draw('P', random);
    glm_scale(outer.m4, scale.v3);
    glm_mat4_mul(outer.m4, inner.m4, v->m4);
}

static void projection(GRand *random, value *v) {
    float left = draw('l', random).f;
    float right = draw('s', random).f;
    float bottom = draw('l', random).f;
    float top = draw('s', random).f;
    float z_near = draw('n', random).f;
    float z_far = draw('F', random).f;
    if (g_rand_boolean(random))
        glm_frustum(left, right, bottom, top, z_near, z_far, v->m4);
    else
        glm_ortho(left, right, bottom, top, z_near, z_far, v->m4);
}

static void clip_from_world(GRand *random, value *v) {
    value lens = draw('J', random);
    value view = draw('P', random);
    glm_mat4_mul(lens.m4, view.m4, v->m4);
}

static void world_from_clip(GRand *random, value *v) {
    value forward = draw('C', random);
    glm_mat4_inv(forward.m4, v->m4);
}

/* Aimed near the origin, where the objects are, or one time in eight away from it. */
static void ray(GRand *random, value *v) {
    value aim = draw('c', random);
    float length = between(random, 0.5, 2);
    glm_vec3_sub(aim.v3, v->origin, v->direction);
    if (g_rand_int_range(random, 0, 8) == 0)
        length = -length;
    glm_vec3_scale_as(v->direction, length, v->direction);
}

static const domain DOMAINS[128] = {
    /* any number */
    ['f'] = {.type = "float", .floats = 1, .low = -4, .high = 4},
    /* an angle */
    ['a'] = {.type = "float", .floats = 1, .low = -7, .high = 7},
    /* a size */
    ['s'] = {.type = "float", .floats = 1, .low = 0.4F, .high = 3},
    /* a lower bound */
    ['l'] = {.type = "float", .floats = 1, .low = -3, .high = -0.4F},
    /* a blend */
    ['t'] = {.type = "float", .floats = 1, .low = 0, .high = 1},
    /* a field of view */
    ['y'] = {.type = "float", .floats = 1, .low = 0.3F, .high = 2.4F},
    /* a near distance */
    ['n'] = {.type = "float", .floats = 1, .low = 0.5F, .high = 1.5F},
    /* a far distance */
    ['F'] = {.type = "float", .floats = 1, .low = 3, .high = 8},
    /* a corner */
    ['i'] = {.type = "int", .floats = 1, .low = 0, .high = 7.99F, .refine = whole},
    /* a plane */
    ['k'] = {.type = "int", .floats = 1, .low = 0, .high = 5.99F, .refine = whole},
    /* a place on the image plane */
    ['u'] = {.type = "vec2", .floats = 2, .low = -2, .high = 2},
    /* a pixel */
    ['x'] = {.type = "vec2", .floats = 2, .low = 0, .high = 90},
    /* a frame's size */
    ['w'] = {.type = "vec2", .floats = 2, .low = 50, .high = 100},
    /* a point, an axis or three angles */
    ['v'] = {.type = "vec3", .floats = 3, .low = -4, .high = 4},
    /* a point near the origin */
    ['c'] = {.type = "vec3", .floats = 3, .low = -1.5F, .high = 1.5F},
    /* three sizes */
    ['z'] = {.type = "vec3", .floats = 3, .low = 0.5F, .high = 2},
    /* three scales, each of either sign */
    ['S'] = {.type = "vec3", .floats = 3, .low = 0.5F, .high = 2, .refine = signed_scale},
    /* a pixel and a depth */
    ['X'] = {.type = "vec3", .floats = 3, .low = 0, .high = 90, .refine = window},
    /* a quaternion or a plane, of any length */
    ['q'] = {.type = "vec4", .floats = 4, .low = -1, .high = 1},
    /* a viewport */
    ['V'] = {.type = "vec4", .floats = 4, .low = 50, .high = 100, .refine = viewport},
    /* a ray */
    ['r'] = {.type = "gim_ray", .floats = 6, .low = -3, .high = 3, .refine = ray},
    /* any linear map */
    ['L'] = {.type = "mat3", .floats = 9, .low = -2, .high = 2},
    /* a rotation */
    ['R'] = {.type = "mat3", .floats = 9, .refine = rotation},
    /* a rotation and a translation */
    ['P'] = {.type = "mat4", .floats = 16, .refine = pose},
    /* any affine map */
    ['M'] = {.type = "mat4", .floats = 16, .refine = affine},
    /* a projection */
    ['J'] = {.type = "mat4", .floats = 16, .refine = projection},
    /* from world to clip space */
    ['C'] = {.type = "mat4", .floats = 16, .refine = clip_from_world},
    /* from clip to world space */
    ['W'] = {.type = "mat4", .floats = 16, .refine = world_from_clip},
};

const domain *domain_of(char letter) {
    const domain *kind = &DOMAINS[(unsigned char)letter];
    g_assert(kind->type);
    return kind;
}

value domain_draw(const domain *kind, GRand *random) {
    value v = {0};
    if (kind->low < kind->high)
        for (int i = 0; i < kind->floats; i++)
            v.raw[i] = between(random, kind->low, kind->high);
    if (kind->refine)
        kind->refine(random, &v);
    return v;
}

value domain_draw_degenerate(const domain *kind, GRand *random) {
    static const float SPECIAL[] = {0, 0, 1, -1};
    /* A quarter are ordinary, a quarter are zero, and half are made of the special numbers. */
    int quarter = g_rand_int_range(random, 0, 4);
    if (quarter == 0)
        return domain_draw(kind, random);
    value v = {0};
    if (quarter == 1)
        return v;
    for (int i = 0; i < kind->floats; i++)
        v.raw[i] = SPECIAL[g_rand_int_range(random, 0, G_N_ELEMENTS(SPECIAL))];
    return v;
}
