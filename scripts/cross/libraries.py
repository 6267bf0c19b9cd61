#!/usr/bin/env python3
"""Builds static libraries for Windows from the packages of this machine's Debian release.

usage: libraries.py gimbal|ffmpeg FOLDER

FOLDER gets include, lib, licences and paths.ini, which goes before windows.ini on meson's command
line. A library is built again only when its row changes.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

HERE = Path(__file__).resolve().parent
FALLBACKS = HERE.parent.parent / "third_party/fallbacks/packagefiles"
TARGET = "x86_64-w64-mingw32"
ZLIB = f"/usr/{TARGET}/lib/libz.a"  # -lz would be the DLL
JOBS = int(os.environ.get("JOBS", os.cpu_count() or 1))


@dataclass(frozen=True)
class Library:
    """Lists are separated by spaces. Paths are patterns in the source, which is built in `out`."""

    name: str  # for pkg-config
    package: str
    headers: str = ""  # a folder is copied whole
    include: str = ""  # the headers' folder under include
    prepare: str = ""  # a shell command
    # "cmake", "meson" and "configure" are the library's own build. "fallback" is ours, from
    # third_party/fallbacks. "compiler" compiles the targets. "binary" unpacks a binary package.
    tool: str = "compiler"
    options: str = ""  # {prefix} is FOLDER
    targets: str = ""  # source files for the compiler, else ninja's targets
    cflags: str = ""  # for the library's users
    libs: str = ""
    aliases: str = ""  # other names for pkg-config


# GLib's other libraries are left out, and with them the need for libffi.
ONLY_GLIB = (
    "sed -i -E -e \"/^subdir\\(/{/'glib'/!d}\" -e '/^libffi_dep/d' "
    "-e \"s/subproject\\('proxy-libintl'\\).*/declare_dependency()/\" meson.build"
)

# Assimp's zipped formats and Draco are left out, and with them the need for two more libraries.
ONLY_PLAIN_MODELS = (
    "sed -i -E '/contrib.unzip.[a-z]|ZipArchiveIOSystem.cpp|draco CONFIG|assimp ..DRACO_LIB/d' "
    "code/CMakeLists.txt"
)

# ISA-L's own makefile knows which assembly files go together, and its users include isa-l/*.h.
MAKE_ISAL = (
    f"make -f Makefile.unx arch=mingw host_cpu=x86_64 AS=nasm CC={TARGET}-gcc-posix "
    "'units=crc igzip' lib_name=out/libisal.a lib && cp -R include isa-l"
)

LIBRARIES = [
    Library("SPIRV-Headers", "spirv-headers", "usr/include/spirv", tool="binary"),
    Library(
        "SPIRV-Tools",
        "spirv-tools",
        "include/spirv-tools",
        tool="cmake",
        options="-DSPIRV-Headers_SOURCE_DIR={prefix} -DSPIRV_SKIP_EXECUTABLES=ON "
        "-DSPIRV_WERROR=OFF",
        targets="SPIRV-Tools-opt",
    ),
    Library(
        "glslang",
        "glslang",
        "glslang/Public glslang/Include glslang/MachineIndependent SPIRV out/include/glslang/*.h",
        include="glslang",
        tool="cmake",
        options="-DENABLE_OPT=OFF -DENABLE_HLSL=OFF -DENABLE_CTEST=OFF -DENABLE_PCH=OFF",
        targets="glslang SPIRV glslang-default-resource-limits",
    ),
    Library(
        "libpcre2-8",
        "pcre2",
        "out/pcre2.h",
        tool="cmake",
        targets="pcre2-8-static",
        cflags="-DPCRE2_STATIC",
    ),
    Library(
        "glib-2.0",
        "glib2.0",
        "glib out/glib/glibconfig.h glib/glib.h",
        include="glib-2.0",
        prepare=ONLY_GLIB,
        tool="meson",
        options="-Dtests=false -Dnls=disabled -Dglib_debug=disabled",
        targets="glib/libglib-2.0.a",
        libs="-lpcre2-8 -lws2_32 -lwinmm -lole32 -lshlwapi -luuid",
    ),
    Library(
        "libuv",
        "libuv1",
        "include/*",
        options="-Iinclude -Isrc -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0602 -fno-strict-aliasing",
        targets="src/*.c src/win/*.c",
        libs="-lpsapi -liphlpapi -luserenv -lws2_32 -ldbghelp -lole32",
    ),
    Library(
        "jansson",
        "jansson",
        "out/include/*.h",
        tool="cmake",
        options="-DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON -DJANSSON_EXAMPLES=OFF",
        targets="jansson",
    ),
    Library(
        "glfw3",
        "glfw3",
        "include/GLFW",
        tool="cmake",
        options="-DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF -DGLFW_BUILD_DOCS=OFF",
        targets="glfw",
        libs="-lgdi32",
    ),
    Library("cglm", "cglm", "include/cglm"),
    Library("stb", "libstb", "stb_*.h", include="stb"),
    Library(
        "spirv-cross-c-shared",
        "spirv-cross",
        "spirv_cross_c.h spirv.h GLSL.std.450.h",
        include="spirv_cross",
        tool="fallback",
    ),
    Library("imgui", "imgui", "*.h backends", include="imgui", tool="fallback", libs="-limm32"),
    Library("kissfft-float", "kissfft", "kiss_fft*.h", include="kissfft", tool="fallback"),
    Library("libexif", "libexif", "libexif", tool="fallback"),
    Library("tinyexr", "tinyexr", "tinyexr.h", tool="fallback", libs=ZLIB),
    Library(
        "spng",
        "libspng",
        "spng/spng.h",
        options="-DSPNG_STATIC",
        targets="spng/spng.c",
        cflags="-DSPNG_STATIC",
        libs=ZLIB,
    ),
    Library("libisal", "libisal", "isa-l", prepare=MAKE_ISAL),
    Library(
        "libdeflate", "libdeflate", "libdeflate.h", options="-I.", targets="lib/*.c lib/x86/*.c"
    ),
    Library(
        "libjpeg",
        "libjpeg-turbo",
        "jpeglib.h jerror.h jmorecfg.h out/jconfig.h",
        tool="cmake",
        options="-DCMAKE_INSTALL_PREFIX={prefix} -DWITH_SIMD=OFF -DENABLE_SHARED=OFF "
        "-DWITH_TURBOJPEG=OFF",
        targets="jpeg-static",
    ),
    Library(
        "libwebp",
        "libwebp",
        "src/webp",
        options="-I.",
        targets="src/dec/*.c src/demux/*.c src/dsp/*.c src/utils/*.c",
        aliases="libwebpdemux",
    ),
    Library(
        "libtiff-4",
        "tiff",
        "libtiff/tiff*.h out/libtiff/tiff*.h",
        tool="cmake",
        options="-Dcxx=OFF -Dwebp=OFF -Dtiff-tools=OFF -Dtiff-tests=OFF -Dtiff-contrib=OFF "
        "-Dtiff-docs=OFF -Dlibdeflate=OFF",
        targets="tiff",
        libs=f"-ljpeg {ZLIB}",
    ),
    Library("utfcpp", "utfcpp", "source/*"),
    Library(
        "assimp",
        "assimp",
        "include/assimp out/include/assimp",
        prepare=ONLY_PLAIN_MODELS,
        tool="cmake",
        options="-DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF -DASSIMP_BUILD_OBJ_IMPORTER=ON "
        "-DASSIMP_BUILD_GLTF_IMPORTER=ON -DASSIMP_BUILD_PLY_IMPORTER=ON "
        "-DASSIMP_BUILD_STL_IMPORTER=ON -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_TESTS=OFF "
        "-DASSIMP_BUILD_ZLIB=OFF -DASSIMP_INSTALL=OFF -DASSIMP_WARNINGS_AS_ERRORS=OFF "
        "-DCMAKE_CXX_FLAGS=-I{prefix}/include",
        targets="assimp",
        libs=ZLIB,
    ),
    Library(
        "portaudio-2.0",
        "portaudio19",
        "include/portaudio.h",
        options="-Iinclude -Isrc/common -Isrc/os/win -DPA_USE_WMME=1",
        targets="src/common/*.c src/os/win/pa_win_[hu]*.c src/os/win/pa_win_waveformat.c "
        "src/hostapi/wmme/*.c",
        libs="-lwinmm",
    ),
]

# An ffmpeg with only what the tests need. It is not in the zip.
CONFIGURE = "--prefix={prefix} --enable-static --disable-shared"
FFMPEG = [
    Library(
        "x264",
        "x264",
        tool="configure",
        options=f"--prefix={{prefix}} --host={TARGET} --cross-prefix={TARGET}- --enable-static "
        "--disable-asm --disable-cli --disable-opencl --bit-depth=8 --chroma-format=420",
    ),
    Library(
        "vpx",
        "libvpx",
        tool="configure",
        options=f"{CONFIGURE} --target=generic-gnu --disable-vp8 --disable-vp9-decoder "
        "--disable-multithread --disable-examples --disable-tools --disable-docs "
        "--disable-unit-tests",
    ),
    Library(
        "opus",
        "opus",
        tool="configure",
        options=f"{CONFIGURE} --host={TARGET} --disable-doc --disable-extra-programs "
        "--disable-intrinsics --disable-stack-protector --disable-hardening",
    ),
    Library(
        "ffmpeg",
        "ffmpeg",
        tool="configure",
        options=f"{CONFIGURE} --target-os=mingw32 --arch=x86_64 --cross-prefix={TARGET}- "
        f"--cc={TARGET}-gcc-posix --pkg-config=pkg-config --pkg-config-flags=--static "
        "--extra-ldflags=-static --extra-libs=-lssp --optflags=-O1 --disable-asm --disable-debug "
        "--disable-doc "
        "--disable-autodetect --disable-network --disable-postproc --disable-everything "
        "--enable-w32threads --enable-gpl --enable-libx264 --enable-libvpx --enable-libopus "
        "--enable-protocol=file,pipe --enable-indev=dshow "
        "--enable-demuxer=rawvideo,mov,matroska,ogg,avi,gif,wav,mp3,flac,aac,aiff "
        "--enable-parser=h264,gif,mpegaudio,flac,aac,vorbis "
        "--enable-decoder=rawvideo,h264,gif,ffv1,pcm_s16le,pcm_f32le,mp3float,flac,aac,vorbis "
        "--enable-encoder=libx264,libvpx_vp9,libopus,aac,prores_aw,prores_ks,gif,pam,pcm_s16le "
        "--enable-muxer=mp4,mov,webm,gif,image2pipe,pcm_s16le "
        "--enable-filter=vflip,scale,format,setparams,pad,fillborders,split,palettegen,"
        "paletteuse,setpts,fps,pan,aresample",
    ),
]
TABLES = {"gimbal": LIBRARIES, "ffmpeg": FFMPEG}


def compiler(language: str) -> list[str]:
    return (["ccache"] if shutil.which("ccache") else []) + [f"{TARGET}-{language}-posix"]


class Builder:
    def __init__(self, prefix: Path, log: IO[str]) -> None:
        self.prefix = prefix
        self.log = log
        self.apt: list[str] = []

    def run(self, folder: Path, *command: str | Path) -> None:
        subprocess.run(command, cwd=folder, stdout=self.log, stderr=self.log, check=True)

    def apt_get(self, folder: Path, *arguments: str) -> None:
        """Uses the machine's Debian mirrors, with lists of its own that include the sources."""
        if not self.apt:
            state = self.prefix / "apt"
            (state / "lists/partial").mkdir(parents=True, exist_ok=True)
            query = ["apt-get", "indextargets", "--format", "$(REPO_URI) $(CODENAME) main"]
            mirrors = subprocess.check_output([*query, "Origin: Debian"], text=True).splitlines()
            if not mirrors:
                sys.exit("apt knows no Debian mirror. This needs Debian, and `apt-get update`.")
            lines = {f"{kind} {mirror}\n" for mirror in mirrors for kind in ("deb", "deb-src")}
            (self.prefix / "sources.list").write_text("".join(sorted(lines)))
            self.apt = [
                "apt-get",
                f"-oDir::Etc::SourceList={self.prefix}/sources.list",
                "-oDir::Etc::SourceParts=-",
                f"-oDir::State::Lists={state}/lists",
                f"-oDir::Cache={state}",
            ]
            self.run(folder, *self.apt, "update")
        self.run(folder, *self.apt, *arguments)

    def fetch(self, library: Library, work: Path) -> str:
        """Unpacks the package into work/source, and returns its version."""
        if library.tool == "binary":
            self.apt_get(work, "download", library.package)
            archive = next(work.glob("*.deb"))
            self.run(work, "dpkg-deb", "--extract", archive, "source")
        else:
            self.apt_get(work, "source", "--download-only", library.package)
            archive = next(work.glob("*.dsc"))
            self.run(work, "dpkg-source", "--extract", archive, "source")
        return archive.stem.split("_")[1].split("-")[0]

    def compile(self, library: Library, source: Path, options: list[str]) -> None:
        files = matches(source, library.targets)
        objects = [source / "out" / f"{index}.o" for index in range(len(files))]

        def compile_one(file: Path, output: Path) -> None:
            language = "gcc" if file.suffix == ".c" else "g++"
            flags = ["-O2", "-DNDEBUG", "-w", f"-I{self.prefix}/include", *options]
            self.run(source, *compiler(language), *flags, "-c", file, "-o", output)

        with ThreadPoolExecutor(JOBS) as pool:
            list(pool.map(compile_one, files, objects))
        if objects:
            archive = f"out/lib{library.name.removeprefix('lib')}.a"
            self.run(source, f"{TARGET}-ar", "rcs", archive, *objects)

    def configure_cmake(self, source: Path, options: list[str]) -> None:
        settings = [
            "-DCMAKE_SYSTEM_NAME=Windows",
            "-DCMAKE_SYSTEM_PROCESSOR=AMD64",
            f"-DCMAKE_RC_COMPILER={TARGET}-windres",
            f"-DCMAKE_FIND_ROOT_PATH={self.prefix};/usr/{TARGET}",
            "-DCMAKE_BUILD_TYPE=Release",
            "-DBUILD_SHARED_LIBS=OFF",
        ]
        for kind in ("INCLUDE", "LIBRARY", "PACKAGE"):
            settings.append(f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY")
        for name, language in (("C", "gcc"), ("CXX", "g++")):
            *launcher, program = compiler(language)
            settings.append(f"-DCMAKE_{name}_COMPILER={program}")
            settings.append(f"-DCMAKE_{name}_COMPILER_LAUNCHER={''.join(launcher)}")
            settings.append(f"-DCMAKE_{name}_FLAGS_RELEASE=-O2 -DNDEBUG")
        self.run(source, "cmake", "-GNinja", "-Bout", *settings, *options)

    def configure_meson(self, source: Path, options: list[str]) -> None:
        cross = [f"--cross-file={self.prefix}/paths.ini", f"--cross-file={HERE}/windows.ini"]
        settings = ["-Ddefault_library=static", "-Doptimization=2", "-Ddebug=false"]
        self.run(
            source, "meson", "setup", "out", "--wrap-mode=nodownload", *cross, *settings, *options
        )

    def configure_and_install(self, source: Path, options: list[str]) -> None:
        settings = [f"CC={TARGET}-gcc-posix", f"CXX={TARGET}-g++-posix", f"CROSS={TARGET}-"]
        settings += ["CFLAGS=-O1", f"PKG_CONFIG_LIBDIR={self.prefix}/lib/pkgconfig"]
        self.run(source, "env", *settings, "./configure", *options)
        self.run(source, "make", f"-j{JOBS}", "install")

    def copy_archive(self, archive: Path, copy: Path) -> None:
        """Meson makes thin archives, which only name their objects."""
        if not archive.read_bytes().startswith(b"!<thin>"):
            shutil.copy(archive, copy)
            return
        objects = subprocess.check_output([f"{TARGET}-ar", "t", archive], text=True).splitlines()
        copy.unlink(missing_ok=True)
        self.run(archive.parent, f"{TARGET}-ar", "qcs", copy, *objects)

    def install(self, library: Library, source: Path, version: str) -> None:
        include = self.prefix / "include" / library.include
        include.mkdir(exist_ok=True)
        for path in matches(source, library.headers):
            if path.is_dir():
                shutil.copytree(path, include / path.name, dirs_exist_ok=True)
            else:
                shutil.copy(path, include)
        archives = sorted(source.glob("out/**/lib*.a"))
        for archive in archives:
            self.copy_archive(archive, self.prefix / "lib" / archive.name)
        libs = " ".join("-l" + archive.stem.removeprefix("lib") for archive in archives)
        for name in [library.name, *library.aliases.split()]:
            (self.prefix / "lib/pkgconfig" / f"{name}.pc").write_text(
                f"Name: {name}\nDescription: {name}\nVersion: {version}\n"
                f"Cflags: -I{include} {library.cflags}\n"
                f"Libs: -L{self.prefix}/lib {libs} {library.libs}\n"
            )
        notice = [*source.glob("debian/copyright"), *source.glob("usr/share/doc/*/copyright")][0]
        shutil.copy(notice, self.prefix / "licences" / f"{library.package}.txt")

    def build(self, library: Library) -> None:
        work = self.prefix / "building" / library.package
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        version = self.fetch(library, work)
        source = work / "source"
        (source / "out").mkdir()
        self.run(source, "sh", "-c", library.prepare)
        options = [option.format(prefix=self.prefix) for option in library.options.split()]
        if library.tool == "configure":
            self.configure_and_install(source, options)
            shutil.rmtree(work)
            return
        if library.tool == "fallback":
            shutil.copytree(FALLBACKS / library.package, source, dirs_exist_ok=True)
        if library.tool in ("cmake", "meson", "fallback"):
            configure = self.configure_cmake if library.tool == "cmake" else self.configure_meson
            configure(source, options)
            self.run(source, "ninja", "-Cout", f"-j{JOBS}", *library.targets.split())
        else:
            self.compile(library, source, options)
        self.install(library, source, version)
        shutil.rmtree(work)


def matches(source: Path, patterns: str) -> list[Path]:
    paths = []
    for pattern in patterns.split():
        found = sorted(source.glob(pattern))
        if not found:
            sys.exit(f"nothing in {source} matches {pattern}")
        paths += found
    return paths


def main() -> None:
    table, prefix = TABLES[sys.argv[1]], Path(sys.argv[2]).resolve()
    for folder in ("include", "lib/pkgconfig", "licences", "built"):
        (prefix / folder).mkdir(parents=True, exist_ok=True)
    (prefix / "paths.ini").write_text(f"[constants]\nlibraries = '{prefix}'\n")
    shutil.copy(HERE / "libintl.h", prefix / "include")
    with open(prefix / "build.log", "w") as log:
        builder = Builder(prefix, log)
        for library in table:
            stamp = prefix / "built" / library.name
            if stamp.exists() and stamp.read_text() == repr(library):
                continue
            print(f"Building {library.package} for Windows", file=sys.stderr)
            try:
                builder.build(library)
            except subprocess.CalledProcessError as error:
                sys.exit(f"{error.cmd[0]} failed. Its output is in {log.name}")
            stamp.write_text(repr(library))


if __name__ == "__main__":
    main()
