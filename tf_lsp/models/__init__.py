"""The part that knows libraries. Each module here registers its models when it is imported."""

from functools import cache

from tf_lsp.plugins import follows_catalogue, import_all


@cache
def load_models() -> None:
    import_all(__name__, __path__)


def offer_models() -> None:
    """Let an analysis find every model. With a catalogue, each is imported when it is needed."""
    if not follows_catalogue():
        load_models()
