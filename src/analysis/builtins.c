#include "analysis/builtins.h"

#include "base/base.h"

/* clang-format off */
const gim_builtin GIM_BUILTINS[] = {
    {.name = "radians", .signatures = "genType radians(genType degrees)",
     .summary = "Converts an angle from degrees to radians."},
    {.name = "degrees", .signatures = "genType degrees(genType radians)",
     .summary = "Converts an angle from radians to degrees."},
    {.name = "sin", .signatures = "genType sin(genType angle)",
     .summary = "The sine of an angle in radians."},
    {.name = "cos", .signatures = "genType cos(genType angle)",
     .summary = "The cosine of an angle in radians."},
    {.name = "tan", .signatures = "genType tan(genType angle)",
     .summary = "The tangent of an angle in radians."},
    {.name = "asin", .signatures = "genType asin(genType x)",
     .summary = "The angle, from -pi/2 to pi/2, that has this sine; undefined outside -1 to 1."},
    {.name = "acos", .signatures = "genType acos(genType x)",
     .summary = "The angle, from 0 to pi, that has this cosine; undefined outside -1 to 1."},
    {.name = "atan",
     .signatures = "genType atan(genType y, genType x)\n"
                   "genType atan(genType slope)",
     .summary = "The angle of the point (x, y), from -pi to pi, or that of a slope."},
    {.name = "sinh", .signatures = "genType sinh(genType x)",
     .summary = "The hyperbolic sine."},
    {.name = "cosh", .signatures = "genType cosh(genType x)",
     .summary = "The hyperbolic cosine."},
    {.name = "tanh", .signatures = "genType tanh(genType x)",
     .summary = "The hyperbolic tangent, which squeezes any number into -1 to 1."},
    {.name = "asinh", .signatures = "genType asinh(genType x)",
     .summary = "Undoes sinh."},
    {.name = "acosh", .signatures = "genType acosh(genType x)",
     .summary = "Undoes cosh; undefined below 1."},
    {.name = "atanh", .signatures = "genType atanh(genType x)",
     .summary = "Undoes tanh; undefined from 1 outwards."},
    {.name = "pow", .signatures = "genType pow(genType x, genType power)",
     .summary = "x to a power; undefined for a negative x, and for 0 with a power that is not positive."},
    {.name = "exp", .signatures = "genType exp(genType x)",
     .summary = "e to the power x."},
    {.name = "log", .signatures = "genType log(genType x)",
     .summary = "The logarithm to base e; undefined unless x is positive."},
    {.name = "exp2", .signatures = "genType exp2(genType x)",
     .summary = "2 to the power x."},
    {.name = "log2", .signatures = "genType log2(genType x)",
     .summary = "The logarithm to base 2; undefined unless x is positive."},
    {.name = "sqrt", .signatures = "genType sqrt(genType x)",
     .summary = "The square root; undefined for a negative x."},
    {.name = "inversesqrt", .signatures = "genType inversesqrt(genType x)",
     .summary = "1 over the square root; undefined unless x is positive."},
    {.name = "abs",
     .signatures = "genType abs(genType x)\n"
                   "genIType abs(genIType x)",
     .summary = "x without its sign."},
    {.name = "sign",
     .signatures = "genType sign(genType x)\n"
                   "genIType sign(genIType x)",
     .summary = "-1, 0 or 1, as x is negative, zero or positive."},
    {.name = "floor", .signatures = "genType floor(genType x)",
     .summary = "Rounds down to a whole number."},
    {.name = "ceil", .signatures = "genType ceil(genType x)",
     .summary = "Rounds up to a whole number."},
    {.name = "trunc", .signatures = "genType trunc(genType x)",
     .summary = "Rounds towards zero."},
    {.name = "round", .signatures = "genType round(genType x)",
     .summary = "Rounds to the nearest whole number; a half may go either way."},
    {.name = "roundEven", .signatures = "genType roundEven(genType x)",
     .summary = "Rounds to the nearest whole number, and a half to the even one."},
    {.name = "fract", .signatures = "genType fract(genType x)",
     .summary = "What is left after floor: from 0 up to 1, for a negative x too."},
    {.name = "mod",
     .signatures = "genType mod(genType x, genType period)\n"
                   "genType mod(genType x, float period)",
     .summary = "Wraps x into 0 up to the period, whose sign the result has."},
    {.name = "modf", .signatures = "genType modf(genType x, out genType whole)",
     .summary = "Splits x into a whole part, which it stores, and the rest; both have its sign."},
    {.name = "min",
     .signatures = "genType min(genType x, genType y)\n"
                   "genType min(genType x, float y)\n"
                   "genIType min(genIType x, genIType y)\n"
                   "genIType min(genIType x, int y)\n"
                   "genUType min(genUType x, genUType y)\n"
                   "genUType min(genUType x, uint y)",
     .summary = "The smaller of the two."},
    {.name = "max",
     .signatures = "genType max(genType x, genType y)\n"
                   "genType max(genType x, float y)\n"
                   "genIType max(genIType x, genIType y)\n"
                   "genIType max(genIType x, int y)\n"
                   "genUType max(genUType x, genUType y)\n"
                   "genUType max(genUType x, uint y)",
     .summary = "The larger of the two."},
    {.name = "clamp",
     .signatures = "genType clamp(genType x, genType low, genType high)\n"
                   "genType clamp(genType x, float low, float high)\n"
                   "genIType clamp(genIType x, genIType low, genIType high)\n"
                   "genIType clamp(genIType x, int low, int high)\n"
                   "genUType clamp(genUType x, genUType low, genUType high)\n"
                   "genUType clamp(genUType x, uint low, uint high)",
     .summary = "Keeps x between low and high; undefined if low is the larger."},
    {.name = "mix",
     .signatures = "genType mix(genType a, genType b, genType t)\n"
                   "genType mix(genType a, genType b, float t)\n"
                   "genType mix(genType a, genType b, genBType takes_b)\n"
                   "genIType mix(genIType a, genIType b, genBType takes_b)\n"
                   "genUType mix(genUType a, genUType b, genBType takes_b)\n"
                   "genBType mix(genBType a, genBType b, genBType takes_b)",
     .summary = "Blends from a, at t = 0, to b, at t = 1; with bools, picks one or the other."},
    {.name = "step",
     .signatures = "genType step(genType edge, genType x)\n"
                   "genType step(float edge, genType x)",
     .summary = "0 where x is below the edge, and otherwise 1."},
    {.name = "smoothstep",
     .signatures = "genType smoothstep(genType from, genType to, genType x)\n"
                   "genType smoothstep(float from, float to, genType x)",
     .summary = "Eases from 0 to 1 as x goes between the edges; undefined unless from is the lower."},
    {.name = "isnan", .signatures = "genBType isnan(genType x)",
     .summary = "Whether x is not a number."},
    {.name = "isinf", .signatures = "genBType isinf(genType x)",
     .summary = "Whether x is infinite, with either sign."},
    {.name = "floatBitsToInt", .signatures = "genIType floatBitsToInt(genType x)",
     .summary = "A float's 32 bits, as an int."},
    {.name = "floatBitsToUint", .signatures = "genUType floatBitsToUint(genType x)",
     .summary = "A float's 32 bits, as a uint."},
    {.name = "intBitsToFloat", .signatures = "genType intBitsToFloat(genIType bits)",
     .summary = "The float that has these bits."},
    {.name = "uintBitsToFloat", .signatures = "genType uintBitsToFloat(genUType bits)",
     .summary = "The float that has these bits."},
    {.name = "fma", .signatures = "genType fma(genType a, genType b, genType c)",
     .summary = "a * b + c, perhaps with one rounding."},
    {.name = "frexp", .signatures = "genType frexp(genType x, out genIType exponent)",
     .summary = "Splits x into a number from 0.5 up to 1 and a power of two, whose exponent it stores."},
    {.name = "ldexp", .signatures = "genType ldexp(genType x, genIType exponent)",
     .summary = "x times 2 to a whole power."},
    {.name = "packSnorm2x16", .signatures = "uint packSnorm2x16(vec2 v)",
     .summary = "Puts two numbers from -1 to 1 into one uint, the first in the low bits."},
    {.name = "unpackSnorm2x16", .signatures = "vec2 unpackSnorm2x16(uint bits)",
     .summary = "Takes two numbers from -1 to 1 out of one uint."},
    {.name = "packUnorm2x16", .signatures = "uint packUnorm2x16(vec2 v)",
     .summary = "Puts two numbers from 0 to 1 into one uint, the first in the low bits."},
    {.name = "unpackUnorm2x16", .signatures = "vec2 unpackUnorm2x16(uint bits)",
     .summary = "Takes two numbers from 0 to 1 out of one uint."},
    {.name = "packHalf2x16", .signatures = "uint packHalf2x16(vec2 v)",
     .summary = "Puts two 16-bit floats into one uint, the first in the low bits."},
    {.name = "unpackHalf2x16", .signatures = "vec2 unpackHalf2x16(uint bits)",
     .summary = "Takes two 16-bit floats out of one uint."},
    {.name = "packSnorm4x8", .signatures = "uint packSnorm4x8(vec4 v)",
     .summary = "Puts four numbers from -1 to 1 into one uint, the first in the low bits."},
    {.name = "unpackSnorm4x8", .signatures = "vec4 unpackSnorm4x8(uint bits)",
     .summary = "Takes four numbers from -1 to 1 out of one uint."},
    {.name = "packUnorm4x8", .signatures = "uint packUnorm4x8(vec4 v)",
     .summary = "Puts four numbers from 0 to 1 into one uint, the first in the low bits."},
    {.name = "unpackUnorm4x8", .signatures = "vec4 unpackUnorm4x8(uint bits)",
     .summary = "Takes four numbers from 0 to 1 out of one uint."},
    {.name = "length", .signatures = "float length(genType v)",
     .summary = "How long a vector is."},
    {.name = "distance", .signatures = "float distance(genType a, genType b)",
     .summary = "How far apart two points are."},
    {.name = "dot", .signatures = "float dot(genType a, genType b)",
     .summary = "The sum of the products of components; for unit vectors, the cosine of their angle."},
    {.name = "cross", .signatures = "vec3 cross(vec3 a, vec3 b)",
     .summary = "A vector at right angles to both, by the right-hand rule."},
    {.name = "normalize", .signatures = "genType normalize(genType v)",
     .summary = "The same direction with length 1; undefined for a zero vector."},
    {.name = "faceforward",
     .signatures = "genType faceforward(genType n, genType ray, genType normal)",
     .summary = "n if the ray runs against the normal, and otherwise -n."},
    {.name = "reflect", .signatures = "genType reflect(genType ray, genType normal)",
     .summary = "The ray after it bounces off a surface with this unit normal."},
    {.name = "refract", .signatures = "genType refract(genType ray, genType normal, float ratio)",
     .summary = "The unit ray after it bends into a surface; zero if it is wholly reflected."},
    {.name = "matrixCompMult", .signatures = "mat matrixCompMult(mat a, mat b)",
     .summary = "Multiplies element by element, where * gives the matrix product."},
    {.name = "outerProduct", .signatures = "mat outerProduct(vec column, vec row)",
     .summary = "The matrix that a column times a row gives."},
    {.name = "transpose", .signatures = "mat transpose(mat m)",
     .summary = "Swaps rows and columns, which undoes a rotation."},
    {.name = "determinant", .signatures = "float determinant(mat m)",
     .summary = "How much the matrix scales areas or volumes; negative if it mirrors."},
    {.name = "inverse", .signatures = "mat inverse(mat m)",
     .summary = "The matrix that undoes this one; undefined if none does."},
    {.name = "lessThan",
     .signatures = "bvec lessThan(vec a, vec b)\n"
                   "bvec lessThan(ivec a, ivec b)\n"
                   "bvec lessThan(uvec a, uvec b)",
     .summary = "a < b, for each component."},
    {.name = "lessThanEqual",
     .signatures = "bvec lessThanEqual(vec a, vec b)\n"
                   "bvec lessThanEqual(ivec a, ivec b)\n"
                   "bvec lessThanEqual(uvec a, uvec b)",
     .summary = "a <= b, for each component."},
    {.name = "greaterThan",
     .signatures = "bvec greaterThan(vec a, vec b)\n"
                   "bvec greaterThan(ivec a, ivec b)\n"
                   "bvec greaterThan(uvec a, uvec b)",
     .summary = "a > b, for each component."},
    {.name = "greaterThanEqual",
     .signatures = "bvec greaterThanEqual(vec a, vec b)\n"
                   "bvec greaterThanEqual(ivec a, ivec b)\n"
                   "bvec greaterThanEqual(uvec a, uvec b)",
     .summary = "a >= b, for each component."},
    {.name = "equal",
     .signatures = "bvec equal(vec a, vec b)\n"
                   "bvec equal(ivec a, ivec b)\n"
                   "bvec equal(uvec a, uvec b)\n"
                   "bvec equal(bvec a, bvec b)",
     .summary = "a == b, for each component."},
    {.name = "notEqual",
     .signatures = "bvec notEqual(vec a, vec b)\n"
                   "bvec notEqual(ivec a, ivec b)\n"
                   "bvec notEqual(uvec a, uvec b)\n"
                   "bvec notEqual(bvec a, bvec b)",
     .summary = "a != b, for each component."},
    {.name = "any", .signatures = "bool any(bvec v)",
     .summary = "Whether some component is true."},
    {.name = "all", .signatures = "bool all(bvec v)",
     .summary = "Whether every component is true."},
    {.name = "not", .signatures = "bvec not(bvec v)",
     .summary = "Flips each component."},
    {.name = "bitCount",
     .signatures = "genIType bitCount(genIType x)\n"
                   "genIType bitCount(genUType x)",
     .summary = "How many bits are set."},
    {.name = "findLSB",
     .signatures = "genIType findLSB(genIType x)\n"
                   "genIType findLSB(genUType x)",
     .summary = "The place of the lowest bit that is set, or -1."},
    {.name = "findMSB",
     .signatures = "genIType findMSB(genIType x)\n"
                   "genIType findMSB(genUType x)",
     .summary = "The place of the highest bit that differs from the sign, or -1."},
    {.name = "bitfieldExtract",
     .signatures = "genIType bitfieldExtract(genIType x, int first, int count)\n"
                   "genUType bitfieldExtract(genUType x, int first, int count)",
     .summary = "A run of bits, moved down to the bottom."},
    {.name = "bitfieldInsert",
     .signatures = "genIType bitfieldInsert(genIType x, genIType bits, int first, int count)\n"
                   "genUType bitfieldInsert(genUType x, genUType bits, int first, int count)",
     .summary = "x with a run of its bits replaced."},
    {.name = "bitfieldReverse",
     .signatures = "genIType bitfieldReverse(genIType x)\n"
                   "genUType bitfieldReverse(genUType x)",
     .summary = "The bits in the opposite order."},
    {.name = "texture",
     .signatures = "vec4 texture(sampler2D picture, vec2 uv)\n"
                   "vec4 texture(sampler2D picture, vec2 uv, float bias)\n"
                   "vec4 texture(sampler3D picture, vec3 uvw)\n"
                   "vec4 texture(sampler3D picture, vec3 uvw, float bias)\n"
                   "vec4 texture(samplerCube picture, vec3 direction)\n"
                   "vec4 texture(samplerCube picture, vec3 direction, float bias)",
     .summary = "The filtered colour at a place, where 0 to 1 spans the picture."},
    {.name = "textureLod",
     .signatures = "vec4 textureLod(sampler2D picture, vec2 uv, float level)\n"
                   "vec4 textureLod(sampler3D picture, vec3 uvw, float level)\n"
                   "vec4 textureLod(samplerCube picture, vec3 direction, float level)",
     .summary = "As texture, from a given mipmap level, so it needs no derivatives."},
    {.name = "textureGrad",
     .signatures = "vec4 textureGrad(sampler2D picture, vec2 uv, vec2 dx, vec2 dy)\n"
                   "vec4 textureGrad(sampler3D picture, vec3 uvw, vec3 dx, vec3 dy)\n"
                   "vec4 textureGrad(samplerCube picture, vec3 direction, vec3 dx, vec3 dy)",
     .summary = "As texture, with given derivatives choosing the mipmap level."},
    {.name = "textureOffset",
     .signatures = "vec4 textureOffset(sampler2D picture, vec2 uv, ivec2 offset)\n"
                   "vec4 textureOffset(sampler2D picture, vec2 uv, ivec2 offset, float bias)\n"
                   "vec4 textureOffset(sampler3D picture, vec3 uvw, ivec3 offset)\n"
                   "vec4 textureOffset(sampler3D picture, vec3 uvw, ivec3 offset, float bias)",
     .summary = "As texture, moved by a constant number of texels."},
    {.name = "textureLodOffset",
     .signatures = "vec4 textureLodOffset(sampler2D picture, vec2 uv, float level, ivec2 offset)\n"
                   "vec4 textureLodOffset(sampler3D picture, vec3 uvw, float level, ivec3 offset)",
     .summary = "As textureLod, moved by a constant number of texels."},
    {.name = "textureProj",
     .signatures = "vec4 textureProj(sampler2D picture, vec3 place)\n"
                   "vec4 textureProj(sampler2D picture, vec3 place, float bias)\n"
                   "vec4 textureProj(sampler2D picture, vec4 place)\n"
                   "vec4 textureProj(sampler2D picture, vec4 place, float bias)\n"
                   "vec4 textureProj(sampler3D picture, vec4 place)\n"
                   "vec4 textureProj(sampler3D picture, vec4 place, float bias)",
     .summary = "As texture, after dividing by the place's last component."},
    {.name = "texelFetch",
     .signatures = "vec4 texelFetch(sampler2D picture, ivec2 texel, int level)\n"
                   "vec4 texelFetch(sampler3D picture, ivec3 texel, int level)",
     .summary = "One texel, unfiltered, counted from the bottom left."},
    {.name = "texelFetchOffset",
     .signatures = "vec4 texelFetchOffset(sampler2D picture, ivec2 texel, int level, ivec2 offset)\n"
                   "vec4 texelFetchOffset(sampler3D picture, ivec3 texel, int level, ivec3 offset)",
     .summary = "As texelFetch, moved by a constant number of texels."},
    {.name = "textureGather",
     .signatures = "vec4 textureGather(sampler2D picture, vec2 uv)\n"
                   "vec4 textureGather(sampler2D picture, vec2 uv, int component)\n"
                   "vec4 textureGather(samplerCube picture, vec3 direction)\n"
                   "vec4 textureGather(samplerCube picture, vec3 direction, int component)",
     .summary = "One component of each of the four texels around a place."},
    {.name = "textureSize",
     .signatures = "ivec2 textureSize(sampler2D picture, int level)\n"
                   "ivec3 textureSize(sampler3D picture, int level)\n"
                   "ivec2 textureSize(samplerCube picture, int level)",
     .summary = "The size of a mipmap level, in texels."},
    {.name = "dFdx", .signatures = "genType dFdx(genType x)",
     .summary = "How much the value changes from this pixel to the next across."},
    {.name = "dFdy", .signatures = "genType dFdy(genType x)",
     .summary = "How much the value changes from this pixel to the next up."},
    {.name = "fwidth", .signatures = "genType fwidth(genType x)",
     .summary = "abs(dFdx(x)) + abs(dFdy(x)): about how much the value changes in one pixel."},
    {.name = "gim_print", .signatures = "anyType gim_print(anyType value, ...)",
     .summary = "Shows values, structs and arrays for the pixel that is probed, and returns the last."},
    {.name = "gl_FragCoord", .is_variable = true, .signatures = "vec4 gl_FragCoord",
     .summary = "This pixel's centre, in pixels from the bottom left, and then its depth and 1/w."},
    {.name = "gl_FrontFacing", .is_variable = true, .signatures = "bool gl_FrontFacing",
     .summary = "Whether the triangle is seen from its front."},
    {.name = "gl_FragDepth", .is_variable = true, .signatures = "float gl_FragDepth",
     .summary = "Takes the depth to test and store, from 0 to 1."},
    {.name = "gl_Position", .is_variable = true, .signatures = "vec4 gl_Position",
     .summary = "Takes the vertex's place in clip space."},
    {.name = "gl_VertexID", .is_variable = true, .signatures = "int gl_VertexID",
     .summary = "This vertex's number in its mesh."},
    {.name = "gl_InstanceID", .is_variable = true, .signatures = "int gl_InstanceID",
     .summary = "Which copy of the mesh is being drawn, from 0."},
    {.name = NULL},
};
/* clang-format on */

