"""An embeddings endpoint on this machine, for `serve --meaning`. Only its own process loads the libraries."""
