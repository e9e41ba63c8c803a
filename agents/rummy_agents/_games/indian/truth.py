"""`truth` for Indian Rummy, which keeps its hands as the games with a table do."""

from rummy_agents._games.melding import truth as melding

hidden_in, held_by, hidden_copies = melding.hidden_in, melding.held_by, melding.hidden_copies
