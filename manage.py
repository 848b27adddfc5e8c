#!/usr/bin/env python
from classeur.cli import main

if __name__ == "__main__":
    main()
