#!/usr/bin/env python3
"""Write the man page and the shell completions from the program's own help.

usage: manuals.py GIMBAL MAN BASH ZSH FISH
"""
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Option(NamedTuple):
    letter: str
    name: str
    form: str
    help: str


class Command(NamedTuple):
    name: str
    operands: str
    summary: str
    options: list[Option]


def read_commands(program: str) -> list[Command]:
    def help_of(*words: str) -> str:
        return subprocess.check_output([program, *words, "--help"], text=True)

    def options_of(name: str) -> list[Option]:
        rows = re.findall(
            r"^ +(?:-(\w), )?--([\w-]+)(?:=(\S+))?(.*(?:\n {8,}[^ ].*)*)", help_of(name), re.M
        )
        return [
            Option(letter, long, form, " ".join(text.split())) for letter, long, form, text in rows
        ]

    rows = re.findall(r"^  (\w.{8})(.{18})(.+)$", help_of(), re.M)
    return [
        Command(name.strip(), operands.strip(), summary, options_of(name.strip()))
        for name, operands, summary in rows
    ]


def man_page(commands: list[Command]) -> str:
    lines = [
        ".TH GIMBAL 1",
        ".SH NAME",
        "gimbal - host, test and export Shadertoy-style GLSL shaders",
        ".SH SYNOPSIS",
        ".B gimbal",
        "COMMAND [OPTIONS]",
        ".SH COMMANDS",
    ]
    users: dict[Option, list[str]] = {}
    for command in commands:
        lines += [".TP", f"\\fB{command.name}\\fR {command.operands}", command.summary + "."]
        for option in command.options:
            users.setdefault(option, []).append(command.name)
    lines.append(".SH OPTIONS")
    for option, names in sorted(users.items(), key=lambda item: item[0].name):
        short = f"-{option.letter}, " if option.letter else ""
        lines += [
            ".TP",
            f"\\fB{short}--{option.name}\\fR {option.form}",
            f"{option.help}. For {', '.join(names)}.",
        ]
    lines += [
        ".SH EXIT STATUS",
        "0 for success; 1 if a shader, expectation or test failed; 2 for bad usage, a file that",
        "cannot be read or written, or input past a limit; 3 if there is no usable GL, display or ffmpeg.",
        ".SH FILES",
        ".TP",
        "$XDG_CACHE_HOME/gimbal",
        "Translated shaders. Safe to delete.",
    ]
    return "\n".join(lines).replace("-", "\\-") + "\n"


def flags(command: Command) -> str:
    return " ".join("--" + option.name for option in command.options)


def bash_completion(commands: list[Command]) -> str:
    cases = "".join(f"    {each.name}) words='{flags(each)}' ;;\n" for each in commands)
    return f"""_gimbal() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[1]}} in
{cases}    esac
    [[ $word == -* ]] || words=
    ((COMP_CWORD > 1)) || words='{" ".join(each.name for each in commands)}'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _gimbal gimbal
"""


def zsh_completion(commands: list[Command]) -> str:
    cases = "".join(f"    {each.name}) compadd -- {flags(each)} ;;\n" for each in commands)
    return f"""#compdef gimbal
if [[ $PREFIX == -* ]]; then
    case $words[2] in
{cases}    esac
else
    ((CURRENT == 2)) && compadd -- {" ".join(each.name for each in commands)}
    _files
fi
"""


def fish_completion(commands: list[Command]) -> str:
    def quoted(text: str) -> str:
        return "'" + text.replace("'", "\\'") + "'"

    lines = []
    for command in commands:
        lines.append(
            f"complete -c gimbal -n __fish_use_subcommand -a {command.name} -d {quoted(command.summary)}"
        )
        lines += [
            f"complete -c gimbal -n '__fish_seen_subcommand_from {command.name}' -l {option.name}"
            f"{' -r' if option.form else ''} -d {quoted(option.help)}"
            for option in command.options
        ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    found = read_commands(sys.argv[1])
    for path, write in zip(
        sys.argv[2:], (man_page, bash_completion, zsh_completion, fish_completion)
    ):
        Path(path).write_text(write(found))
