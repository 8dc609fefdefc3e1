from tests.cli.conftest import command, refused  # noqa: F401
from tests.plugin.conftest import data, model, mtl, plain, pretrained, text  # noqa: F401
