"""Language models, as agents and as learners."""
