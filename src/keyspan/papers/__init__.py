"""The methods of published papers. Importing this package registers them and their parts."""

from keyspan.pipeline.registry import PARTS
from keyspan.training import METHODS

METHODS.register(
    __name__,
    {
        "toolkit": "toolkit.method:Toolkit",
        "maui": "maui.method:Maui",
        "autokeygen": "autokeygen.method:AutoKeyGen",
        "generator": "generator.method:Generator",
    },
)
PARTS.register(
    __name__,
    {
        ("source", "generator"): "generator.source:GeneratorSource",
        ("features", "maui"): "maui.features:MauiFeatures",
        ("scorer", "bagged_trees"): "maui.bagged_trees:BaggedTrees",
        ("method", "toolkit"): "toolkit.model:ToolkitModel",
        ("method", "autokeygen"): "autokeygen.model:AutoKeyGenModel",
        ("method", "generator"): "generator.model:GeneratorModel",
    },
)
