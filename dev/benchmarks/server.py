"""A scripted model for the benchmark. It runs in its own process, so its work is not counted.

A client's base URL is /STEPS/ANY_NAME/v1. It is told to call `add_one` for STEPS - 1 replies,
and then given the answer: as tool calls if it sent tools, and as ReAct text if not. Then it begins
again. A name that starts with "slow" makes each reply take a second. GET on a base URL gives
the mean size of its requests.
"""

import json
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

replies_so_far: Counter[str] = Counter()
bytes_so_far: Counter[str] = Counter()


def message(request: dict, number: int, last: bool) -> dict:
    tools = [tool["function"]["name"] for tool in request.get("tools", ())]
    if not tools:
        step = "Final Answer: done" if last else f"Action: add_one\nAction Input: {number}"
        return {"content": f"Thought: The count has reached {number}.\n{step}"}
    if last and "final_answer" not in tools:  # smolagents ends with a call to that tool
        return {"content": "done"}
    name, arguments = ("add_one", {"number": str(number)})
    if last:
        name, arguments = "final_answer", {"answer": "done"}
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{number}", "type": "function", "function": function}
    return {"content": None, "tool_calls": [call]}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # connections stay open, as a provider's do
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        size = int(self.headers["content-length"])
        request = json.loads(self.rfile.read(size))
        _, steps, name, *_ = self.path.split("/")
        number = replies_so_far[name] % int(steps) + 1
        replies_so_far[name] += 1
        bytes_so_far[name] += size
        if name.startswith("slow"):
            time.sleep(1)
        reply = {"role": "assistant", **message(request, number, last=number == int(steps))}
        reason = "tool_calls" if "tool_calls" in reply else "stop"
        completion = {
            "id": f"scripted-{number}",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [{"index": 0, "message": reply, "finish_reason": reason}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        }
        self.send_json(completion)

    def do_GET(self) -> None:
        name = self.path.split("/")[2]
        self.send_json(bytes_so_far[name] / replies_so_far[name])

    def send_json(self, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 128  # many clients connect at once
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
