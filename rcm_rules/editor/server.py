"""The language server: the protocol's positions and messages, around the checker and assistant."""

from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import ServerTextPosition

from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.dsl.formatting import format_text
from rcm_rules.dsl.grammar import span
from rcm_rules.dsl.imports import identity
from rcm_rules.dsl.parser import parse_leniently
from rcm_rules.dsl.syntax import Import, RuleFile
from rcm_rules.editor.assistance import Assistant
from rcm_rules.workbench.setting import Setting

_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    "attribute": lsp.CompletionItemKind.Property,
    "definition": lsp.CompletionItemKind.Function,
    "value": lsp.CompletionItemKind.EnumMember,
}
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
_TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))


class Server(LanguageServer):
    def __init__(self, setting: Setting) -> None:
        # Whole texts, because pygls would count a form feed or U+2028 as a line end in an edit.
        super().__init__("rcm", version="", text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.setting = setting
        self.assistants: dict[str, Assistant] = {}

    def refresh(self) -> None:
        """Check every open file, since one may import another."""
        # The workspace's own keys are unquoted, and so are not what the client calls its files.
        files = {
            document.uri: parse_leniently(document.source, to_fs_path(document.uri) or document.uri)
            for document in self.workspace.text_documents.values()
        }
        unsaved = {identity(file): file for file in files.values()}
        labels = self.setting.relations.labels if self.setting.relations else ()
        self.assistants = {}
        for uri, file in files.items():
            stack, findings = self.setting.lint([file], unsaved)
            assistant = self.assistants[uri] = Assistant(file, stack, labels)
            shown = [f for f in findings if f.path == file.path or f.severity == "error"]
            self.publish(uri, [self._diagnostic(assistant, finding) for finding in shown])

    def publish(self, uri: str, diagnostics: list[lsp.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics))

    def _diagnostic(self, assistant: Assistant, fault: Diagnostic) -> lsp.Diagnostic:
        message = fault.message + (f"; {fault.hint}" if fault.hint else "")
        if fault.path == assistant.file.path and fault.line and fault.column:
            start = _offset(assistant.file, fault.line - 1, fault.column - 1)
            end = next((span(w)[1] for w in assistant.words if span(w)[0] == start), start)
            where = self.range(assistant.file, start, end)
        else:
            # A fault in an imported file stops this one from loading too.
            where, message = _TOP, str(fault).partition("\n")[0]
        severity = _SEVERITIES[fault.severity]
        return lsp.Diagnostic(where, message, severity, code=fault.code, source="rcm")

    def locate(self, uri: str, position: lsp.Position) -> tuple[Assistant, int]:
        assistant = self.assistants[uri]
        lines = [line + "\n" for line in assistant.file.text.split("\n")]
        found = self.workspace.position_codec.position_from_client_units(lines, position)
        offset = _offset(assistant.file, found.line, found.character)
        return assistant, min(offset, len(assistant.file.text))

    def range(self, file: RuleFile, start: int, end: int) -> lsp.Range:
        def position(offset: int) -> lsp.Position:
            lines = file.text[:offset].split("\n")
            found = ServerTextPosition(len(lines) - 1, len(lines[-1]))
            return self.workspace.position_codec.position_to_client_units(lines, found)

        return lsp.Range(position(start), position(end))


def _offset(file: RuleFile, line: int, character: int) -> int:
    return sum(len(text) + 1 for text in file.text.split("\n")[:line]) + character


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def _complete(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    assistant, offset = ls.locate(params.text_document.uri, params.position)
    stretch, suggestions = assistant.complete(offset)
    replaced = ls.range(assistant.file, *stretch)
    return [
        lsp.CompletionItem(
            item.text,
            kind=_KINDS[item.kind],
            detail=item.detail or None,
            documentation=_markdown(item.doc) if item.doc else None,
            text_edit=lsp.TextEdit(replaced, item.text),
        )
        for item in suggestions
    ]


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    assistant, offset = ls.locate(params.text_document.uri, params.position)
    text = assistant.hover(offset)
    return lsp.Hover(_markdown(text)) if text else None


def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    assistant, offset = ls.locate(params.text_document.uri, params.position)
    found = assistant.definition(offset)
    if found is None or found.place is None:
        return None
    path, line, column = found.place
    if isinstance(found, Import):
        return lsp.Location(Path(identity(str(Path(path).parent / found.path))).as_uri(), _TOP)
    file = next(file for file in assistant.stack.files if file.path == path)
    start = _offset(file, line - 1, column - 1)
    uri = params.text_document.uri if file is assistant.file else Path(identity(file)).as_uri()
    return lsp.Location(uri, ls.range(file, start, start + len(found.name)))


def _format(ls: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    file = ls.assistants[params.text_document.uri].file
    try:
        text = format_text(file.text, file.path)
    except RcmError:
        return None  # the diagnostics already say why
    if text == file.text:
        return []
    if "\r\n" in ls.workspace.get_text_document(params.text_document.uri).source:
        text = text.replace("\n", "\r\n")
    return [lsp.TextEdit(ls.range(file, 0, len(file.text)), text)]


def _changed(ls: Server, _: object) -> None:
    ls.refresh()


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.publish(params.text_document.uri, [])
    ls.refresh()


def serve(setting: Setting) -> None:
    server = Server(setting)
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    triggers = lsp.CompletionOptions(trigger_characters=[".", '"'])
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(_complete)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(lsp.TEXT_DOCUMENT_FORMATTING)(_format)
    server.start_io()
