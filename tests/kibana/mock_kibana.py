"""A server that answers the two calls of an install as Kibana's and OpenSearch Dashboards' docs describe."""

import json
from email import message_from_bytes
from urllib.parse import parse_qs, urlsplit

from tests.support.relay import Relay, Response


class MockKibana(Relay):
    def __init__(self, product="kibana", base="", spaces=(), **options):
        super().__init__("http://unused.invalid", **options)
        self.prefix = "kbn" if product == "kibana" else "osd"
        self.base, self.spaces = base, spaces
        self.errors = {}
        """The error to report for an object, by its id."""
        self.imported = {}
        """The objects of each space."""
        self.intercept = lambda request, _: self._serve(request)

    def _reply(self, status, body):
        headers = {"content-type": "application/json", f"{self.prefix}-name": "mock"}
        return Response(status, json.dumps(body).encode(), headers)

    def _serve(self, request):
        imports = {f"{self.base}/s/{space}/api/saved_objects/_import": space for space in self.spaces}
        imports[f"{self.base}/api/saved_objects/_import"] = "default"
        if (request.method, request.path) == ("GET", f"{self.base}/api/status"):
            return self._reply(200, {"status": {"overall": {"level": "available"}}})
        if request.method != "POST" or request.path not in imports:
            return self._reply(404, {"statusCode": 404, "message": "Not Found"})
        if f"{self.prefix}-xsrf" not in request.headers:
            return self._reply(400, {"message": f"Request must contain a {self.prefix}-xsrf header."})
        form = message_from_bytes(
            f"content-type: {request.headers['content-type']}\n\n".encode() + request.body
        )
        [file] = form.get_payload()
        if file.get_param("name", header="content-disposition") != "file" or not file.get_filename().endswith(
            ".ndjson"
        ):
            return self._reply(400, {"message": "Invalid file extension"})
        objects = [json.loads(line) for line in file.get_payload(decode=True).splitlines()]
        overwrite = parse_qs(urlsplit(request.target).query).get("overwrite") == ["true"]
        return self._reply(200, self._import(objects, imports[request.path], overwrite))

    def _import(self, objects, space, overwrite):
        held = self.imported.setdefault(space, {})
        errors, results = [], []
        for each in objects:
            key, named = (each["type"], each["id"]), {"type": each["type"], "id": each["id"]}
            error = {"type": "conflict"} if key in held and not overwrite else self.errors.get(each["id"])
            if error:
                errors.append(named | {"error": error})
            else:
                held[key] = each
                elsewhere = any(key in others for others in self.imported.values() if others is not held)
                results.append(named | ({"destinationId": f"copy-of-{each['id']}"} if elsewhere else {}))
        outcome = {"success": not errors, "successCount": len(results), "successResults": results}
        return outcome | ({"errors": errors} if errors else {})
