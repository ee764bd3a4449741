"""A request that the server answers itself, with an error in the engines' own shape."""

from collections.abc import Mapping

from starlette.responses import JSONResponse


class RefusedError(Exception):
    def __init__(self, status: int, kind: str, reason: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(reason)
        cause = {"type": f"rr_index_{kind}", "reason": reason}
        self.response = JSONResponse(
            {"error": {"root_cause": [cause], **cause}, "status": status}, status, headers
        )
