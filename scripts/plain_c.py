#!/usr/bin/env python3
"""Check the two rules of our C style that clang-tidy 14 has no check for.

An assignment is a statement of its own, and a struct's initialiser names every field that it sets.

usage: plain_c.py BUILD_FOLDER FILE...
"""
import re
import subprocess
import sys
from pathlib import Path

QUERIES = [
    "set output diag",
    "set bind-root false",
    "let ours unless(isExpansionInSystemHeader())",
    "let notCondition unless(hasCondition(equalsBoundNode('self')))",
    "let statement expr(expr().bind('self'), hasParent(stmt(anyOf(compoundStmt(), switchCase(),"
    " labelStmt(), ifStmt(notCondition), forStmt(notCondition), whileStmt(notCondition)))))",
    "match binaryOperator(ours, isAssignmentOperator(), unless(statement)).bind('assignment')",
    "match initListExpr(ours, hasType(hasCanonicalType(recordType()))).bind('initialiser')",
]
MATCH = re.compile(r'^(.+):(\d+):(\d+): note: "(\w+)" binds here\n.*\n.*\n(.*expanded from)?', re.M)
LITERAL_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|/\*.*?\*/', re.S)


def elements(text: str) -> list[str]:
    """The top-level elements of the braced list that `text` starts with."""
    found = [""]
    depth = 0
    for letter in LITERAL_OR_COMMENT.sub(lambda m: "" if m[0][0] == "/" else "x", text[:20000]):
        depth += (letter in "([{") - (letter in ")]}")
        if depth == 0:
            break
        if depth == 1 and letter == ",":
            found.append("")
        else:
            found[-1] += letter
    found[0] = found[0][1:]
    return [element.strip() for element in found if element.strip()]


def is_positional(text: str) -> bool:
    if not text.startswith("{"):
        return False
    parts = elements(text)
    return parts != ["0"] and not all(re.match(r"\.[A-Za-z_]", part) for part in parts)


def main(build: Path, files: list[str]) -> int:
    commands = [word for query in QUERIES for word in ("-c", query.replace("'", '"'))]
    run = subprocess.run(
        ["clang-query", "-p", str(build), *commands, *files], capture_output=True, text=True
    )
    if run.returncode or "error:" in run.stderr:
        sys.exit(run.stdout[-2000:] + run.stderr)
    problems = set()
    for name, line, column, kind, is_in_macro in MATCH.findall(run.stdout):
        path = (build / name).resolve()
        if is_in_macro or path.is_relative_to(build.resolve()):
            continue
        rest = b"".join(path.read_bytes().splitlines(True)[int(line) - 1 :])[int(column) - 1 :]
        if kind == "assignment":
            problems.add(f"{path}:{line}:{column}: error: this assignment is inside an expression")
        elif kind == "initialiser" and is_positional(rest.decode()):
            problems.add(
                f"{path}:{line}:{column}: error: this initialiser does not name its fields"
            )
    for problem in sorted(problems):
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
