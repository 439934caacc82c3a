"""A web server that streams an agent's events, and waits for a person before some calls.

    pip install fastapi uvicorn
    uvicorn examples.approval_server:app
    curl -N localhost:8000/runs --json '{"question": "How much are 5 oranges?"}'
    curl -N localhost:8000/runs/THE_ID --json '{"approved": true}'

A paused run is only a file, so you can restart the server between the two requests. That question
is recorded, and needs no key. There is no log-in: whoever has a run's id can approve its call.
"""

import json
import os
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Body, FastAPI, HTTPException
from fastapi.responses import StreamingResponse

from react_lite import Action, ModelError, Run, connect
from react_lite.worlds import fruit

PAUSED = Path(os.environ.get("PAUSED_RUNS", "paused_runs"))
GUARDED = {"calculator"}  # it stands in for a tool that pays, sends or deletes

app = FastAPI()
agent = fruit.ENGLISH.agent(connect())  # it has no memory, so everyone can share it


@app.post("/runs")
async def ask(question: Annotated[str, Body(embed=True, pattern=r"\S")]) -> StreamingResponse:
    return StreamingResponse(lines(question), media_type="application/x-ndjson")


@app.post("/runs/{run_id}")
async def decide(run_id: UUID, approved: Annotated[bool, Body(embed=True)]) -> StreamingResponse:
    path = PAUSED / f"{run_id}.json"
    try:
        run = Run.load(path)
        path.unlink()  # only one request can do this, so a double click never runs the call twice
    except FileNotFoundError:
        raise HTTPException(404, "No run with this id is waiting.") from None
    run = await agent.aadvance(run) if approved else agent.refuse(run)
    return StreamingResponse(lines(run), media_type="application/x-ndjson")


async def lines(start: str | Run) -> AsyncIterator[str]:
    """One line of JSON for each event. A tool does not run until the next event is asked for."""
    try:
        async for event in agent.asteps(start):
            yield line(event=str(event))
            if isinstance(event, Action) and event.tool in GUARDED:
                yield line(paused=put_aside(agent.last_run))
                return
    except ModelError as error:
        yield line(error=error.kind)


def put_aside(run: Run) -> str:
    run_id = str(uuid4())
    PAUSED.mkdir(parents=True, exist_ok=True)
    run.save(PAUSED / f"{run_id}.json")
    return run_id


def line(**fields: str) -> str:
    return json.dumps(fields) + "\n"
