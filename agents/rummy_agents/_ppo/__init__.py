"""Networks trained by MaskablePPO. Only `policy`, `learner` and `imitation` import torch."""
