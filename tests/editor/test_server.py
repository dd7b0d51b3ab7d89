"""`rcm lsp` in a process of its own, driven by the client of pygls."""

import asyncio
import json
import subprocess
import sys

import pytest

lsp = pytest.importorskip("lsprotocol.types")
LanguageClient = pytest.importorskip("pygls.lsp.client").LanguageClient

SERVER = "import sys; from rcm_rules.commands import main; sys.exit(main())"


class Editor:
    def __init__(self, folder):
        self.folder, self.runner = folder, asyncio.Runner()
        self.client = LanguageClient("editor", "1")
        self.diagnostics = {}

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.diagnostics[params.uri] = list(params.diagnostics)

        words = ["-c", SERVER, "lsp", "--stdio", "--ontology", "ace2004"]
        self.runner.run(self.client.start_io(sys.executable, *words))
        self.send("initialize_async", lsp.InitializeParams(lsp.ClientCapabilities()))
        self.send("initialized", lsp.InitializedParams())

    def send(self, method, params):
        async def call():
            answer = getattr(self.client, method)(params)
            return answer and await asyncio.wait_for(answer, 60)

        return self.runner.run(call())

    def document(self, name="mine.rcm"):
        return lsp.TextDocumentIdentifier((self.folder / name).as_uri())

    def open(self, text, name="mine.rcm"):
        item = lsp.TextDocumentItem(self.document(name).uri, "rcm", 1, text)
        self.send("text_document_did_open", lsp.DidOpenTextDocumentParams(item))

    def change(self, text, name="mine.rcm"):
        document = lsp.VersionedTextDocumentIdentifier(2, self.document(name).uri)
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.send("text_document_did_change", lsp.DidChangeTextDocumentParams(document, changes))

    def close(self, name):
        self.send("text_document_did_close", lsp.DidCloseTextDocumentParams(self.document(name)))

    def format(self):
        params = lsp.DocumentFormattingParams(self.document(), lsp.FormattingOptions(4, True))
        return self.send("text_document_formatting_async", params)

    def findings(self):
        self.format()  # the server answers in order, so the diagnostics are in by then
        return self.diagnostics[self.document().uri]

    def ask(self, feature, marked):
        """Open a text, and ask about the place of the | in it."""
        self.open(marked.replace("|", ""))
        lines = marked.partition("|")[0].split("\n")
        position = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        params = getattr(lsp, f"{feature.title()}Params")(self.document(), position)
        return self.send(f"text_document_{feature}_async", params)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("rules é").resolve())
    yield editor
    editor.send("shutdown_async", None)
    editor.send("exit", None)
    editor.runner.run(editor.client.stop())
    editor.runner.close()


def stretch(line, start, end):
    return lsp.Range(lsp.Position(line, start), lsp.Position(line, end))


def test_diagnostics_follow_the_text_in_utf16_columns(editor):
    text = 'rule r:\r\nwhen anaphor.head == "😀" and agre then never'
    editor.open(text)
    (fault,) = editor.findings()
    assert (fault.range, fault.severity) == (stretch(1, 30, 34), lsp.DiagnosticSeverity.Error)
    assert 'did you mean "agree"?' in fault.message
    editor.change(text.replace("agre", "agree"))
    assert editor.findings() == []


def test_an_unsaved_import_is_read_from_the_editor(editor):
    (editor.folder / "part.rcm").write_text("test saved = agree")
    editor.open('import "part.rcm" rule r: when unsaved then never')
    editor.open("test unsaved = agree", "part.rcm")
    assert editor.findings() == []
    editor.close("part.rcm")
    assert [fault.code for fault in editor.findings()] == ["unknown-name"]


@pytest.mark.parametrize(
    ("marked", "offered", "withheld"),
    [
        ("|", "rule", "when"),
        ("rule r: when anaphor.he|", "anaphor.head", "rule"),
        ("test own = agree\nrule r: when not |", "own", "then"),
        ("rule r: when agree then |", "never", "agree"),
        ('rule r: when anaphor.kind == "|', '"pronoun"', "anaphor.head"),
        ('rule r: when relation is "E|"', '"EMP-ORG"', "agree"),
        ("rule r: when anaphor has |", "temporal", "head_match"),
        ("template t: then never refine with |", "any", "score"),
    ],
)
def test_completion(editor, marked, offered, withheld):
    labels = [item.label for item in editor.ask("completion", marked)]
    assert offered in labels and withheld not in labels


def test_completion_replaces_the_whole_dotted_name_and_is_silent_in_comments(editor):
    assert editor.ask("completion", "test t = anaphor.he|")[0].text_edit.range == stretch(0, 9, 19)
    assert not editor.ask("completion", "# rule r: when |")


@pytest.mark.parametrize(
    ("marked", "says"),
    [
        ("rule |r: when agree then less_likely evidence 3 of 4", "Right on 3 of 4 pairs (75%)"),
        ('rule |r: when agree then never evidence 3 of 4 digest "0"', "Stale"),
        ("rule |r: when agree then never", "No evidence"),
        ("# Why\ntest t = agree\nrule r: when |t then never", "# Why"),
        ("rule r: when head_|match then never", "antecedent.head == anaphor.head"),
        ("rule r: when acro|nym then never", "initials"),
    ],
)
def test_hover(editor, marked, says):
    assert says in editor.ask("hover", marked).contents.value


def test_definition(editor):
    found = editor.ask("definition", "\ntest own = agree\nrule r: when o|wn then never")
    assert found == lsp.Location(editor.document().uri, stretch(1, 5, 8))
    assert editor.ask("definition", "test t = head_m|atch").uri.endswith("common/tests.rcm")
    assert editor.ask("definition", 'import "pa|rt.rcm"').uri == editor.document("part.rcm").uri
    assert editor.ask("definition", "test t = ag|ree") is None


def test_formatting(editor):
    editor.open("test  t=agree #😀")
    assert list(editor.format()) == [lsp.TextEdit(stretch(0, 0, 17), "test t = agree  #😀\n")]
    editor.change("test t =")
    assert editor.format() is None


def test_a_normal_shutdown_ends_with_status_0():
    requests = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **request}) for request in requests]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    command = [sys.executable, "-c", SERVER, "lsp"]
    run = subprocess.run(command, input=sent.encode(), capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
