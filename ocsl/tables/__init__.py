"""Table keys, how they match, and rows that come from a spreadsheet."""
