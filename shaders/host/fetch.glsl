// texelFetch as WebGL has it: a texel outside the texture is zero. Desktop GL leaves it undefined.
#define GIM_FETCHES(Sampler, Place)                                                             \
    vec4 gim_texelFetch(Sampler image, Place at, int level) {                                   \
        bool is_inside = all(greaterThanEqual(at, Place(0))) &&                                 \
                         all(lessThan(at, textureSize(image, level)));                          \
        return mix(vec4(0), texelFetch(image, at, level), bvec4(is_inside));                    \
    }                                                                                           \
    vec4 gim_texelFetchOffset(Sampler image, Place at, int level, Place offset) {               \
        return gim_texelFetch(image, at + offset, level);                                       \
    }

GIM_FETCHES(sampler2D, ivec2)
GIM_FETCHES(sampler3D, ivec3)

// No input is of these kinds, but a shader that has no use for them may still name them.
#define GIM_FETCHES_PLAINLY(Result, Sampler, Place)                                             \
    Result gim_texelFetch(Sampler image, Place at, int level) {                                 \
        return texelFetch(image, at, level);                                                    \
    }

GIM_FETCHES_PLAINLY(ivec4, isampler2D, ivec2)
GIM_FETCHES_PLAINLY(uvec4, usampler2D, ivec2)
GIM_FETCHES_PLAINLY(vec4, sampler2DArray, ivec3)
