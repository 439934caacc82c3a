"""Load every tool of three real MCP servers, and call some. The replies are scripted.

    python dev/scripts/check_mcp_servers.py

It needs npm, which installs the servers in a folder that is then deleted. They use no network.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from react_lite import Agent
from react_lite.mcp import McpTools
from react_lite.models import ScriptedModel

VERSION = "2026.8.31"
PUBLISHED_BEFORE = "2026-12-20"  # this pins the packages that the servers depend on
PACKAGE = "@modelcontextprotocol/server-{}"
APPLE = {"name": "苹果", "entityType": "fruit", "observations": ["2.8 yuan"]}
# For each server: a tool, its arguments, and words that its result must hold.
CALLS = {
    "filesystem": [
        ("read_text_file", {"path": "tides.txt", "head": "1", "tail": None}, "潮汐 06:40"),
        ("read_media_file", {"path": "dot.png"}, "[image left out: image/png, 4 bytes]"),
    ],
    "memory": [
        ("create_entities", {"entities": [APPLE]}, "苹果"),
        ("search_nodes", {"query": "苹果"}, "2.8 yuan"),
    ],
    "everything": [
        ("get-sum", {"a": 2, "b": "3.5"}, "5.5"),
        ("get-resource-links", {"count": 1}, "[resource_link demo://"),
        ("get-structured-content", {"location": "Chicago"}, "temperature"),
    ],
}


def check(server: str, folder: Path) -> bool:
    program = folder / "node_modules" / PACKAGE.format(server) / "dist" / "index.js"
    files = folder / "files"
    arguments = [files] if server == "filesystem" else []
    env = {"MEMORY_FILE_PATH": str(files / "memory.jsonl")}
    passed = True
    with McpTools("node", program, *arguments, env=env) as tools:
        print(f"{server}: {len(list(tools))} tools")
        for name, given, expected in CALLS[server]:
            script = [f"Action: {name}\nAction Input: {json.dumps(given)}", "Final Answer: Done."]
            result = str(Agent(ScriptedModel(script), tools).run("Go.").events[-2])
            passed &= expected in result
            print(f"  {'ok' if expected in result else 'FAILED'} {name}: {result!r:.200}")
    return passed


def main() -> int:
    warnings.filterwarnings("error", "The MCP tool .* is left out")
    npm = shutil.which("npm") or sys.exit("This check needs Node.js and npm.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        packages = [f"{PACKAGE.format(server)}@{VERSION}" for server in CALLS]
        flags = ["--ignore-scripts", "--no-audit", "--loglevel=error", "--before", PUBLISHED_BEFORE]
        subprocess.run([npm, "install", "--prefix", name, *flags, *packages], check=True)
        (folder / "files").mkdir()
        (folder / "files" / "tides.txt").write_text("潮汐 06:40\n潮汐 19:05\n", encoding="utf-8")
        (folder / "files" / "dot.png").write_bytes(b"\x89PNG")
        failed = [server for server in CALLS if not check(server, folder)]
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
