"""How many places a module's slots have, and who takes them."""
