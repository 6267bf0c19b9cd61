"""The identifiers that programs declare, chosen to meet those of gimbal and of later GLSL."""
import functools
import re
from pathlib import Path

HOST_FOLDER = Path(__file__).resolve().parents[3] / "shaders" / "host"

# The keywords and reserved words of GLSL ES 3.00, and the names that cannot be declared.
KEYWORDS = """
    const uniform layout centroid flat smooth break continue do for while switch case default if
    else in out inout float int uint void bool true false invariant discard return lowp mediump
    highp precision struct attribute varying coherent volatile restrict readonly writeonly resource
    atomic_uint noperspective patch sample subroutine common partition active asm class union enum
    typedef template this goto inline noinline public static extern external interface long short
    double half fixed unsigned superp input output filter sizeof cast namespace using defined
""".split()
RESERVED = re.compile(
    r"[iubdhf]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer)\w*"
    r"|(gl_|GL_|differential)\w*|\w*__\w*"
)

# Functions that a program may hide with a local name, but may not declare again.
BUILT_INS = """
    radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2
    log2 sqrt inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix
    step smoothstep isnan isinf floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat
    packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 unpackHalf2x16 length
    distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose
    determinant inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all
    not textureSize texture textureProj textureLod textureOffset texelFetch texelFetchOffset
    textureProjOffset textureLodOffset textureProjLod textureProjLodOffset textureGrad
    textureGradOffset textureProjGrad textureProjGradOffset dFdx dFdy fwidth
""".split()

# The entry points are taken. Mesa keeps the texture functions of GLSL ES 1.00 declared, and takes
# any function named atomicAdd for its own.
LOCAL_ONLY = BUILT_INS + "main mainImage mainSound".split()
LOCAL_ONLY += "texture2D textureCube texture2DLod atomicAdd".split()

# Keywords, qualifiers and functions of later versions, of desktop GLSL and of Vulkan's.
LATER_WORDS = """
    buffer shared precise std140 std430 binding location offset sampler samplerShadow texture1D
    textureBuffer subpassInput int64_t float16_t f16vec2 i8vec4 nonuniformEXT demote fma frexp ldexp
    bitCount findLSB findMSB bitfieldExtract uaddCarry packUnorm4x8 textureGather imageLoad barrier
    noise1 ftransform dFdxFine interpolateAtSample EmitVertex
""".split()

# Short names, swizzles, and names like those that SPIRV-Cross and glslang make up.
PLAIN_WORDS = "a b c i j k n s t v x y xy rgb stp param param_1 _0 _12 _m0 L S".split()


def is_free(word):
    return word not in KEYWORDS and not RESERVED.fullmatch(word)


@functools.lru_cache(maxsize=None)
def host_words():
    """Every free identifier in the GLSL that gimbal wraps around a user's."""
    found = set()
    for path in HOST_FOLDER.rglob("*.glsl"):
        # Only the files of other hosts get these.
        if "formats" in path.relative_to(HOST_FOLDER).parts:
            continue
        code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", path.read_text(), flags=re.DOTALL)
        found.update(re.findall(r"\b[A-Za-z_]\w*", code))
    if not found:
        raise FileNotFoundError(f"there are no shaders in {HOST_FOLDER}")
    return sorted(filter(is_free, found))


def pick(random):
    """Any word. Some are in LOCAL_ONLY."""
    (pool,) = random.choices([host_words(), LATER_WORDS, PLAIN_WORDS, LOCAL_ONLY], [9, 3, 5, 2])
    return random.choice(pool)


def can_name_macro(word):
    """Whether replacing the word leaves swizzles and calls of built-in functions alone."""
    return word not in LOCAL_ONLY and not re.fullmatch(r"[xyzwrgbastpq]{1,4}", word)
