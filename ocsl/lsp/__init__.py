"""The language server. `server` speaks the protocol; each other module answers one kind of question."""
