"""The four model APIs, each as far as a scripted tool call needs it."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json | str
    """Text is for a free-form tool, such as `exec` in Codex's code mode."""
    namespace: str | None = None


class Protocol(ABC):
    @abstractmethod
    def results(self, request: Json) -> list[str]:
        """The tool results in the conversation so far."""

    @abstractmethod
    def events(self, call: Call | None, number: int) -> list[Json]:
        """A streamed reply: the call, or "done" without one."""

    @abstractmethod
    def whole(self, call: Call | None, number: int) -> Json:
        """The same reply, not streamed."""

    def tools(self, request: Json) -> list[str]:
        return [tool.get("function", tool).get("name", "") for tool in request.get("tools") or []]

    def stream(self, call: Call | None, number: int) -> str:
        def frame(event: Json) -> str:
            name = f"event: {event['type']}\n" if "type" in event else ""
            return f"{name}data: {json.dumps(event)}\n\n"

        return "".join(map(frame, self.events(call, number)))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return str(content or "")


class Messages(Protocol):
    def results(self, request: Json) -> list[str]:
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [_text(block.get("content")) for block in blocks if block["type"] == "tool_result"]

    def whole(self, call: Call | None, number: int) -> Json:
        block: Json = {"type": "text", "text": "done"}
        if call:
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": call.arguments}
        return {
            "id": f"msg_{number}",
            "type": "message",
            "role": "assistant",
            "model": "mock",
            "content": [block],
            "stop_reason": "tool_use" if call else "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def events(self, call: Call | None, number: int) -> list[Json]:
        message = self.whole(call, number)
        empty: Json = {"input": {}} if call else {"text": ""}
        start = message["content"][0] | empty
        delta = {"type": "text_delta", "text": "done"}
        if call:
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        stop = {"stop_reason": message["stop_reason"]}
        return [
            {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": start},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": message["usage"]},
            {"type": "message_stop"},
        ]


class Responses(Protocol):
    def results(self, request: Json) -> list[str]:
        return [
            _text(item["output"]) for item in request["input"] if item.get("type", "").endswith("_output")
        ]

    def tools(self, request: Json) -> list[str]:
        # Some models are offered their tools as an item of the input.
        offers = [request, *request["input"]]
        return [name for offer in offers for name in Protocol.tools(self, offer)]

    def whole(self, call: Call | None, number: int) -> Json:
        item: Json
        if not call:
            content = [{"type": "output_text", "text": "done"}]
            item = {"type": "message", "role": "assistant", "content": content}
        elif isinstance(call.arguments, str):
            item = {"type": "custom_tool_call", "input": call.arguments}
        else:
            item = {"type": "function_call", "arguments": json.dumps(call.arguments)}
        if call:
            item |= {"name": call.tool, "call_id": f"call_{number}", "namespace": call.namespace}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return {"id": f"resp_{number}", "output": [item], "usage": usage}

    def events(self, call: Call | None, number: int) -> list[Json]:
        response = self.whole(call, number)
        return [
            {"type": "response.created", "response": {"id": response["id"]}},
            {"type": "response.output_item.done", "item": response["output"][0]},
            {"type": "response.completed", "response": response},
        ]


class ChatCompletions(Protocol):
    def results(self, request: Json) -> list[str]:
        return [_text(message["content"]) for message in request["messages"] if message["role"] == "tool"]

    def whole(self, call: Call | None, number: int) -> Json:
        message: Json = {"role": "assistant", "content": None if call else "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            message["tool_calls"] = [
                {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
            ]
        return {
            "id": f"chat_{number}",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }

    def events(self, call: Call | None, number: int) -> list[Json]:
        reply: Json = self.whole(call, number) | {"object": "chat.completion.chunk"}
        choice = reply["choices"][0]
        return [
            reply | {"choices": [{"index": 0, "delta": choice["message"], "finish_reason": None}]},
            reply | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
        ]

    def stream(self, call: Call | None, number: int) -> str:
        return super().stream(call, number) + "data: [DONE]\n\n"


class GenerateContent(Protocol):
    def results(self, request: Json) -> list[str]:
        parts = [part for content in request["contents"] for part in content["parts"]]
        responses = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        return ["\n".join(map(str, response.values())) for response in responses]

    def tools(self, request: Json) -> list[str]:
        groups = request.get("tools") or []
        return [tool["name"] for group in groups for tool in group.get("functionDeclarations", [])]

    def whole(self, call: Call | None, number: int) -> Json:
        part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": "done"}
        return {
            "candidates": [
                {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
            ],
            "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
        }

    def events(self, call: Call | None, number: int) -> list[Json]:
        return [self.whole(call, number)]


def for_path(path: str) -> Protocol | None:
    endings: dict[str, Protocol] = {
        "/messages": Messages(),
        "/responses": Responses(),
        "/chat/completions": ChatCompletions(),
        "generatecontent": GenerateContent(),
    }
    return next((protocol for ending, protocol in endings.items() if path.lower().endswith(ending)), None)
