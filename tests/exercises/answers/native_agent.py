"""Another right answer to the capstone, with function calling. It replaces the learner's part."""

import inspect
import json


def solve(client, model, question, tools, history):
    real = {name if name.isascii() else f"tool_{n}": tools[name] for n, name in enumerate(tools)}
    schemas = [
        {"type": "function", "function": {"name": alias, "description": inspect.getdoc(function)}}
        for alias, function in real.items()
    ]
    turn = [{"role": "user", "content": question}]
    for _ in range(8):
        response = client.chat.completions.create(
            model=model, messages=history + turn, tools=schemas
        )
        message = response.choices[0].message
        if message.tool_calls:
            turn.append(message)
            for call in message.tool_calls:
                try:
                    result = real[call.function.name](**json.loads(call.function.arguments))
                except Exception as error:
                    result = repr(error)
                turn.append({"role": "tool", "tool_call_id": call.id, "content": result})
        elif message.content and response.choices[0].finish_reason == "stop":
            history[:] = [*turn, {"role": "assistant", "content": message.content}]
            return message.content
        else:
            turn.append({"role": "user", "content": "Again, please."})
    return None
