from tests.plugin.conftest import data, model, mtl, plain, pretrained, text  # noqa: F401
