"""keyspan serve"""

from contextlib import closing

import keyspan
from keyspan.cli import options, serving
from keyspan.cli.progress import say


def serve(
    model: options.ModelName = None,
    method: options.MethodName = None,
    settings: options.Settings = None,
    language: options.Language = None,
    port: serving.Port = 8000,
    host: serving.Host = "127.0.0.1",
    token: serving.Token = None,
    allow_host: serving.HostNames = None,
) -> None:
    """Answer POST /v1/extract, and show a page to paste text into."""
    serving.require_server()
    from keyspan.service import batching, guard, hosting, service

    access = guard.Access(host, token, allow_host or ())
    loaded = keyspan.load(
        model, method=method, language=language, options=options.settings(settings)
    )
    with hosting.listen(access, port) as listener, closing(batching.Batcher(loaded)) as batcher:
        app = service.service(loaded, batcher, access)
        hosting.run(app, listener, access, lambda address: say(f"Serving on {address}"))
