"""Plays an editor's part towards `gimbal dap`, over pipes."""
import json

from editor import Server, framed
from support import GIMBAL, absolute


class Debugger(Server):
    def __init__(self, env=None, program=GIMBAL, **client):
        # A driver may print enough warnings to fill a pipe.
        super().__init__([program, "dap"], env or {}, stderr=None)
        self.sent = 0
        self.received = 0
        # Those that have not been waited for.
        self.events = []
        self.console = ""
        self.capabilities = self.request("initialize", adapterID="gimbal", **client)
        self.event("initialized")

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
            return
        self.request("disconnect")
        assert self.wait() == 0

    def receive(self):
        message = self.next_message()
        self.received += 1
        assert message["seq"] == self.received
        if message.get("event") == "output":
            self.console += message["body"]["output"]
        if message["type"] == "event":
            self.events.append(message)
        return message

    def exchange(self, command, arguments):
        self.sent += 1
        request = {"seq": self.sent, "type": "request", "command": command, "arguments": arguments}
        self.write(framed(json.dumps(request).encode()))
        while (message := self.receive())["type"] != "response":
            pass
        assert (message["request_seq"], message["command"]) == (self.sent, command)
        return message

    def request(self, command, **arguments):
        response = self.exchange(command, arguments)
        assert response["success"], response
        return response["body"]

    def refusal(self, command, **arguments):
        response = self.exchange(command, arguments)
        assert not response["success"], response
        return response["message"]

    def event(self, *names):
        while True:
            for message in self.events:
                if message["event"] in names:
                    self.events.remove(message)
                    return message
            self.receive()

    def launch(self, path, *args, **more):
        self.request("launch", program=absolute(path), args=list(args), **more)

    def break_at(self, path, *breakpoints):
        """Each breakpoint is a line, or the protocol's object."""
        wanted = [each if isinstance(each, dict) else {"line": each} for each in breakpoints]
        source = path if isinstance(path, dict) else {"path": absolute(path)}
        return self.request("setBreakpoints", source=source, breakpoints=wanted)["breakpoints"]

    def stop(self):
        """Waits, and returns the reason and the line, or None at the end of the session."""
        message = self.event("stopped", "terminated")
        if message["event"] == "terminated":
            return None
        return message["body"]["reason"], self.frames()[0]["line"]

    def go(self, command, **arguments):
        self.request(command, threadId=1, **arguments)
        return self.stop()

    def start(self):
        return self.go("configurationDone")

    def frames(self):
        return self.request("stackTrace", threadId=1)["stackFrames"]

    def children(self, parent, **paging):
        reference = parent["variablesReference"]
        found = self.request("variables", variablesReference=reference, **paging)["variables"]
        return {each["name"]: each for each in found}

    def scope(self, name, frame=0):
        scopes = self.request("scopes", frameId=self.frames()[frame]["id"])["scopes"]
        return self.children(next(each for each in scopes if each["name"] == name))

    def evaluate(self, expression, frame=0, context="watch"):
        frame_id = self.frames()[frame]["id"]
        answer = self.request("evaluate", expression=expression, frameId=frame_id, context=context)
        return answer["result"]
