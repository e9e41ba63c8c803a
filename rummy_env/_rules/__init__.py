"""The games as data: cards, actions, rule options, presets and outcomes. Nothing here is compiled."""
