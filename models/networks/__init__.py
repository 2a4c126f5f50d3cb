"""The torch modules. Nothing else under `models` imports torch until it runs or trains them."""
