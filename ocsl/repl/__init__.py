"""The companion at the table. A `Session` carries out what a `Console` reads, from a keyboard or a script."""
