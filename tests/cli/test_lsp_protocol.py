"""The language server's messages, positions and documents."""
import os
from pathlib import Path

import pytest
from editor import Editor, framed, position_of, text_in, uri
from support import img, write

METHODS = [
    "textDocument/" + name
    for name in "completion hover signatureHelp definition references documentHighlight "
    "prepareRename rename documentSymbol documentColor colorPresentation codeAction".split()
]


def test_requests_at_the_wrong_time_are_refused():
    editor = Editor("--stdio")
    assert editor.exchange("textDocument/hover", {})["error"]["code"] == -32002
    assert editor.initialize()["positionEncoding"] == "utf-16"
    assert editor.exchange("initialize", {})["error"]["code"] == -32600
    assert editor.exchange("nothing/known")["error"]["code"] == -32601
    editor.notify("$/cancelRequest", {"id": 1})
    assert editor.request("shutdown") is None
    assert editor.exchange("textDocument/hover", {})["error"]["code"] == -32600
    assert editor.others == []
    editor.notify("exit")
    assert editor.process.wait(60) == 0
    editor.wait()


@pytest.mark.parametrize("last", [b"", framed({"method": "exit"}), b"Content-Length: 99\r\n\r\n{"])
def test_ending_without_shutdown_is_a_failure(last):
    editor = Editor()
    editor.initialize()
    editor.write(last)
    assert editor.wait() == 1


def test_ids_come_back_as_they_were_sent(editor):
    for identity in [0, -7, 2**31 - 1, "seven", 1.5]:
        editor.write(framed({"id": identity, "method": "workspace/symbol", "params": {}}))
        assert type(editor.response(identity)["id"]) is type(identity)


MALFORMED = {
    framed(b""): -32700,
    framed(b"{"): -32700,
    framed(b"\xff\xfe\x00"): -32700,
    framed(b"[" * 100000): -32700,
    framed(b"[]"): -32600,
    framed(b"{}"): -32600,
    framed(b'{"method": 3}'): -32600,
    b"Content-Type: text\r\n\r\n": -32700,
    b"Content-Length: -5\r\n\r\n": -32700,
    b"Content-Length: many\r\n\r\n": -32700,
    b"Content-Length: 99999999999999999999\r\n\r\n": -32700,
    b"Content-Length: 2\r\n\r\n" + b'{"too": "long"}': -32700,
    b"\x00\xff" * 200000 + b"\r\n\r\n": -32700,
}


def test_malformed_messages_get_an_error_and_spoil_no_other(editor):
    for data, code in MALFORMED.items():
        editor.write(data)
        assert editor.response(None)["error"]["code"] == code, data[:40]
        assert editor.request("workspace/symbol", {"query": ""}) == []


def test_a_message_may_come_in_pieces_and_with_other_fields(editor):
    data = framed({"id": "a", "method": "workspace/symbol", "params": {"query": "é"}})
    for byte in b"content-type: application/vscode-jsonrpc\r\n" + data:
        editor.write(bytes([byte]))
    assert editor.response("a")["result"] == []


def test_bad_parameters_are_refused(editor):
    editor.open("s.glsl", img(""))
    document = {"textDocument": {"uri": uri("s.glsl")}}
    for method in METHODS:
        for params in [None, 3, [], {"textDocument": 1}, {"textDocument": {"uri": uri("shut")}}]:
            assert editor.exchange(method, params)["error"]["code"] == -32602
        for place in [{"line": -1, "character": 0}, {"line": "1"}, None]:
            response = editor.exchange(method, {**document, "position": place, "range": place})
            assert ("error" in response) != method.endswith(("documentSymbol", "documentColor"))
        far = {"line": 1e300, "character": 1e300}
        params = {**document, "position": far, "range": {"start": far, "end": far}}
        assert ("error" in editor.exchange(method, params)) == method.endswith("ename")


def test_a_bad_notification_is_logged_and_changes_nothing(editor):
    editor.open("s.glsl", "float kept;")
    document = {"uri": uri("s.glsl"), "version": 2}
    backwards = {"start": {"line": 0, "character": 5}, "end": {"line": 0, "character": 0}}
    lists = [3, [{}], [{"text": ""}, {"text": "", "range": 1}], [{"text": "", "range": backwards}]]
    for changes in lists:
        editor.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": changes}
        )
    for method in ["didOpen", "didChange", "didClose"]:
        editor.notify("textDocument/" + method, {"textDocument": {"uri": uri("shut")}})
    assert [each["name"] for each in editor.request("workspace/symbol", {})] == ["kept"]
    assert [each["method"] for each in editor.others] == ["window/logMessage"] * 7


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_positions_count_as_the_editor_does(editor, newline):
    lines = ["\ufeff/* é😀 */ float size;", img("/* 😀😀 */ o.x = si‸ze + /* € */ nope;")]
    places = editor.ask("references", newline.join(lines))
    text = editor.texts["s.glsl"]
    assert [text_in(text, each["range"]) for each in places] == ["size", "size"]
    [error] = editor.diagnostics("s.glsl")
    assert text_in(text, error["range"]) == "nope"
    assert editor.ask("hover", "\ufefffloat ‸a;")["range"]["start"]["character"] == 7


