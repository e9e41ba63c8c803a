"""The compiled side of the environments. Observations are written in the order that `_layout` names them."""
