"""An agent’s SELECT over the modules. `queries` loads the tables, and `engine` runs it in a process apart."""
