"""A model on loopback that makes a fixed list of tool calls, in the dialects of four APIs."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    arguments: Json | str
    result: str | None = None
    """All that the agent said about the call, as JSON."""


class Model(HTTPServer):
    def __init__(self, calls: list[Call]) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.calls = calls
        self.made = 0
        self.heard = ""
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def turn(self, request: Json) -> tuple[str, Call] | None:
        """Notes the results in a request, and gives the next call with its id."""
        self.heard += json.dumps(request)
        for part in objects(request):
            number = re.search(r"scripted_(\d+)$", str(answered_id(part)))
            if number and self.calls[int(number[1])].result is None:
                self.calls[int(number[1])].result = json.dumps(part)
        # A request for a title or a summary offers no tools.
        if self.made == len(self.calls) or not any(part.get("tools") for part in objects(request)):
            return None
        self.made += 1
        return f"scripted_{self.made - 1}", self.calls[self.made - 1]


def objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from objects(item)


def answered_id(part: Json) -> Any:
    if "response" in part:
        return part.get("id")
    if "output" in part:
        return part.get("call_id")
    return part.get("tool_use_id") or part.get("tool_call_id")


def messages(turn: tuple[str, Call] | None) -> list[Json]:
    """Anthropic's Messages API."""
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "Finished."}
    if turn:
        block = {"type": "tool_use", "id": turn[0], "name": turn[1].tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn[1].arguments)}
    tokens = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"m_{turn and turn[0]}", "role": "assistant", "model": "scripted", "content": [], "usage": tokens}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "usage": tokens, "delta": {"stop_reason": "tool_use" if turn else "end_turn"}},
        {"type": "message_stop"},
    ]


def responses(turn: tuple[str, Call] | None) -> list[Json]:
    """OpenAI's Responses API."""
    match turn:
        case (name, Call(tool, str(text))):
            item: Json = {"type": "custom_tool_call", "call_id": name, "name": tool, "input": text}
        case (name, Call(tool, arguments)):
            item = {"type": "function_call", "call_id": name, "name": tool, "arguments": json.dumps(arguments)}
        case _:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Finished."}]}
    return [{"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": {"id": "r"}}]


def completions(turn: tuple[str, Call] | None, streamed: bool) -> list[Json]:
    """OpenAI's Chat Completions API."""
    said: Json = {"role": "assistant", "content": None if turn else "Finished."}
    if turn:
        function = {"name": turn[1].tool, "arguments": json.dumps(turn[1].arguments)}
        said["tool_calls"] = [{"index": 0, "id": turn[0], "type": "function", "function": function}]
    choice = {"index": 0, "delta" if streamed else "message": said, "finish_reason": "tool_calls" if turn else "stop"}
    kind = "chat.completion.chunk" if streamed else "chat.completion"
    return [{"id": "c", "object": kind, "created": 0, "model": "scripted", "choices": [choice]}]


def contents(turn: tuple[str, Call] | None) -> list[Json]:
    """Google's Gemini API."""
    part: Json = {"text": "Finished."}
    if turn:
        part = {"functionCall": {"id": turn[0], "name": turn[1].tool, "args": turn[1].arguments}}
    return [{"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}]


class Exchange(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        streamed = bool(request.get("stream")) or "streamGenerateContent" in self.path
        if "count" in self.path:
            events: list[Json] = [{"input_tokens": 1, "totalTokens": 1}]
        elif "/messages" in self.path:
            events = messages(self.server.turn(request))
        elif "/responses" in self.path:
            events = responses(self.server.turn(request))
        elif "/completions" in self.path:
            events = completions(self.server.turn(request), streamed)
        else:
            events = contents(self.server.turn(request))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write((f"{name}data: {json.dumps(event)}\n\n" if streamed else json.dumps(event)).encode())
        if streamed and "/completions" in self.path:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, format: str, *args: Any) -> None:
        pass
