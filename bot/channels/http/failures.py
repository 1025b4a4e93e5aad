from fastapi import Request, Response
from fastapi.responses import JSONResponse

from bot.console.pages import render

API_PATHS = ("/api/", "/webhooks/", "/model/", "/v1/")
UNAVAILABLE = "The database cannot be used just now. Try again shortly."


def failure(request: Request, status: int, message: str) -> Response:
    """A page for an operator's browser. For a program, one object that Rasa's and OpenAI's clients both can read."""
    if "text/html" in request.headers.get("accept", "") and getattr(request.state, "operator", None):
        return render(request, "problem.html", status, message=message)
    body = {"status": "error", "code": status, "message": message, "error": {"message": message, "code": status}}
    return JSONResponse(body, status, {"retry-after": "5"} if status in (429, 503) else None)
