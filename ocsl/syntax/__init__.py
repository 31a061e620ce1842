"""From text to a tree of declarations. Names and types are not looked at here."""