const gim_builtin *gim_builtin_find(const char *name) {
    for (const gim_builtin *builtin = GIM_BUILTINS; builtin->name; builtin++)
        if (builtin->name[0] == name[0] && gim_equal(builtin->name, name))
            return builtin;
    return NULL;
}

/* The first three are in the table too, but also take matrices that are not square. */
bool gim_is_other_builtin(const char *name) {
    return gim_one_of(name,
                      "matrixCompMult outerProduct transpose expect expect_eq "
                      "expect_near iCh0 iCh1 iCh2 iCh3 "
                      "texture2D texture3D textureCube texture2DProj texture2DLod texture2DLodEXT "
                      "texture2DProjLodEXT textureCubeLod textureCubeLodEXT "
                      "texture2DGradEXT texture2DProjGradEXT textureCubeGradEXT textureProjLod "
                      "textureProjOffset textureProjGrad textureGradOffset "
                      "textureProjLodOffset textureProjGradOffset textureGatherOffset "
                      "textureQueryLod textureQueryLevels dFdxFine dFdyFine dFdxCoarse dFdyCoarse "
                      "fwidthFine fwidthCoarse uaddCarry usubBorrow umulExtended imulExtended "
                      "imageLoad imageStore imageSize gl_PointSize gl_PointCoord "
                      "gl_DepthRange gl_HelperInvocation gl_PrimitiveID gl_ClipDistance "
                      "gl_VertexIndex gl_InstanceIndex") ||
           g_str_has_prefix(name, "gl_Max") || g_str_has_prefix(name, "imageAtomic");
}

const char *const GIM_KEYWORDS[] = {
    "attribute", "varying", "invariant", "precision", "highp",   "mediump", "lowp",     "layout",
    "flat",      "smooth",  "centroid",  "uniform",   "inout",   "out",     "in",       "struct",
    "const",     "do",      "switch",    "case",      "default", "discard", "continue", "break",
    "while",     "true",    "false",     "else",      "for",     "if",      "return",   NULL};

const char *const GIM_TYPE_NAMES[] = {
    "sampler3D", "samplerCube", "sampler2D", "mat2x3", "mat2x4", "mat3x2", "mat3x4", "mat4x2",
    "mat4x3",    "bvec2",       "bvec3",     "bvec4",  "uvec2",  "uvec3",  "uvec4",  "uint",
    "ivec4",     "ivec3",       "ivec2",     "mat4",   "mat3",   "mat2",   "bool",   "void",
    "int",       "vec4",        "vec2",      "vec3",   "float",  NULL};