@pytest.mark.parametrize("encoding, width", [("utf-8", 6), ("utf-32", 2), ("utf-16", 3)])
def test_the_editor_may_offer_an_encoding(encoding, width):
    editor = Editor()
    offer = {"general": {"positionEncodings": ["morse", encoding, "utf-16"]}}
    assert editor.initialize(offer)["positionEncoding"] == encoding
    params = editor.at("/*é😀*/float ‸a;")
    params["position"]["character"] = 10 + width
    hover = editor.request("textDocument/hover", params)
    assert hover["range"]["start"] == params["position"]
    editor.quit()


def test_changes_to_ranges_apply_in_order(editor):
    text = "// 😀\r\nfloat one; /* 😀 */ float two;\r\n"
    editor.open("s.glsl", text)
    changes = []
    for old, new in [("two", "second;\r\nint third"), ("\r\nfloat one;", "\r\n"), ("ird", "ree")]:
        start = text.index(old)
        span = {"start": position_of(text, start), "end": position_of(text, start + len(old))}
        changes.append({"range": span, "text": new})
        text = text.replace(old, new)
    document = {"uri": uri("s.glsl"), "version": 2}
    editor.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
    symbols = editor.request("textDocument/documentSymbol", {"textDocument": document})
    assert [text_in(text, each["selectionRange"]) for each in symbols] == ["second", "three"]


def test_text_that_c_cannot_hold_keeps_its_positions(editor):
    editor.open("s.glsl", "/*\0\ud83d*/" + img("o = nope;"))
    [error] = editor.diagnostics("s.glsl")
    assert error["range"]["start"]["character"] == 6 + img("o = nope;").index("nope")


def test_names_of_files_are_encoded(editor):
    write("é dir/100% #1.glsl", "float f() { return 1.; }")
    [place] = editor.ask("definition", '#include "100% #1.glsl"\nfloat g = ‸f();', "é dir/s.glsl")
    assert place["uri"].endswith("/%C3%A9%20dir/100%25%20%231.glsl")


def test_a_buffer_needs_no_file(editor):
    editor.open("untitled:Untitled-1", img("o = nope;"))
    assert "nope" in editor.diagnostics("untitled:Untitled-1")[0]["message"]
    assert not [name for name in os.listdir() if "ntitled" in name]


def test_options_give_include_folders_and_macros():
    write("lib/far.glsl", "float far_away() { return LEVEL; }")
    editor = Editor("-I", "lib", "-D", "LEVEL=2.")
    editor.initialize()
    editor.open("s.glsl", "#include <far.glsl>\n" + img("o.x = far_away();"))
    assert editor.diagnostics("s.glsl") == []
    editor.quit()


def test_it_asks_to_hear_of_changes_on_the_disk():
    editor = Editor()
    editor.initialize({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
    asked = editor.receive()
    assert asked["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
    editor.write(framed({"id": asked["id"], "result": None}))
    editor.open("s.glsl", '#include "late.glsl"\n' + img(""))
    assert len(editor.diagnostics("s.glsl")) == 1
    write("late.glsl", "")
    editor.notify("workspace/didChangeWatchedFiles", {"changes": []})
    assert editor.await_diagnostics("s.glsl", 0) == []
    assert editor.others == [asked]
    editor.quit()


def test_every_request_is_answered_while_a_shader_is_typed(editor):
    source = (Path(__file__).parent.parent / "fuzz/inputs/source/directives").read_text()
    source += "#define SQ(x) (x * x)\nstruct S { vec2 a; }; /* é */\n"
    source += img("S s = S(vec2(SQ(p.x), 1)); o.xy = s.a.yx;")
    for end in range(0, len(source), 3):
        params = editor.at(source[:end] + "‸")
        span = {"start": params["position"], "end": params["position"]}
        for method in METHODS:
            response = editor.exchange(method, {**params, "range": span, "newName": "other"})
            assert "result" in response or method.endswith("ename")
        editor.diagnostics("s.glsl")
