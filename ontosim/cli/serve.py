"""ontosim serve"""

import logging
import socket
from collections.abc import Sequence

import click

from ontology_store.errors import InputError, OntosimError
from ontosim.cli import options
from ontosim.store import Store
from ontosim.support.extras import require

log = logging.getLogger("ontosim")


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--token",
    envvar="ONTOSIM_TOKEN",
    show_envvar=True,
    help="The bearer token that clients must send.",
)
@click.option(
    "--method",
    "methods",
    metavar="M",
    multiple=True,
    help="A method or model to offer; the first is the default.",
)
@options.scoring
@options.encoder
@options.store_with_cues
def serve(
    host: str,
    port: int,
    token: str | None,
    methods: Sequence[str],
    scoring: options.Scoring,
    encoder: str | None,
    store: Store,
) -> None:
    """Serve the HTTP API and the page."""
    require("fastapi", "serve")
    require("uvicorn", "serve")
    from ontosim.service.app import create_app
    from ontosim.service.backend import Backend
    from ontosim.service.guard import is_loopback
    from ontosim.service.server import run_server

    if token and (token != token.strip() or not token.isprintable()):
        raise InputError(
            "No client could send this token. Leave out control characters, and spaces at its ends."
        )
    if not token and not is_loopback(host):
        raise InputError(
            f"Others can reach {host!r}, and ontologies such as UMLS are licensed. "
            "Set ONTOSIM_TOKEN or pass --token, or listen on 127.0.0.1."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except OSError as error:
            raise OntosimError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
            ) from error
        app = create_app(Backend(store, methods, scoring, encoder), token or None)
        listener.listen()
        address = f"[{host}]" if ":" in host else host
        log.info("Serving on http://%s:%d", address, listener.getsockname()[1])
        run_server(app, listener)
